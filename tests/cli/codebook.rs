//! Codebooks from the command line.

use serde_json::{Value, json};

use crate::common::{TestDirectory, assert_contains_all};
use crate::support::{DOCUMENT_COUNT, SESSION, to_number};

const TABLE: &str = "name,keywords\nwater,\"leak, pipe\"\nroads,\"pothole, lane\"\n";
const MIXED_TEXT: &str = "leak pipe drain flood sewer pothole lane asphalt kerb\n";

fn create_directory() -> TestDirectory {
    let directory = TestDirectory::with_corpus();
    directory.write_file("codes.csv", TABLE);
    directory.write_file("mixed.txt", MIXED_TEXT);
    directory
}

fn count_row_matches(rows: &[Value], name: &Value) -> usize {
    rows.iter().filter(|row| row["matches"].as_array().unwrap().contains(name)).count()
}

#[test]
fn codebook_file_scores_as_distill_reports() {
    let directory = create_directory();
    for (flag, mixed_match_count) in [("", 2), ("--exclusive", 1)] {
        let report =
            directory.run_json(&format!("distill corpus.jsonl --codebook codes.csv {flag} -o codes.ron"));
        let rows = directory.run_json_lines("score -t codes.ron corpus.jsonl --best");
        for topic in report["topics"].as_array().unwrap() {
            assert_eq!(topic["matches"], count_row_matches(&rows, &topic["name"]));
        }
        assert_eq!(report["unmatched"], rows.iter().filter(|row| row["best"].is_null()).count());
        assert!(to_number(&report["unmatched"]) >= DOCUMENT_COUNT as f64 / 4.0, "{report}");
        let rows = directory.run_json_lines("score -t codes.ron mixed.txt");
        assert_eq!(rows[0]["matches"].as_array().unwrap().len(), mixed_match_count, "{rows:?}");
    }
    let rows = directory.run_json_lines("score -t a=codes.ron -t b=codes.ron mixed.txt");
    assert_eq!(rows[0]["matches"], json!(["a.water", "b.water"]));
}

#[test]
fn exclusive_session_scores_as_its_codebook() {
    let directory = create_directory();
    directory.write_file("session.ron", SESSION.replace("topics:", "exclusive: true, topics:"));
    directory.run_command("distill corpus.jsonl --codebook codes.csv --exclusive -o codes.ron");
    directory.run_command("distill session.ron --all -o from-session.ron");
    let expected = directory.run_command("score -t codes.ron corpus.jsonl");
    assert_eq!(directory.run_command("score -t session.ron corpus.jsonl"), expected);
    assert_eq!(directory.run_command("score -t from-session.ron corpus.jsonl"), expected);
}

#[test]
fn export_writes_the_table_back() {
    let directory = create_directory();
    let expected = directory.run_json("distill corpus.jsonl --codebook codes.csv -o codes.ron");
    assert_eq!(directory.run_command("export codes.ron --to csv"), TABLE);
    assert_contains_all(&directory.run_command("export codes.ron --to csv --name roads"), &["pothole,"]);
    for (format, file_name) in [("xlsx", "copy.xlsx"), ("trials", "copy.jsonl"), ("table", "copy.csv")] {
        directory.run_command(&format!("export codes.ron --to {format} -o {file_name}"));
        assert_eq!(directory.run_json(&format!("distill corpus.jsonl --codebook {file_name}")), expected);
    }
    directory.assert_command_fails("export codes.ron --to table -o codes.csv", &["codes.csv", "exists"]);
}

#[test]
fn joint_evaluation_reports_accuracy() {
    let report = create_directory().run_json("eval corpus.jsonl --trials codes.csv --joint --leave-one-out");
    assert_eq!(report["trials"], 2);
    assert_eq!(report["accuracy"], 1.0);
    assert_eq!(report["proposal_rate"], 1.0);
    assert!(to_number(&report["labeled_fraction"]) < 0.9);
}

#[test]
fn propose_finds_the_missing_topic() {
    let directory = create_directory();
    let report = directory.run_json("propose corpus.jsonl --codebook codes.csv --count 1 --examples 2");
    let proposal = &report["proposals"][0];
    let parks = crate::common::CITY_CORPUS.subjects[2].words;
    assert!(
        proposal["keywords"].as_array().unwrap().iter().all(|word| parks.contains(word.as_str().unwrap()))
    );
    assert_eq!(proposal["examples"].as_array().unwrap().len(), 2);
    assert_contains_all(&directory.run_command("propose corpus.jsonl"), &["240 of 240 documents", "\n3. "]);
}

#[test]
fn bad_codebooks_fail_and_overwrite_nothing() {
    let directory = create_directory();
    directory.assert_command_fails("distill corpus.jsonl --codebook corpus.jsonl", &["name,keywords"]);
    directory.assert_command_fails("distill corpus.jsonl --codebook codes.csv -o codes.csv", &["codes.csv"]);
    assert_eq!(directory.read_text("codes.csv"), TABLE);
    directory.assert_command_fails("distill corpus.jsonl --all", &["no topic"]);
    directory.write_file("other.csv", format!("{TABLE}other,\n"));
    assert_contains_all(
        &directory.run_capturing_stderr("distill corpus.jsonl --codebook other.csv").stderr,
        &["\"other\""],
    );
}

#[test]
fn version_1_codebook_keeps_its_scores() {
    let directory = TestDirectory::new();
    let fixture = include_str!("../fixtures/codebook-v1.ron");
    directory.write_file("codes.ron", fixture);
    directory.write_file("streets.jsonl", include_str!("../fixtures/streets.jsonl"));
    let actual = directory.run_json_lines("score -t codes.ron streets.jsonl");
    let expected = Vec::from_iter(include_str!("../fixtures/codebook-v1-scores.jsonl").lines());
    assert_eq!(actual.len(), expected.len());
    for (actual, line) in actual.iter().zip(expected) {
        let expected: Value = serde_json::from_str(line).unwrap();
        assert_eq!(actual["matches"], expected["matches"]);
        for (name, score) in expected["scores"].as_object().unwrap() {
            assert!(
                (to_number(&actual["scores"][name]) - to_number(score)).abs() < 1e-4,
                "{actual} {expected}"
            );
        }
    }
    directory.write_file("codes.ron", fixture.replacen("version: 1", "version: 99", 1));
    directory.assert_command_fails("score -t codes.ron streets.jsonl", &["version 99", "newer"]);
}
