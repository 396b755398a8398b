//! Atomic replacement and its guards.

use std::assert_matches;

use super::*;

#[test]
fn keeps_previous_file_when_dropped_before_commit() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("file");
    write_atomically(&path, b"previous").unwrap();
    AtomicFile::create(&path).unwrap().write_all(&[0; 200_000]).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"previous");
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
}

#[test]
fn validates_kind_of_non_empty_files_only() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("file");
    let reject_kind = || Err(StorageError::NotUnicode.into());
    ensure_replaceable(&path, reject_kind).unwrap();
    fs::write(&path, "").unwrap();
    ensure_replaceable(&path, reject_kind).unwrap();
    fs::write(&path, "content").unwrap();
    ensure_replaceable(&path, || Ok(())).unwrap();
    assert_matches!(
        ensure_replaceable(&path, reject_kind).unwrap_err().get_cause(),
        Error::Storage(StorageError::NotOverwritten { reason }) if !reason.contains(';')
    );
}
