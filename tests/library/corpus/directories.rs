//! Directories and archives.

use std::assert_matches;

use tdcs::corpus::Split;
use tdcs::error::CorpusError;

use super::support::{assert_rejected, get_ids, get_texts, open_path, read_corpus, read_path};
use super::writers::{to_gzip, to_tar};
use crate::common::TestDirectory;

#[test]
fn derives_labels_and_splits_from_newsgroups_layout() {
    let files: [(&str, &[u8]); 2] =
        [("20news-bydate-test/sci.space/1", b"orbit"), ("20news-bydate-train/rec.autos/1", b"coup\xe9")];
    let documents = read_corpus("a.tar.gz", to_gzip(to_tar(&files)));
    let actual: Vec<_> =
        documents.iter().map(|document| (&*document.labels[0], document.split, &*document.text)).collect();
    assert_eq!(actual, [("sci.space", Split::Test, "orbit"), ("rec.autos", Split::Train, "coupé")]);
}

#[test]
fn strips_shared_outer_directory() {
    let documents =
        read_corpus("a.tgz", to_gzip(to_tar(&[("export/a.txt", "one"), ("export/b.md", "# two")])));
    assert_eq!(get_ids(&documents), ["a.txt", "b.md"]);
    assert!(documents.iter().all(|document| document.labels.is_empty()));
}

#[test]
fn keeps_label_with_test_suffix() {
    let documents = read_corpus("a.tar", to_tar(&[("blood-test/a.txt", "one"), ("x-ray/deep/b.txt", "two")]));
    assert_eq!([&documents[0].labels[..], &documents[1].labels[..]].concat(), ["blood-test", "x-ray"]);
}

#[test]
fn strips_html_tags_scripts_and_styles() {
    let page = "<html><title>Cars</title><style>p {}</style><script>if (a<b) x('<p>no')</script>\
                <!-- no --><p class=no>R&amp;D on <b>w</b>heels</p><td>caf&eacute;</td><td>two<br>lines";
    let documents = read_corpus("a.tar", to_tar(&[("a.HTM", page), ("no-extension", page)]));
    assert_eq!(get_texts(&documents), ["Cars\nR&D on wheels\ncafé\ntwo\nlines"; 2]);
}

#[test]
fn ignores_system_files_and_reports_skipped_files() {
    let directory = TestDirectory::new();
    for name in [
        "a/1.txt",
        "b/2",
        "a/._1.txt",
        "a/1.txt~",
        ".git/HEAD",
        "__MACOSX/a/1",
        "a/Thumbs.db",
        "README.md",
        "a/x.pdf",
    ] {
        directory.write_file(name, "words");
    }
    directory.write_file("b/photo.png", b"\x89PNG\r\n\x1a\n\0\0");
    let corpus = open_path(directory.get_root()).unwrap();
    assert!(corpus.get_progress().get_warning().unwrap().contains("a/x.pdf and 2 more"));
    assert_eq!(get_ids(&corpus.collect_documents().unwrap()), ["a/1.txt", "b/2"]);
}

#[test]
fn rejects_archive_with_only_tables() {
    let error = assert_rejected("a.tar", to_tar(&[("data.csv", "text\na\n")]), &["data.csv"]);
    assert_matches!(error, CorpusError::ArchivedTables { .. });
}

#[test]
fn reads_archive_without_extracting() {
    // The default prefix starts with a dot, and the reader would ignore a path that contains it.
    let root = tempfile::TempDir::with_prefix("visible").unwrap();
    let outside = root.path().join("escaped.txt");
    let archive = root.path().join("inner/a.tar");
    std::fs::create_dir(root.path().join("inner")).unwrap();
    let bytes = to_tar(&[("../escaped.txt", "one"), (outside.to_str().unwrap(), "two")]);
    std::fs::write(&archive, bytes).unwrap();
    let corpus = open_path(&archive).unwrap();
    assert_eq!(get_texts(&corpus.collect_documents().unwrap()), ["one", "two"]);
    assert_eq!(walkdir::WalkDir::new(root.path()).min_depth(1).into_iter().count(), 2);
}

#[cfg(unix)]
#[test]
fn follows_symlinks_except_cycles() {
    let directory = TestDirectory::new();
    directory.write_file("a.txt", "one");
    for (target, link) in [("a.txt", "b.txt"), (".", "loop"), ("gone.txt", "c.txt")] {
        std::os::unix::fs::symlink(target, directory.get_path(link)).unwrap();
    }
    let documents = read_path(directory.get_root()).unwrap();
    assert_eq!(get_ids(&documents), ["a.txt", "b.txt"]);
}

#[test]
fn reads_hard_link_in_tar_as_copy_of_its_target() {
    let mut builder = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_gnu();
    header.set_size(5);
    builder.append_data(&mut header, "./cars/a.txt", &b"brake"[..]).unwrap();
    header.set_size(0);
    header.set_entry_type(tar::EntryType::Link);
    builder.append_link(&mut header, "./parts/b.txt", "./cars/a.txt").unwrap();
    let documents = read_corpus("a.tar", builder.into_inner().unwrap());
    assert_eq!(get_ids(&documents), ["parts/b.txt", "cars/a.txt"]);
    assert_eq!(get_texts(&documents), ["brake"; 2]);
}

#[test]
fn ignores_zero_padding_after_gzip_members() {
    let padded = [to_gzip("one\n"), vec![0; 3], to_gzip("two\n"), vec![0; 300_000]].concat();
    assert_eq!(get_texts(&read_corpus("a.txt.gz", &padded)), ["one", "two"]);
    super::support::assert_read_fails(
        "a.txt.gz",
        [&padded[..], b"other data follows"].concat(),
        &["a.txt.gz"],
    );
}
