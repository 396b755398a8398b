//! `tdcs reproduce`, on small substitutes for the paper's corpora.

use std::fs;
use std::process::{Command, Output};

use serde_json::{Value, json};

use crate::common::{PLANTED_CORPUS, Subject, TestDirectory, assert_contains_all};

fn create_data_directory() -> TestDirectory {
    let directory = TestDirectory::new();
    for name in ["movies", "20news", "webkb"] {
        directory.write_file(&format!("corpora/{name}.jsonl"), PLANTED_CORPUS.generate_json_lines(150, true));
    }
    let format_trial = |Subject { label, words }: &Subject| {
        format!("{}\n", json!({"label": label, "keywords": [words.split(' ').next()]}))
    };
    let trials: String = PLANTED_CORPUS.subjects.iter().map(format_trial).collect();
    for name in ["movies-5", "movies-10", "20news", "webkb"] {
        directory.write_file(&format!("trials/{name}.jsonl"), &trials);
    }
    directory
}

fn run_tdcs(directory: &TestDirectory, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tdcs"));
    command.current_dir(directory.get_root()).env("XDG_CACHE_HOME", directory.get_path("cache"));
    command.args(arguments.split(' ')).output().unwrap()
}

#[test]
fn prints_every_table_with_metrics_of_eval() {
    let directory = create_data_directory();
    let output = run_tdcs(&directory, "reproduce .");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report = String::from_utf8(output.stdout).unwrap();
    for heading in ["Table 4", "Tables 5 and 6", "Table 7", "Table 8", "Figure 3", "Table 9", "Table 10"] {
        assert!(report.contains(&format!("## {heading}:")), "{heading}");
    }
    for (row, flags) in
        [("| GE |", "--method ge --binary"), ("| Default, topic-length", "--space topic-length")]
    {
        let arguments = format!("eval corpora/movies.jsonl --trials trials/movies-5.jsonl --json {flags}");
        let output = run_tdcs(&directory, &arguments);
        let auc = serde_json::from_slice::<Value>(&output.stdout).unwrap()["auc"].as_f64().unwrap();
        let line = report.lines().find(|line| line.starts_with(row)).unwrap();
        assert!(line.split(" | ").nth(1).unwrap().starts_with(&format!("{auc:.3}")), "{auc} in {line}");
    }
}

#[test]
fn requires_only_files_of_selected_part() {
    let directory = create_data_directory();
    fs::remove_file(directory.get_path("corpora/movies.jsonl")).unwrap();
    let report = String::from_utf8(run_tdcs(&directory, "reproduce . --only webkb").stdout).unwrap();
    assert!(report.starts_with("## Table 7") && report.matches("## ").count() == 1, "{report}");
    let output = run_tdcs(&directory, "reproduce . --only movies");
    assert_eq!(output.status.code(), Some(2));
    assert_contains_all(&String::from_utf8_lossy(&output.stderr), &["corpora", "movies"]);
}

#[test]
fn limits_trial_count_per_label() {
    let directory = create_data_directory();
    directory.write_file("trials/webkb.jsonl", directory.read_text("trials/webkb.jsonl").repeat(3));
    for (flag, row) in [("", "| Trials | 3 | 3 | 3 | 9 |"), (" --per-label 2", "| Trials | 3 | 3 | 3 | 6 |")]
    {
        let output = run_tdcs(&directory, &format!("reproduce . --only accuracy{flag}"));
        assert!(String::from_utf8_lossy(&output.stdout).contains(row), "{flag}");
    }
}
