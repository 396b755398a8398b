//! Derived ids, hashed splits and fingerprints.

use tdcs::corpus::{Document, IdRegistry, Input, Split, compute_fingerprint};

use super::support::{get_ids, get_texts, read_corpus};
use crate::common::{TestDirectory, assert_error_contains};

fn register_ids(mut documents: Vec<Document>) -> tdcs::Result<Vec<Document>> {
    let mut registry = IdRegistry::new("corpus");
    documents.iter_mut().try_for_each(|document| registry.register_id(document))?;
    Ok(documents)
}

#[test]
fn keeps_empty_documents() {
    let lines = "{\"id\": \"a\", \"text\": \"\"}\n{\"id\": \"b\", \"text\": null}\n";
    for documents in [read_corpus("a.jsonl", lines), read_corpus("a.csv", "id,text\na,\nb,\"\"\n")] {
        assert_eq!((get_ids(&documents), get_texts(&documents)), (vec!["a", "b"], vec!["", ""]));
    }
}

#[test]
fn rejects_duplicate_id_with_both_locations() {
    let documents = read_corpus("a.csv", "id,text\n7,\"a\nb\"\n8,c\n7,d\n");
    assert_error_contains(register_ids(documents), &["line 5", "\"7\"", "line 2"]);
}

#[test]
fn derives_ids_from_text_and_numbers_duplicates() {
    let documents = register_ids(read_corpus("a.txt", "new\nx\nx\nx\n")).unwrap();
    assert_eq!(get_ids(&documents)[1..], ["eaf06c6480b2cd11", "eaf06c6480b2cd11-2", "eaf06c6480b2cd11-3"]);
    assert_eq!(get_ids(&read_corpus("a.csv", "text\nx\n")), ["eaf06c6480b2cd11"]);
}

#[test]
fn derives_same_id_despite_whitespace_and_normalization() {
    let derive_id = |text: &str| read_corpus("a.csv", format!("text\n\"{text}\"\n")).remove(0).id;
    for resaved in ["a café\r\nshut", "a\u{a0}cafe\u{301}\nshut", " a  café\tshut "] {
        assert_eq!(derive_id(resaved), derive_id("a café\nshut"), "{resaved:?}");
    }
    assert_ne!(derive_id("a cafe\nshut"), derive_id("a café\nshut"));
}

#[test]
fn hashes_splits_in_ratio_72_8_20() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut counts = [0usize; 3];
    for _ in 0..20_000 {
        counts[Split::from_text(&(0..60).map(|_| rng.lowercase()).collect::<String>()) as usize] += 1;
    }
    for (count, expected) in counts.into_iter().zip([14_400, 1_600, 4_000]) {
        assert!(count.abs_diff(expected) < 400, "{counts:?}");
    }
}

#[test]
fn hashes_near_duplicates_to_same_split() {
    for number in 0..200 {
        let split = Split::from_text(&format!("The café’s Привет {number}"));
        assert_eq!(Split::from_text(&format!("  the CAFE\u{301}'S\r\nпривет {number}!")), split);
    }
}

#[test]
fn keeps_hashed_splits_stable() {
    let splits: Vec<_> = (1..=16).map(|length| Split::from_text(&"Aé7ж".repeat(length)).as_str()).collect();
    assert_eq!(
        splits.join(" "),
        "train train train test dev train train train test test train train dev train train train"
    );
}

#[test]
fn fingerprints_only_documents_of_directory() {
    let directory = TestDirectory::new();
    let hash_directory =
        || compute_fingerprint(&Input::Path(directory.get_root().to_owned())).unwrap().unwrap();
    let file = directory.write_file("a.txt", "one");
    let first = hash_directory();
    directory.write_file(".DS_Store", "ignored");
    assert_eq!(hash_directory(), first);
    directory.write_file("a.txt", "two");
    let edited = hash_directory();
    assert_ne!(edited, first);
    std::fs::rename(file, directory.get_path("b.txt")).unwrap();
    assert_ne!(hash_directory(), edited);
}

#[test]
fn fingerprints_file_content_but_not_pipe() {
    let directory = TestDirectory::new();
    let hash_file = |bytes| compute_fingerprint(&Input::Path(directory.write_file("a.txt", bytes))).unwrap();
    assert_eq!(
        hash_file("one"),
        compute_fingerprint(&Input::Embedded { name: "b.txt", bytes: b"one" }).unwrap()
    );
    assert_ne!(hash_file("one"), hash_file(""));
    assert_eq!(compute_fingerprint(&Input::Stdin).unwrap(), None);
}
