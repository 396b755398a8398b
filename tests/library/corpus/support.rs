//! Reads temporary files as corpora.

use std::path::Path;

use tdcs::corpus::{Corpus, Document, Input, ReadOptions};
use tdcs::error::{CorpusError, Error, Result};

use crate::common::{TestDirectory, assert_error_contains};

pub fn open_path(path: &Path) -> Result<Corpus> {
    Corpus::open(&Input::Path(path.to_owned()), &ReadOptions::default())
}

pub fn read_path(path: &Path) -> Result<Vec<Document>> {
    open_path(path)?.collect_documents()
}

pub fn read_with_options(
    name: &str,
    bytes: impl AsRef<[u8]>,
    options: &ReadOptions,
) -> Result<Vec<Document>> {
    let directory = TestDirectory::new();
    Corpus::open(&Input::Path(directory.write_file(name, bytes)), options)?.collect_documents()
}

#[track_caller]
pub fn read_corpus(name: &str, bytes: impl AsRef<[u8]>) -> Vec<Document> {
    read_with_options(name, bytes, &ReadOptions::default()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn get_texts(documents: &[Document]) -> Vec<&str> {
    documents.iter().map(|document| &*document.text).collect()
}

pub fn get_ids(documents: &[Document]) -> Vec<&str> {
    documents.iter().map(|document| &*document.id).collect()
}

/// Asserts that reading `bytes` fails with a message that contains all `fragments`.
#[track_caller]
pub fn assert_read_fails(name: &str, bytes: impl AsRef<[u8]>, fragments: &[&str]) -> Error {
    assert_error_contains(read_with_options(name, bytes, &ReadOptions::default()), fragments)
}

/// The same, for a [`CorpusError`], which it returns.
#[track_caller]
pub fn assert_rejected(name: &str, bytes: impl AsRef<[u8]>, fragments: &[&str]) -> CorpusError {
    unwrap_corpus_error(assert_read_fails(name, bytes, fragments))
}

#[track_caller]
pub fn unwrap_corpus_error(error: Error) -> CorpusError {
    match error {
        Error::Located { cause, .. } => unwrap_corpus_error(*cause),
        Error::Corpus(cause) => cause,
        other => panic!("expected a corpus error, found {other:?}"),
    }
}
