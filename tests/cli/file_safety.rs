//! No command replaces, exposes or feeds on its input.

use std::fs::{self, File};

use crate::common::TestDirectory;
use crate::support::{assert_error_output, assert_success};

fn open_for_append(directory: &TestDirectory, name: &str) -> File {
    File::options().append(true).create(true).open(directory.get_path(name)).unwrap()
}

#[test]
fn rejects_build_over_its_own_model() {
    let directory = TestDirectory::with_corpus();
    directory.run_command("build corpus.jsonl -o m.tdcs");
    let expected_bytes = directory.read_file("m.tdcs");
    directory.write_file("s.ron", r#"Session(version: 2, corpus: "m.tdcs", topics: [()])"#);
    for source in ["m.tdcs", "./m.tdcs", "s.ron"] {
        directory.assert_command_fails(&format!("build {source} --sample 50 -o m.tdcs"), &["also the input"]);
    }
    assert_eq!(directory.read_file("m.tdcs"), expected_bytes);
}

#[test]
fn rejects_output_redirected_to_input() {
    let directory = TestDirectory::with_topics();
    directory.write_file("notes/a.txt", "a leak");
    for (arguments, output_name, fragment) in [
        ("score -t water.ron corpus.jsonl", "corpus.jsonl", "also the input"),
        ("score -t water.ron", "corpus.jsonl", "also the input"),
        ("score -t water.ron corpus.jsonl", "water.ron", "also the input"),
        ("score -t water.ron notes", "notes/scores.txt", "inside the corpus"),
        ("distill corpus.jsonl -k leak", "corpus.jsonl", "also the input"),
        ("export water.ron --to csv", "water.ron", "also the input"),
    ] {
        let mut command = directory.build_command(arguments);
        command.stdin(File::open(directory.get_path("corpus.jsonl")).unwrap());
        command.stdout(open_for_append(&directory, output_name));
        let expected_bytes = directory.read_file(output_name);
        assert_error_output(&command.output().unwrap(), &[fragment]);
        assert_eq!(directory.read_file(output_name), expected_bytes);
    }
}

#[test]
fn writes_byte_order_mark_where_excel_needs_it() {
    let directory = TestDirectory::with_topics();
    directory.write_file("accents.csv", "id,text\né1,a leak\n");
    let arguments = "score -t water.ron accents.csv --format csv";
    assert!(directory.run_command(arguments).starts_with("\u{FEFF}id,"));
    assert!(directory.run_command(&format!("{arguments} --raw")).starts_with("id,"));
    let arguments = "score -t water.ron corpus.jsonl --format csv";
    assert!(directory.run_command(arguments).starts_with("id,"));
    for _ in 0..2 {
        let output = open_for_append(&directory, "scores.csv");
        assert_success(directory.build_command(arguments).stdout(output).output().unwrap());
    }
    assert_eq!(directory.read_text("scores.csv").rfind('\u{FEFF}'), Some(0));
}

#[test]
fn reports_changed_ids_and_keeps_raw_ones() {
    let directory = TestDirectory::with_topics();
    directory.write_file("posts.csv", "id,text\n-Qx7,a leak\n@bo,a pipe\n-5,a lane\n");
    let arguments = "score -t water.ron posts.csv --format csv";
    assert!(directory.run_capturing_stderr(arguments).stderr.contains("(2 of them)"));
    let rows = directory.run_csv(&format!("{arguments} --raw"));
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row[0])), ["id", "-Qx7", "@bo", "-5"]);
}

#[test]
fn limits_columns_when_every_record_has_new_key() {
    let directory = TestDirectory::with_topics();
    let rows = (0..1000).map(|row| format!("{{\"text\": \"a leak\", \"key{row}\": {row}}}\n"));
    directory.write_file("sparse.jsonl", String::from_iter(rows));
    let rows = directory.run_csv("score -t water.ron sparse.jsonl --format csv --keep-columns");
    assert!(rows[0].len() < 110);
    assert_eq!(rows[1000].last().unwrap(), "{\"key999\":999}");
}

#[test]
fn expands_topic_pattern_that_shell_left() {
    let rows = TestDirectory::with_topics().run_csv("score -t *.ron corpus.jsonl --format csv");
    assert_eq!(rows[0], ["id", "roads", "water", "matches"]);
}

#[test]
fn rejects_session_without_corpus() {
    let directory = TestDirectory::new();
    directory.write_file("s.ron", r#"Session(version: 1, topics: [(definition: (keywords: ["leak"]))])"#);
    directory.assert_command_fails("distill s.ron", &["corpus"]);
}

#[test]
fn keeps_comments_when_session_is_saved() {
    let directory = TestDirectory::new();
    let path =
        directory.write_file("s.ron", "Session(version: 1, corpus: None, // agreed in May\ntopics: [()])");
    let session = tdcs::session::Session::load(&path).unwrap();
    session.save(&path).unwrap();
    assert!(directory.read_text("s.ron").contains("// agreed in May"));
    assert_eq!(tdcs::session::Session::load(&path).unwrap(), session);
}

#[test]
fn applies_or_rejects_edit_of_topic_file() {
    let directory = TestDirectory::with_corpus();
    directory.run_command("distill corpus.jsonl -k leak --threshold 1.5 -o t.ron");
    let original = directory.read_text("t.ron");
    let arguments = "score -m -t t.ron corpus.jsonl";
    assert!(!directory.run_command(arguments).is_empty());
    directory.write_file("t.ron", original.replacen("threshold: 1.5", "threshold: 99", 1));
    assert!(directory.run_command(arguments).is_empty());
    let first_word = original.lines().skip_while(|line| !line.contains("word_weights")).nth(1).unwrap();
    for (old, new, fragment) in [
        ("keywords: [", "keywords: [\"pipe\",", "were edited"),
        ("lambda: None", "lambda: 0.3", "were edited"),
        ("lambda: None", "lambda: None, threshold: 3", "has no effect"),
        (first_word, "bicycles: 9", "not one word"),
        (first_word, "bicycl* 9", "not one word"),
    ] {
        directory.write_file("t.ron", original.replacen(old, new, 1));
        directory.assert_command_fails(arguments, &["t.ron", fragment]);
    }
}

#[test]
fn tunes_session_without_label_for_best_fit() {
    let directory = TestDirectory::with_corpus();
    directory.write_file("s.ron", crate::support::SESSION);
    assert!(directory.run_capturing_stderr("tune s.ron").stderr.contains("fits best"));
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn read_mode(directory: &TestDirectory, name: &str) -> u32 {
        directory.get_path(name).metadata().unwrap().permissions().mode() & 0o777
    }

    fn set_mode(directory: &TestDirectory, name: &str, mode: u32) {
        fs::set_permissions(directory.get_path(name), fs::Permissions::from_mode(mode)).unwrap();
    }

    #[test]
    fn makes_model_no_more_readable_than_corpus() {
        let directory = TestDirectory::with_corpus();
        directory.write_file("data/corpus.jsonl", directory.read_file("corpus.jsonl"));
        for (directory_mode, file_mode, expected_mode) in
            [(0o755, 0o644, 0o644), (0o755, 0o640, 0o600), (0o700, 0o644, 0o600)]
        {
            set_mode(&directory, "data", directory_mode);
            set_mode(&directory, "data/corpus.jsonl", file_mode);
            directory.write_file("m.tdcs", "");
            set_mode(&directory, "m.tdcs", 0o644);
            directory.run_command("build data/corpus.jsonl -o m.tdcs");
            assert_eq!(read_mode(&directory, "m.tdcs"), expected_mode);
        }
    }

    #[test]
    fn writes_target_of_dangling_link() {
        let directory = TestDirectory::with_corpus();
        symlink("topics/water.ron", directory.get_path("link.ron")).unwrap();
        directory.run_command("distill corpus.jsonl -k leak -o link.ron");
        assert!(directory.get_path("link.ron").is_symlink());
        assert_eq!(read_mode(&directory, "topics/water.ron"), read_mode(&directory, "corpus.jsonl"));
        symlink("loop.ron", directory.get_path("loop.ron")).unwrap();
        directory.assert_command_fails("distill corpus.jsonl -k leak -o loop.ron", &["not a regular file"]);
    }

    #[test]
    fn builds_in_memory_when_cache_disk_is_full() {
        let directory = TestDirectory::with_corpus();
        let template = directory.build_command("");
        let mut shell = std::process::Command::new("sh");
        shell.envs(template.get_envs().filter_map(|(name, value)| Some((name, value?))));
        shell.args(["-c", "trap '' XFSZ; ulimit -f 8; \"$0\" distill corpus.jsonl -k leak"]);
        let output = shell.arg(template.get_program()).current_dir(directory.get_root()).output().unwrap();
        assert_eq!(assert_success(output).stdout, directory.run_command("distill corpus.jsonl -k leak"));
    }

    #[test]
    fn keeps_isolated_model_when_its_file_is_truncated() {
        let directory = TestDirectory::with_corpus();
        directory.run_command("build corpus.jsonl -o m.tdcs");
        let source = tdcs::Source::at(directory.get_path("m.tdcs")).unwrap();
        let model = source.open_isolated(None, tdcs::QUIET).unwrap().model;
        directory.write_file("m.tdcs", "");
        let documents = model.get_documents();
        assert!(documents.get_all().iter().all(|document| documents.get_text(document).is_ok()));
    }
}
