//! What a build reads, and what it says about it.

use std::fs::File;

use serde_json::{Value, json};

use crate::common::{TestDirectory, assert_contains_all};
use crate::support::{assert_success, generate_corpus};

#[test]
fn says_what_it_read_also_from_the_cache() {
    let directory = TestDirectory::new();
    directory.write_file("a.csv", "Title,Abstract\nA leak,The pipe has burst\nA lane,The road is closed\n");
    let expected =
        "tdcs: read a.csv: CSV, 2 documents, text from \"Title\" + \"Abstract\", language english\n";
    for command in ["build a.csv -o a.tdcs", "distill a.csv -k leak", "distill a.csv -k leak"] {
        assert_contains_all(&directory.run_capturing_stderr(command).stderr, &[expected]);
    }
    assert_eq!(directory.run_json("build a.csv -o a.tdcs")["text_columns"], json!(["Title", "Abstract"]));
}

#[test]
fn counts_documents_apart_from_their_passages() {
    let directory = TestDirectory::new();
    let speech = "The pipe under the road has burst and the water runs down the lane. ".repeat(400);
    directory.write_file("a.txt", format!("First. {speech}\nSecond. {speech}\n"));
    let output = directory.run_capturing_stderr("build a.txt -o a.tdcs");
    assert_contains_all(&output.stderr, &["plain text, 2 documents, ", " passages, "]);
}

#[test]
fn detects_language_of_whole_corpus() {
    let directory = TestDirectory::new();
    let english =
        "The water has been running down our street since the morning and nobody has come to repair it. ";
    let german =
        "Das Wasser läuft seit heute Morgen unsere Straße hinunter und niemand ist bisher gekommen. ";
    let to_lines = |text: &str, count| format!("{}\n", json!({"text": text.repeat(20)})).repeat(count);
    let path = directory.write_file("a.jsonl", to_lines(english, 300) + &to_lines(german, 600));
    assert_eq!(directory.run_json("build a.jsonl -o a.tdcs --concepts 2")["language"], "german");
    let mut command = directory.build_command("build - -o a.tdcs --concepts 2");
    let output = assert_success(command.stdin(File::open(path).unwrap()).output().unwrap());
    assert_contains_all(&output.stderr, &["900 documents", "german"]);
}

#[test]
fn derives_ids_when_piped_column_repeats() {
    let directory = TestDirectory::with_topics();
    let path = directory.write_file("a.csv", "Post ID;text\np;A leak\np;A lane\n");
    let mut command = directory.build_command("score -t water.ron --delimiter ;");
    let output = assert_success(command.stdin(File::open(path).unwrap()).output().unwrap());
    assert_contains_all(&output.stderr, &["\"Post ID\" has no unique ids"]);
    assert_eq!(output.stdout, directory.run_command("score -t water.ron a.csv"));
}

#[test]
fn leaves_unlabeled_documents_out_of_measures() {
    let directory = TestDirectory::new();
    let distill_with = |missing_label: Value| {
        let mut lines = String::new();
        for (index, line) in generate_corpus(600).lines().enumerate() {
            let mut record: Value = serde_json::from_str(line).unwrap();
            if index % 5 < 3 {
                record["label"] = missing_label.clone();
            }
            lines += &format!("{record}\n");
        }
        directory.write_file("a.jsonl", lines);
        let output = directory.run_capturing_stderr("distill a.jsonl -k leak -k pipe --label water --json");
        let report: Value = serde_json::from_str(&output.stdout).unwrap();
        (report["ap"].as_f64().unwrap(), output.stderr.contains("360 unlabeled"))
    };
    let (average_precision, has_notice) = distill_with(json!(""));
    assert!(average_precision > 0.95 && has_notice, "{average_precision}");
    // An empty list states that no label applies.
    let (average_precision, has_notice) = distill_with(json!([]));
    assert!(average_precision < 0.8 && !has_notice, "{average_precision}");
}
