//! Finding and naming columns, and what their cells become.

use std::assert_matches;

use parquet::basic::Compression;
use serde_json::json;
use tdcs::corpus::{Column, ReadOptions, Split};
use tdcs::error::{ColumnChoice, ColumnChoiceCause, ColumnRole, CorpusError};

use super::support::{assert_rejected, get_ids, get_texts, read_corpus, read_with_options};
use super::writers::{build_table, to_csv, to_jsonl, to_parquet, to_xlsx};
use crate::common::assert_error_contains;

#[track_caller]
fn unwrap_choice(error: CorpusError) -> ColumnChoice {
    let CorpusError::Columns(choice) = error else { panic!("expected a column choice, found {error:?}") };
    *choice
}

#[test]
fn detects_conventional_names_ignoring_case() {
    let document =
        &read_corpus("a.csv", "Doc ID,Title,BODY,Category,Split\nx,Head,Words,news,Validation\n")[0];
    assert_eq!((&*document.id, &*document.text, document.split), ("x", "Head\n\nWords", Split::Dev));
    assert_eq!(document.labels, ["news"]);
}

#[test]
fn joins_text_columns_in_configured_order() {
    let options = ReadOptions { text: vec!["title".into(), "Story".into()], ..Default::default() };
    let rows = build_table(&[&["story", "title"], &["Words", "Head"], &["Alone", ""]]);
    for (name, content) in [("a.csv", to_csv(&rows, b',')), ("a.jsonl", to_jsonl(&rows))] {
        assert_eq!(
            get_texts(&read_with_options(name, content, &options).unwrap()),
            ["Head\n\nWords", "Alone"]
        );
    }
}

#[test]
fn returns_column_choice_with_preview_in_every_format() {
    let rows = build_table(&[&["nr", "answer"], &["1", "Yes"], &["2", "comment"]]);
    let files: [(&str, Vec<u8>); 4] = [
        ("a.csv", to_csv(&rows, b';').into()),
        ("a.jsonl", to_jsonl(&rows).into()),
        ("a.xlsx", to_xlsx(&[("Sheet1", &rows)])),
        ("a.parquet", to_parquet(&rows, Compression::SNAPPY)),
    ];
    for (name, bytes) in files {
        let choice = unwrap_choice(assert_rejected(name, &bytes, &["\"nr\", \"answer\""]));
        let mut options = ReadOptions::default();
        assert_eq!(choice.cause, ColumnChoiceCause::NoTextColumn);
        assert_eq!((choice.role, &choice.preview[..]), (ColumnRole::Text, &rows[1..]));
        options.set_column(choice.role, "answer");
        assert_eq!(get_texts(&read_with_options(name, &bytes, &options).unwrap()), ["Yes", "comment"]);
    }
}

#[test]
fn rejects_ambiguous_columns() {
    let choice = unwrap_choice(assert_rejected("a.csv", "body,content\na,b\n", &["a.csv"]));
    assert_matches!(choice.cause, ColumnChoiceCause::Ambiguous { role: ColumnRole::Text, .. });
    let choice =
        unwrap_choice(assert_rejected("a.csv", "text,topic,class\na,b,c\n", &["\"topic\", \"class\""]));
    assert_eq!(choice.role, ColumnRole::Label);
}

#[test]
fn rejects_missing_column_and_accepts_empty_name() {
    let build_options = |name: &str| ReadOptions { label: Some(name.into()), ..Default::default() };
    assert_error_contains(
        read_with_options("a.csv", "text,label\na,b\n", &build_options("kind")),
        &["\"kind\""],
    );
    assert!(
        read_with_options("a.csv", "text,label\na,b\n", &build_options("")).unwrap()[0].labels.is_empty()
    );
}

#[test]
fn preserves_ids() {
    let expected = ["007", "1234567890123456789", "123456789012345678901234", "1.10"];
    let lines = expected.map(|id| format!("{{\"text\": \"a\", \"id\": {}}}\n", id.replace("007", "\"007\"")));
    assert_eq!(get_ids(&read_corpus("a.jsonl", lines.concat())), expected);
    assert_eq!(get_ids(&read_corpus("a.csv", format!("id,text\n{},a", expected.join(",a\n")))), expected);
}

#[test]
fn rejects_inexact_numeric_ids_in_workbook() {
    let build_workbook = |id| to_xlsx(&[("Sheet1", &build_table(&[&["id", "text"], &[id, "a"]]))]);
    assert_eq!(get_ids(&read_corpus("a.xlsx", build_workbook("=123456789012345"))), ["123456789012345"]);
    let error = assert_rejected("a.xlsx", build_workbook("=1234567890123456789"), &["row 2"]);
    assert_matches!(error, CorpusError::FloatId);
}

#[test]
fn parses_multiple_labels() {
    let read_labels = |key: &str, cell| {
        read_corpus("a.jsonl", json!({"text": "a", key: cell}).to_string()).remove(0).labels
    };
    for cell in
        [json!(["x", "y", "x"]), json!("x; y"), json!("x|y|"), json!("['x', 'y']"), json!("[\"x\",\"y\"]")]
    {
        assert_eq!(read_labels("label", cell), ["x", "y"]);
    }
    assert_eq!(read_labels("tags", json!("x, y")), ["x", "y"]);
    assert_eq!(read_labels("label", json!("Food, drink")), ["Food, drink"]);
    assert_eq!(read_labels("label", json!(1.0)), ["1"]);
    assert_eq!(read_labels("label", json!("cafe\u{301}")), ["café"]);
    assert!(read_labels("label", json!(null)).is_empty());
}

#[test]
fn uses_configured_label_separator() {
    for (separator, expected) in [("/", &["a;b", "c"][..]), ("", &["a;b/c"])] {
        let options = ReadOptions { label_separator: Some(separator.into()), ..Default::default() };
        assert_eq!(
            read_with_options("a.csv", "text,label\nx,a;b/c\n", &options).unwrap()[0].labels,
            expected
        );
    }
}

#[test]
fn adds_key_that_first_occurs_late() {
    let content = "{\"text\": \"a\"}\n".repeat(50_000) + r#"{"Label": "late", "TEXT": "b"}"#;
    let last = read_corpus("a.jsonl", content).pop().unwrap();
    assert_eq!((&*last.text, last.labels), ("b", vec!["late".to_owned()]));
}

#[test]
fn keeps_all_columns_on_request() {
    let line = r#"{"n": 1.5, "text": "a", "meta": {"x": [1]}}"#;
    assert!(read_corpus("a.jsonl", line)[0].columns.is_empty());
    let options = ReadOptions { keep_columns: true, ..Default::default() };
    let columns = read_with_options("a.jsonl", line, &options).unwrap().remove(0).columns;
    assert_eq!(
        columns,
        [("n", json!(1.5)), ("text", json!("a")), ("meta", json!({"x": [1]}))]
            .map(|(name, value)| Column { name: name.into(), value })
    );
}

#[test]
fn skips_label_and_split_validation_when_ignored() {
    let options = ReadOptions { ignore_labels: true, ..Default::default() };
    assert_eq!(
        get_texts(&read_with_options("a.csv", "text,topic,class,split\na,b,c,d\n", &options).unwrap()),
        ["a"]
    );
}
