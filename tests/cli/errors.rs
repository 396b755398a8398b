//! Invalid input gives one message and exit status 2, and leaves existing files intact.

use crate::common::TestDirectory;
use crate::support::{SESSION, generate_corpus};
use crate::writers::{build_table, to_utf16, to_xlsx};

#[test]
fn rejects_invalid_corpus_in_every_command() {
    let directory = TestDirectory::with_topics();
    directory.write_file("trials.jsonl", r#"{"label": "water", "keywords": ["leak"]}"#);
    directory.write_file("no-text.csv", "id,price\n1,2\n");
    directory.write_file("malformed.jsonl", generate_corpus(2) + "{\"text\": \"cut\n");
    directory.write_file("empty.jsonl", "");
    let cases = [
        ("missing.jsonl", "check the path"),
        ("no-text.csv", "--text-column"),
        ("malformed.jsonl", "line 3"),
    ];
    let model_commands = ["build -o m.tdcs", "distill -k leak", "eval --trials trials.jsonl"];
    for command in model_commands.into_iter().chain(["score -t water.ron --top 1"]) {
        cases.iter().for_each(|(file, cause)| {
            directory.assert_command_fails(&format!("{command} {file}"), &[file, cause])
        });
    }
    for command in model_commands {
        directory.assert_command_fails(&format!("{command} empty.jsonl"), &["empty.jsonl", "no document"]);
    }
    assert!(!directory.get_path("m.tdcs").exists());
    // As for any filter, empty input is not an error.
    assert_eq!(directory.run_command("score -t water.ron empty.jsonl"), "");
}

#[test]
fn rejects_invalid_parameters() {
    let directory = TestDirectory::with_corpus();
    for lambda in ["1.5", "-0.1", "NaN"] {
        directory.assert_command_fails(
            &format!("distill corpus.jsonl -k leak --lambda {lambda}"),
            &["lambda", lambda],
        );
    }
    directory.assert_command_fails("distill corpus.jsonl -k leak --delta 101", &["delta", "101"]);
    directory.assert_command_fails("distill corpus.jsonl -k leak:2", &["leak:2", "confidence"]);
    directory.assert_command_fails("distill corpus.jsonl", &["no keyword"]);
    directory.assert_command_fails("distill corpus.jsonl -k leak --label rain", &["rain", "water"]);
    directory.assert_command_fails("build corpus.jsonl -o m.tdcs --concepts 0", &["concepts", "0"]);
}

#[test]
fn reports_location_in_invalid_topic_file() {
    let directory = TestDirectory::with_topics();
    directory.write_file("truncated.ron", &directory.read_file("water.ron")[..60]);
    for command in ["score corpus.jsonl -t", "export --to csv"] {
        directory
            .assert_command_fails(&format!("{command} truncated.ron"), &["truncated.ron", "line", "column"]);
        directory.assert_command_fails(&format!("{command} missing.ron"), &["missing.ron"]);
    }
    directory.assert_command_fails("score -t water.ron -t water.ron corpus.jsonl", &["water", "NAME=FILE"]);
}

#[test]
fn overwrites_only_file_of_same_kind() {
    let directory = TestDirectory::with_topics();
    directory.run_command("build corpus.jsonl -o model.tdcs");
    directory.write_file("session.ron", SESSION);
    directory.write_file("notes.tdcs", "my only copy");
    for (command, same_kind_file) in
        [("build corpus.jsonl --concepts 4", "model.tdcs"), ("distill corpus.jsonl -k tap", "water.ron")]
    {
        for file in ["corpus.jsonl", "session.ron", "notes.tdcs", "model.tdcs", "water.ron"] {
            let before = directory.read_file(file);
            let command = format!("{command} -o {file}");
            if file == same_kind_file {
                directory.run_command(&command);
            } else {
                directory.assert_command_fails(&command, &[file, "not overwritten"]);
            }
            assert_eq!(directory.read_file(file) != before, file == same_kind_file, "{command}");
        }
        directory.assert_command_fails(&format!("{command} -o missing/../corpus.jsonl"), &["check the path"]);
    }
}

#[test]
fn keeps_previous_model_when_build_fails() {
    let directory = TestDirectory::with_corpus();
    directory.run_command("build corpus.jsonl -o model.tdcs");
    let before = directory.read_file("model.tdcs");
    directory.write_file("malformed.jsonl", generate_corpus(3000) + "{");
    directory.assert_command_fails("build malformed.jsonl -o model.tdcs", &["line 3001"]);
    assert!(directory.read_file("model.tdcs") == before);
}

#[test]
fn names_flag_that_resolves_error() {
    let directory = TestDirectory::with_topics();
    directory.write_file("duplicate.csv", "id,text\na,leak\na,pipe\n");
    directory.write_file("split.csv", "split,text\nsometimes,leak\n");
    directory.write_file("label.jsonl", r#"{"text": "leak", "label": {"a": 1}}"#);
    directory.write_file("quote.csv", "id,text\na,\"leak\n");
    directory.write_file("array.jsonl", "[1]\n");
    directory.write_file("wordless.jsonl", r#"{"text": "..."}"#);
    directory.write_file("truncated.tdcs", "TDCSMODL");
    directory.write_file("export.dat", "one\ntwo\n");
    directory.write_file("mixed.txt", ["Привет ".as_bytes(), b"\xd0"].concat());
    directory.write_file("utf16.csv", &to_utf16("text\ncafé\n", u16::to_le_bytes)[2..]);
    let sheet = build_table(&[&["text"], &["leak"]]);
    directory.write_file("sheets.xlsx", to_xlsx(&[("May", &sheet), ("June", &sheet)]));
    for (arguments, hint) in [
        ("distill export.dat -k leak", "--input-format"),
        ("distill mixed.txt -k leak", "--encoding utf-8"),
        ("distill utf16.csv -k leak", "--encoding utf-16le"),
        ("distill sheets.xlsx -k leak", "--sheet"),
        ("distill duplicate.csv -k leak", "--id-column ''"),
        ("distill split.csv -k leak", "--split-column ''"),
        ("distill label.jsonl -k leak", "--label-column"),
        ("distill quote.csv -k leak", "--no-quotes"),
        ("distill array.jsonl -k leak --input-format jsonl", "--input-format"),
        ("distill wordless.jsonl -k leak", "--text-column"),
        ("distill truncated.tdcs -k leak", "tdcs build"),
        ("distill corpus.jsonl -k leak --encoding unknown", "--encoding"),
        ("distill corpus.jsonl -k leak --label-column= --label water", "--label-column"),
        ("distill corpus.jsonl", "-k"),
        ("tune corpus.jsonl", "--trials"),
        ("tune corpus.jsonl -k zzz --label water", "tdcs distill"),
        ("corpus.jsonl", "tdcs --help"),
    ] {
        directory.assert_command_fails(arguments, &[hint]);
    }
}
