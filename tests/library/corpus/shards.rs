//! Directories of tables, and zip files.

use std::assert_matches;

use parquet::basic::Compression;
use tdcs::corpus::{IdRegistry, Input, Split, compute_fingerprint};
use tdcs::error::CorpusError;

use super::support::{assert_rejected, get_ids, get_texts, open_path, read_corpus, read_path};
use super::writers::{build_table, to_csv, to_gzip, to_jsonl, to_parquet, to_zip};
use crate::common::{TestDirectory, assert_error_contains};

fn build_zip(files: &[(&str, &str)]) -> Vec<u8> {
    to_zip(&Vec::from_iter(files.iter().map(|&(name, text)| (name.to_owned(), text.to_owned()))))
}

#[test]
fn reads_directory_of_tables_as_one_corpus() {
    let directory = TestDirectory::new();
    let build_shard = |id, text| build_table(&[&["id", "text"], &[id, text]]);
    directory.write_file("part-0.snappy.parquet", to_parquet(&build_shard("a", "one"), Compression::SNAPPY));
    directory.write_file("part-1.json", "");
    directory.write_file("part-2.json.gz", to_gzip(to_jsonl(&build_shard("b", "two"))));
    directory.write_file("year=2020/part-0.csv", to_csv(&build_shard("c", "three"), b','));
    for ignored in ["_SUCCESS", ".part-1.json.crc", "README.md"] {
        directory.write_file(ignored, "words");
    }
    let corpus = open_path(directory.get_root()).unwrap();
    assert!(corpus.get_progress().get_warning().unwrap().contains("year=2020 and 1 more"));
    let documents = corpus.collect_documents().unwrap();
    assert_eq!(
        (get_ids(&documents), get_texts(&documents)),
        (vec!["a", "b", "c"], vec!["one", "two", "three"])
    );
}

#[test]
fn names_shard_in_errors() {
    let directory = TestDirectory::new();
    directory.write_file("a.csv", "id,text\n1,one\n2,two\n");
    directory.write_file("b.csv", "id,text\n2,again\n");
    let mut registry = IdRegistry::new("parts");
    let mut documents = read_path(directory.get_root()).unwrap();
    let result = documents.iter_mut().try_for_each(|document| registry.register_id(document));
    assert_error_contains(result, &["b.csv, line 2", "a.csv, line 3"]);

    directory.write_file("c.jsonl", "{\"text\": \"fine\"}\n{\"text\": \n");
    assert_error_contains(read_path(directory.get_root()), &["c.jsonl", "line 2"]);
}

#[test]
fn changes_fingerprint_when_shard_changes() {
    let directory = TestDirectory::new();
    let hash_shard = |text: &str| {
        directory.write_file("a.csv", text);
        compute_fingerprint(&Input::Path(directory.get_root().to_owned())).unwrap()
    };
    assert_ne!(hash_shard("text\none\n"), hash_shard("text\ntwo\n"));
}

#[test]
fn reads_zip_like_directory() {
    let files = [
        ("all/train/cars/", ""),
        ("all/train/cars/1.txt", "one"),
        ("all\\test\\boats\\2.html", "<p>two</p>"),
        ("__MACOSX/all/train/cars/._1.txt", "ignored"),
    ];
    let documents = read_corpus("a.zip", build_zip(&files));
    assert_eq!(get_ids(&documents), ["train/cars/1.txt", "test/boats/2.html"]);
    assert_eq!((&*documents[1].labels[0], documents[1].split), ("boats", Split::Test));
    assert_eq!(get_texts(&documents), ["one", "two"]);
}

#[test]
fn rejects_zipped_table_beside_readme() {
    let bytes = build_zip(&[("set/README.md", "About"), ("set/rows.csv", "text\na\n")]);
    let error = assert_rejected("a.zip", bytes, &["rows.csv"]);
    assert_matches!(error, CorpusError::ArchivedTables { .. });
}

#[test]
fn rejects_truncated_zip() {
    let bytes = build_zip(&[("a.txt", "one"), ("b.txt", "two")]);
    let error = assert_rejected("a.zip", &bytes[..bytes.len() - 30], &["a.zip"]);
    assert_matches!(error, CorpusError::CorruptFile { .. });
}
