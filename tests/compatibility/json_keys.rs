//! The released keys of every JSON output, and the released CSV columns.

use serde_json::Value;

use crate::sandbox::Sandbox;

const TRIAL: &str = r#"{"label": "water", "keywords": ["leak", "pipe"]}"#;

#[track_caller]
fn assert_has_keys(object: &Value, expected_keys: &str) {
    for key in expected_keys.split_whitespace() {
        assert!(object.get(key).is_some(), "the key {key:?} is missing from {object}");
    }
}

#[test]
fn keeps_build_keys() {
    let report = Sandbox::new().run_json("build demo.jsonl -o demo.tdcs --json");
    assert_has_keys(&report, "documents terms concepts labels language");
}

#[test]
fn keeps_distill_and_cache_keys() {
    let sandbox = Sandbox::new();
    let report = sandbox.run_json("distill demo.jsonl -k leak,pipe,-bus --label water --json");
    assert_has_keys(&report, "name unknown terms against iterations stop concepts threshold matches");
    assert_has_keys(&report, "length length_from_uniform auc ap");
    assert_has_keys(&report["terms"][0], "text weight");
    assert_has_keys(&report["against"][0], "text weight");
    assert_has_keys(&report["iterations"][0], "concepts added auc");

    let report = sandbox.run_json("cache --json");
    assert_has_keys(&report, "folder bytes limit models");
    assert_has_keys(&report["models"][0], "path bytes");
}

#[test]
fn keeps_eval_and_tune_keys() {
    let sandbox = Sandbox::new();
    sandbox.write_file("trials.jsonl", TRIAL);
    let report = sandbox.run_json("eval demo.jsonl --trials trials.jsonl --json");
    assert_has_keys(&report, "trials skipped auc auc_first concepts ap f1 best_f1");
    for target in ["--trials trials.jsonl", "-k leak --label water"] {
        let report = sandbox.run_json(&format!("tune demo.jsonl {target} --json"));
        assert_has_keys(&report, "lambda delta concepts dev_auc auc grid");
        assert_has_keys(&report["grid"], "lambdas deltas cells topics");
        assert_has_keys(&report["grid"]["cells"][0], "lambda delta concepts auc error near_best");
    }
}

#[test]
fn keeps_score_keys_and_csv_columns() {
    let sandbox = Sandbox::new();
    sandbox.run_command("distill demo.jsonl -k leak --name water -o water.ron");
    sandbox.write_file("new.jsonl", r#"{"id": "a", "text": "a leak", "best": 1}"#);
    let command = "score -t water.ron new.jsonl --best --explain --keep-columns";
    let row = sandbox.run_json(command);
    assert_has_keys(&row, "id scores matches best words text input_best");
    assert_has_keys(&row["scores"], "water");
    assert_has_keys(&row["words"]["water"][0], "text share");

    for (arguments, expected_columns) in [
        (
            &*format!("{command} --format csv"),
            "id water matches best water_words text input_best other_columns",
        ),
        ("export water.ron --to csv", "word weight"),
    ] {
        let table = sandbox.run_command(arguments);
        let header: Vec<_> = table.lines().next().unwrap().split(',').collect();
        for column in expected_columns.split(' ') {
            assert!(header.contains(&column), "the column {column:?} is missing from {header:?}");
        }
    }
}
