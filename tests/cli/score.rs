//! `tdcs score` and its options.

use serde_json::{Value, json};
use tdcs::Topic;

use crate::common::TestDirectory;
use crate::support::{SESSION, generate_corpus, to_number};

const SCORE_BOTH_TOPICS: &str = "score -t water.ron -t roads.ron";

fn get_max_score(row: &Value) -> f64 {
    row["scores"].as_object().unwrap().values().map(to_number).fold(f64::MIN, f64::max)
}

#[test]
fn writes_topic_scores_in_input_order() {
    let directory = TestDirectory::with_topics();
    let input = generate_corpus(20_000);
    directory.write_file("large.jsonl", &input);
    let rows = directory.run_json_lines(&format!("{SCORE_BOTH_TOPICS} large.jsonl"));
    assert!(rows.iter().map(|row| row["id"].clone()).eq((0..20_000).map(|index| json!(format!("d{index}")))));

    let topics =
        ["water", "roads"].map(|name| Topic::load(directory.get_path(&format!("{name}.ron"))).unwrap());
    for (row, line) in rows.iter().zip(input.lines()).step_by(199) {
        let document: Value = serde_json::from_str(line).unwrap();
        assert!(row.as_object().unwrap().keys().eq(["id", "scores", "matches"]));
        for topic in &topics {
            let name = &topic.definition.name;
            let score = topic.score(document["text"].as_str().unwrap());
            assert!((to_number(&row["scores"][name]) - f64::from(score)).abs() < 1e-4, "{row}");
            assert_eq!(row["matches"].as_array().unwrap().contains(&json!(name)), score >= topic.threshold);
        }
    }
}

#[test]
fn writes_same_rows_from_session_files_and_model() {
    let directory = TestDirectory::with_topics();
    directory.write_file("session.ron", SESSION);
    directory.run_command("build corpus.jsonl -o model.tdcs");
    let expected = directory.run_command(&format!("{SCORE_BOTH_TOPICS} corpus.jsonl --keep label,text"));
    for arguments in
        ["session.ron corpus.jsonl", "water.ron roads.ron corpus.jsonl", "water.ron roads.ron model.tdcs"]
    {
        assert_eq!(
            directory.run_command(&format!("score --keep label,text -t {arguments}")),
            expected,
            "{arguments}"
        );
    }
    let renamed = &directory.run_json_lines("score -t water.ron -t wet=water.ron corpus.jsonl")[0]["scores"];
    assert_eq!(to_number(&renamed["wet"]), to_number(&renamed["water"]));
}

#[test]
fn filters_consistently_with_full_output() {
    let directory = TestDirectory::with_topics();
    directory.write_file("corpus.jsonl", generate_corpus(20_000));
    let mut all = directory.run_json_lines(&format!("{SCORE_BOTH_TOPICS} corpus.jsonl --best"));
    for row in &all {
        let matches = row["matches"].as_array().unwrap().iter();
        let score = |name: &Value| to_number(&row["scores"][name.as_str().unwrap()]);
        assert_eq!(row["best"], json!(matches.max_by(|a, b| score(a).total_cmp(&score(b)))));
    }
    let matching: Vec<_> = all.iter().filter(|row| !row["best"].is_null()).cloned().collect();
    assert!((1..all.len()).contains(&matching.len()));
    assert_eq!(
        directory.run_json_lines(&format!("{SCORE_BOTH_TOPICS} corpus.jsonl --best --only-matches")),
        matching
    );
    all.sort_by(|a, b| get_max_score(b).total_cmp(&get_max_score(a)));
    assert_eq!(
        directory.run_json_lines(&format!("{SCORE_BOTH_TOPICS} corpus.jsonl --best --top 7")),
        all[..7]
    );
}

#[test]
fn explains_score_as_sum_of_contributions() {
    let directory = TestDirectory::with_topics();
    directory.write_file("new.txt", "Leaking PIPES by the pothole\n");
    let row = &directory.run_json_lines("score -t water.ron new.txt --explain")[0];
    let words = row["words"]["water"].as_array().unwrap();
    let get_contribution =
        |text| to_number(&words.iter().find(|word| word["text"] == text).unwrap()["share"]);
    assert!(
        get_contribution("Leaking") > 0.0
            && get_contribution("PIPES") > 0.0
            && get_contribution("pothole") < 0.0,
        "{row}"
    );
    let offset = f64::from(Topic::load(directory.get_path("water.ron")).unwrap().offset);
    assert!(
        (offset + get_contribution("Leaking") + get_contribution("PIPES") + get_contribution("pothole")
            - get_max_score(row))
        .abs()
            < 1e-4
    );
    assert_eq!(
        directory.run_json_lines("score -t water.ron new.txt --explain=1")[0]["words"]["water"],
        json!(words[..1])
    );
    directory.assert_command_fails("score -t water.ron new.txt --explain 1", &["--explain=N"]);
}

#[test]
fn passes_columns_through_without_name_collisions() {
    let directory = TestDirectory::with_topics();
    directory.write_file(
        "new.jsonl",
        r#"{"id": "007", "text": null, "scores": [1, {"a": 2}], "n": 1234567890123456789}"#,
    );
    let row = &directory.run_json_lines("score -t water.ron new.jsonl --keep-columns")[0];
    assert_eq!([&row["id"], &row["n"]], [&json!("007"), &json!(1234567890123456789u64)]);
    assert_eq!((row.get("text"), &row["input_scores"]), (Some(&Value::Null), &json!([1, {"a": 2}])));

    directory.write_file("new.csv", "ward,water,text\n3,hard,a leak\n");
    let table = directory.run_csv("score -t water.ron new.csv --format csv --keep water,ward");
    assert_eq!(table[0], ["id", "water", "matches", "input_water", "ward"]);
    assert_eq!(table[1][3..], ["hard", "3"]);
    directory.assert_command_fails("score -t water.ron new.csv --keep town", &["town", "ward"]);
}

#[test]
fn ignores_labels_and_splits() {
    let directory = TestDirectory::with_topics();
    directory.write_file("new.csv", "category,class,split,text\na,b,50/50,a leak\n");
    assert_eq!(directory.run_json_lines("score -t water.ron new.csv --keep split")[0]["split"], "50/50");
}

#[test]
fn escapes_formulas_but_not_numbers_in_csv() {
    let directory = TestDirectory::with_topics();
    let cells = ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", " =1", "-1.5", "a \"b\",\nc"];
    directory.write_file(
        "new.jsonl",
        cells.map(|cell| format!("{}\n", json!({"id": "=id", "text": cell, "=key": 1}))).concat(),
    );
    // A repeated id is used only when its column is named.
    let table =
        directory.run_csv("score -t @w=water.ron new.jsonl --id-column id --format csv --keep text,=key");
    assert_eq!(table[0], ["id", "'@w", "matches", "text", "'=key"]);
    for (index, row) in table[1..].iter().enumerate() {
        assert_eq!(
            [&*row[0], &row[3]],
            ["'=id", &format!("{}{}", if index < 6 { "'" } else { "" }, cells[index])]
        );
        assert!(row[1].parse::<f32>().is_ok());
    }
    assert_eq!(table.len(), cells.len() + 1);
}
