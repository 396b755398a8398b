//! An invalid record is an error, never skipped silently.

use std::assert_matches;

use tdcs::corpus::ReadOptions;
use tdcs::error::CorpusError;

use super::support::{assert_read_fails, assert_rejected, get_texts, read_path, read_with_options};
use super::writers::{build_table, to_gzip, to_jsonl, to_parquet, to_tar, to_xlsx};
use crate::common::assert_error_contains;

#[test]
fn rejects_invalid_json_with_line() {
    let valid = "{\"text\": \"a\"}\n";
    let read_error = |record: &str| {
        assert_rejected("a.jsonl", format!("{valid}\n{record}\n{valid}"), &["a.jsonl, line 3:"])
    };
    assert_matches!(read_error(r#"{"text": "b"#), CorpusError::InvalidJson { .. });
    let error = read_error(r#"{"text": "b"} {"text": "c"}"#);
    assert_matches!(error, CorpusError::InvalidJson { reason } if reason.contains("trailing characters"));
    assert_matches!(read_error(r#"{"id": 3, "txt": "two words"}"#), CorpusError::MissingText { key } if key == "text");
    assert_matches!(read_error(r#"["b"]"#), CorpusError::NotJsonObject);
    assert_matches!(read_error(r#"{"text": "b", "text": "c"}"#), CorpusError::DuplicateKey { .. });
    let error = read_error(r#"{"text": "b", "split": "holdout"}"#);
    assert_matches!(error, CorpusError::UnknownSplit { name } if name == "holdout");
    assert_matches!(read_error(r#"{"text": "b", "label": {"x": 1}}"#), CorpusError::LabelIsObject);
}

#[test]
fn rejects_invalid_array_with_item_number() {
    assert_rejected("a.json", "[{\"text\": \"a\"},\n{\"text\": b}]", &["item 2 (line 2)"]);
    let error = assert_rejected("a.json", r#"[{"text": "a"}, {"text": "b"}"#, &["item 2"]);
    assert_matches!(error, CorpusError::TruncatedJson);
    let error = assert_rejected("a.json", r#"[{"text": "a"},"#, &["a.json"]);
    assert_matches!(error, CorpusError::TruncatedJson);
    let error = assert_rejected("a.json", "[\"id\", \"text\"]\n[\"1\", \"a\"]", &["a.json"]);
    assert_matches!(error, CorpusError::TrailingJson);
}

#[test]
fn rejects_column_oriented_json() {
    assert_rejected("a.json", r#"{"text": {"0": "a", "1": "b"}}"#, &["orient=\"records\""]);
    assert_rejected("a.json", r#"{"id": [1, 2], "text": ["a", "b"]}"#, &["orient=\"records\""]);
}

#[test]
fn rejects_invalid_rows_with_line() {
    let read_error = |row: &str| {
        assert_rejected("a.csv", format!("id,text\n1,\"a\na\"\n{row}\n4,d\n"), &["a.csv, line 4:"])
    };
    assert_matches!(read_error("2,b,c"), CorpusError::ColumnCountMismatch { expected: 2, actual: 3 });
    assert_matches!(read_error("2"), CorpusError::ColumnCountMismatch { expected: 2, actual: 1 });
    assert_matches!(read_error("2,\"b"), CorpusError::UnclosedQuote);
    assert_matches!(read_error("2,\"b\n3,\"c\""), CorpusError::QuoteSpansRows);
}

#[test]
fn reads_quotes_as_text_when_quoting_is_disabled() {
    let content = "id\ttext\n1\t\"Well\n2\ta 5\" disk\n";
    let error = assert_rejected("a.tsv", content, &["line 2"]);
    assert_matches!(error, CorpusError::QuoteSpansRows);
    let options = ReadOptions { no_quotes: true, ..Default::default() };
    assert_eq!(get_texts(&read_with_options("a.tsv", content, &options).unwrap()), ["\"Well", "a 5\" disk"]);
}

#[test]
fn reports_first_error_in_input_order() {
    let valid = "{\"text\": \"some words\"}\n".repeat(30_000);
    assert_rejected("a.jsonl", format!("{valid}{{\n{valid}{{\n"), &["line 30001:"]);
}

#[test]
fn rejects_truncated_files() {
    let rows = build_table(&[&["text"], &["one"], &["two"]]);
    let archive = to_tar(&[("a.txt", "one".repeat(900))]);
    for (name, bytes) in [
        ("a.jsonl.gz", to_gzip(to_jsonl(&rows))),
        ("a.xlsx", to_xlsx(&[("Sheet1", &rows)])),
        ("a.parquet", to_parquet(&rows, parquet::basic::Compression::SNAPPY)),
        ("a.tar.gz", to_gzip(&archive)),
        ("a.tar", archive[..2000].to_vec()),
    ] {
        assert_read_fails(name, &bytes[..bytes.len() - 6], &[name]);
    }
}

#[test]
fn names_missing_file() {
    let error = assert_error_contains(read_path("no/such.csv".as_ref()), &["no/such.csv"]);
    assert_matches!(error.get_cause(), tdcs::Error::Io(cause) if cause.kind() == std::io::ErrorKind::NotFound);
}
