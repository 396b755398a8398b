//! Topics distilled from the demo agree with the scores that release 0.1.0 gives every 20th document.

use serde_json::Value;

use crate::sandbox::Sandbox;

const EXPECTED_SCORES: &str = include_str!("demo_scores.csv");

fn assert_demo_scores(space_flag: &str, column_prefix: &str, max_rms_difference: f64) {
    let sandbox = Sandbox::new();
    for (name, keywords) in [("water", "leak,drain,pipe,flood*"), ("noise", "loud,music,sleep")] {
        sandbox.run_command(&format!(
            "distill demo.jsonl {space_flag} -k {keywords} --name {name} -o {name}.ron"
        ));
    }
    let output = sandbox.run_command("score -t water.ron -t noise.ron demo.jsonl");
    let rows: Vec<Value> = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();

    let mut records = EXPECTED_SCORES.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let header = records.next().unwrap();
    assert_eq!(records.clone().count(), 42);
    let mut squared_differences = Vec::new();
    for record in records {
        let row = rows.iter().find(|row| row["id"] == record[0]).unwrap();
        for name in ["water", "noise"] {
            let column_index = header.iter().position(|column| *column == format!("{column_prefix}_{name}"));
            let expected: f64 = record[column_index.unwrap()].parse().unwrap();
            let actual = row["scores"][name].as_f64().unwrap();
            squared_differences.push((actual - expected).powi(2));
        }
    }
    let difference = (squared_differences.iter().sum::<f64>() / squared_differences.len() as f64).sqrt();
    assert!(difference <= max_rms_difference, "the scores differ by {difference} standard deviations");
}

#[test]
fn keeps_demo_scores_in_default_space() {
    // Its concepts are now a dictionary.
    assert_demo_scores("", "default", 0.3);
}

#[test]
fn keeps_demo_scores_in_lsi_space() {
    // Only the pruning of unimportant words moves a score.
    assert_demo_scores("--space lsi", "lsi", 0.1);
}
