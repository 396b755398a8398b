//! Probabilities, imported marks, and simulated most-likely-first reading.

use crate::common::{TestDirectory, assert_close};
use crate::support::to_number;

#[test]
fn writes_probabilities_in_both_formats() {
    let directory = TestDirectory::with_topics();
    let rows = directory.run_json_lines("score -t water.ron corpus.jsonl --probability");
    let table = directory.run_csv("score -t water.ron corpus.jsonl --probability --format csv");
    assert_eq!(table[0], ["id", "water", "matches", "water_probability"]);
    for (row, cells) in rows.iter().zip(&table[1..]) {
        let probability = to_number(&row["probabilities"]["water"]);
        assert_close(cells[3].parse::<f64>().unwrap(), probability, 1e-4);
        assert_eq!(probability > 0.2994, cells[2] == "water", "{row}");
    }
}

#[test]
fn distills_from_imported_marks() {
    let directory = TestDirectory::with_corpus();
    let rows = (0..60).map(|index| format!("d{index},{}\n", index % 3 == 1));
    directory.write_file("marks.csv", format!("id,relevant\nunknown,no\n{}", String::from_iter(rows)));
    let output = directory.run_capturing_stderr("distill corpus.jsonl --marks marks.csv --name roads");
    assert!(
        output.stderr.contains("1 ids of the imported marks") && output.stderr.contains("on test documents")
    );
    assert!(output.stdout.starts_with("roads: ") && output.stdout.contains("marks added: "));
    let report = directory.run_json("distill corpus.jsonl --marks marks.csv --label roads");
    assert!(to_number(&report["auc"]) > 0.99 && to_number(&report["learned"]["removed"][0]["weight"]) < 0.0);
    // With every test document marked, nothing is left to measure on.
    assert!(
        directory.run_json("distill corpus.jsonl -k leak --marks-column label=water --label water")["auc"]
            .is_null()
    );
}

#[test]
fn simulates_most_likely_first_reading() {
    let directory = TestDirectory::with_corpus();
    directory.write_file("trials.jsonl", r#"{"label": "water", "keywords": ["leak"]}"#);
    let summary = directory.run_json("eval corpus.jsonl --trials trials.jsonl --best-first");
    // A third of the documents are relevant, and the subjects do not overlap.
    assert_close(to_number(&summary["wss95"]), 0.95 - 0.95 / 3.0, 0.01);
    assert_close(to_number(&summary["recall_at_10_percent"]), 0.3, 0.01);
    assert!(
        directory.run_command("eval corpus.jsonl --trials trials.jsonl --best-first").contains("WSS@95 0.63")
    );
}
