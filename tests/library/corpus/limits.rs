//! Large input is read, and input above the limits is rejected.

use parquet::basic::Compression;
use tdcs::corpus::limits;

use super::support::{assert_rejected, open_path, read_corpus, read_path};
use super::writers::{to_gzip, to_parquet, to_tar, to_zip};
use crate::common::{TestDirectory, assert_error_contains};

const MB: usize = 1 << 20;

/// Gzip members may follow one another, which makes a huge stream cheap to write.
fn build_large_gzip(prefix: &[u8], megabyte: &str, min_size: u64) -> Vec<u8> {
    [to_gzip(prefix), to_gzip(megabyte).repeat(min_size as usize / MB + 1)].concat()
}

#[test]
fn reads_50_mb_document() {
    let text = "word ".repeat(10 * MB);
    for (name, content) in
        [("a.jsonl", format!("{{\"text\": \"{text}\"}}")), ("a.csv", format!("id,text\n1,\"{text}\""))]
    {
        assert!(read_corpus(name, content)[0].text == text);
    }
}

#[test]
fn rejects_document_above_size_limit() {
    for (name, prefix) in [("a.jsonl.gz", "{\"text\": \""), ("a.csv.gz", "id,text\n1,\""), ("a.txt.gz", "a")]
    {
        let bytes = build_large_gzip(prefix.as_bytes(), &"a".repeat(MB), limits::MAX_DOCUMENT_BYTES);
        assert_rejected(name, bytes, &["line", "128 MB"]);
    }
    let directory = TestDirectory::new();
    std::fs::File::create(directory.get_path("big.txt"))
        .unwrap()
        .set_len(limits::MAX_DOCUMENT_BYTES + 1)
        .unwrap();
    assert_error_contains(read_path(directory.get_root()), &["big.txt", "128 MB"]);
}

#[test]
fn limits_nesting_depth() {
    let build_record =
        |depth| format!("{{\"text\": \"a\", \"x\": {}{}}}", "[".repeat(depth), "]".repeat(depth));
    assert_eq!(read_corpus("a.jsonl", build_record(limits::MAX_NESTING_DEPTH)).len(), 1);
    assert_rejected("a.jsonl", build_record(100_000), &["line 1", "100 levels"]);
    assert_rejected("a.json", "[".repeat(100_000), &["100 levels"]);
}

#[test]
fn limits_column_count_and_value_size() {
    assert_rejected("a.csv", format!("id,text\n1,a{}", ",".repeat(MB)), &["line 2", "16384 columns"]);
    let list = format!("{{\"text\": \"a\", \"label\": [{}1]}}", "1,".repeat(3 * MB));
    assert_rejected("a.jsonl", list, &["line 1", "4 MB"]);
}

#[test]
fn limits_decompressed_size() {
    let megabyte = "a".repeat(MB - 1) + "\n";
    let repeated = vec![vec!["a".repeat(MB / 2)]; 600];
    let directory = TestDirectory::new();
    for (name, bytes) in [
        ("a.txt.gz", build_large_gzip(b"a\n", &megabyte, limits::MAX_DECOMPRESSED_BYTES)),
        ("a.tar.gz", build_large_gzip(&to_tar(&[("a.txt", "a")]), &megabyte, limits::MAX_DECOMPRESSED_BYTES)),
        ("blank.csv.gz", build_large_gzip(b"text\na\n", &"\n".repeat(MB), 3 * MB as u64)),
        ("a.xlsx", to_zip(&[("xl/workbook.xml".into(), megabyte.repeat(257))])),
        ("a.parquet", to_parquet(&[vec![vec!["text".into()]], repeated].concat(), Compression::SNAPPY)),
    ] {
        let corpus = open_path(&directory.write_file(name, bytes));
        let result = corpus.and_then(|corpus| corpus.process_batches(|| (), |(), _| Ok(()), Ok));
        assert_error_contains(result, &[name, "256 MB"]);
    }
}
