//! The model cache: reuse, invalidation, corruption and eviction.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::SystemTime;

use serde_json::json;

use crate::common::TestDirectory;
use crate::support::{DOCUMENT_COUNT, assert_error_output, assert_success, generate_corpus};

const DISTILL: &str = "distill corpus.jsonl -k leak -k geyser";

/// The most recently used first.
fn list_models(directory: &TestDirectory) -> Vec<PathBuf> {
    let listed = directory.run_json("cache");
    listed["models"].as_array().unwrap().iter().map(|model| model["path"].as_str().unwrap().into()).collect()
}

#[test]
fn reuses_model_for_renamed_corpus() {
    let directory = TestDirectory::with_corpus();
    assert_eq!(directory.run_json(DISTILL)["unknown"], json!(["geyser"]));
    let [cached] = &list_models(&directory)[..] else { panic!("one model is expected") };
    assert!(cached.starts_with(directory.get_path("cache")));
    // Only the substituted model has the keyword, so a match proves a cache hit.
    directory.write_file("other.jsonl", generate_corpus(DOCUMENT_COUNT).replace("valve", "geyser"));
    directory.run_command("build other.jsonl -o other.tdcs");
    fs::rename(directory.get_path("other.tdcs"), cached).unwrap();
    fs::rename(directory.get_path("corpus.jsonl"), directory.get_path("renamed.jsonl")).unwrap();
    assert_eq!(directory.run_json("distill renamed.jsonl -k geyser")["unknown"], json!([]));
}

#[test]
fn rebuilds_model_when_content_or_option_changes() {
    let directory = TestDirectory::with_corpus();
    directory.run_command(DISTILL);
    let modified_time = directory.get_path("corpus.jsonl").metadata().unwrap().modified().unwrap();
    directory.write_file("corpus.jsonl", generate_corpus(DOCUMENT_COUNT).replace("gutter", "geyser"));
    File::options()
        .append(true)
        .open(directory.get_path("corpus.jsonl"))
        .unwrap()
        .set_modified(modified_time)
        .unwrap();
    assert_eq!(directory.run_json(DISTILL)["unknown"], json!([]));
    for (option_index, option) in
        ["--concepts 4", "--space lsi", "--stop-words tap", "--label-column="].iter().enumerate()
    {
        directory.run_command(&format!("{DISTILL} {option}"));
        assert_eq!(list_models(&directory).len(), option_index + 3, "{option}");
    }
}

#[test]
fn rebuilds_corrupt_model() {
    let directory = TestDirectory::with_corpus();
    let expected = directory.run_command(DISTILL);
    let cached = &list_models(&directory)[0];
    let original = fs::read(cached).unwrap();
    let mut flipped = original.clone();
    flipped[original.len() / 2] ^= 1;
    for corrupt in [&flipped[..], &original[..original.len() / 2], b"something else", b""] {
        fs::write(cached, corrupt).unwrap();
        assert_eq!(directory.run_command(DISTILL), expected);
        assert!(fs::read(cached).unwrap() == original);
    }
}

#[test]
fn evicts_least_recently_used_model_when_full() {
    let directory = TestDirectory::with_corpus();
    directory.write_file("corpus.jsonl", generate_corpus(1700));
    let run_distill = |concepts: usize, megabytes: &str| {
        directory
            .build_command(&format!("{DISTILL} --space lsi --concepts {concepts}"))
            .env("TDCS_CACHE_MB", megabytes)
            .output()
            .unwrap()
    };
    let [first, _, reused, third] = [4, 5, 4, 6].map(|concepts| {
        assert_success(run_distill(concepts, "1"));
        list_models(&directory).remove(0)
    });
    let size = first.metadata().unwrap().len();
    assert!(
        2 * size < 1 << 20 && 3 * size > 1 << 20,
        "two must fit and three must not, but one is {size} bytes"
    );
    assert_eq!(first, reused);
    assert_eq!(list_models(&directory), [third, first]);

    assert_success(run_distill(7, "0"));
    assert_eq!(list_models(&directory).len(), 1, "the newest stays");
    assert_error_output(&run_distill(7, "lots"), &["TDCS_CACHE_MB", "lots"]);
}

#[test]
fn clears_only_cache_entries() {
    let directory = TestDirectory::with_corpus();
    assert!(directory.run_command("cache clear").contains("removed 0 models"));
    directory.run_command(DISTILL);
    assert!(directory.run_command("cache").contains("1 model,"));
    let format_temporary_path = |suffix| format!("cache/tdcs/models/.{:032x}.tdcs.{suffix}", 7);
    let files = [
        "cache/tdcs/models/mine.tdcs".into(),
        format_temporary_path("active"),
        format_temporary_path("killed"),
    ];
    files.iter().for_each(|file| _ = directory.write_file(file, "bytes"));
    File::options()
        .append(true)
        .open(directory.get_path(&files[2]))
        .unwrap()
        .set_modified(SystemTime::UNIX_EPOCH)
        .unwrap();

    assert!(directory.run_command("cache clear").contains("removed 1 model,"));
    assert!(list_models(&directory).is_empty());
    assert_eq!(files.map(|file| directory.get_path(&file).exists()), [true, true, false]);
}

#[test]
fn runs_without_writable_cache() {
    let directory = TestDirectory::with_corpus();
    directory.write_file("cache", "a file index the path of the cache directory");
    assert_eq!(directory.run_json(DISTILL)["unknown"], json!(["geyser"]));
}
