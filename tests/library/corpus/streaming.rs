//! Order, pipes and samples.

use std::assert_matches;

use tdcs::Error;
use tdcs::corpus::{Corpus, Document, Input, ReadOptions};

use super::support::get_ids;

fn build_numbered_corpus(count: usize) -> Corpus {
    Corpus::from_documents("numbers", (0..count).map(|id| Document::new(id.to_string(), "words")).collect())
}

#[test]
fn delivers_results_in_order_and_returns_states() {
    let mut delivered_ids = Vec::new();
    let count_documents = |total: &mut usize, batch: Vec<Document>| {
        *total += batch.len();
        Ok(batch)
    };
    let collect_ids = |batch: Vec<Document>| {
        delivered_ids.extend(batch.iter().map(|document| document.id.parse::<usize>().unwrap()));
        Ok(())
    };
    let totals = build_numbered_corpus(100_000).process_batches(|| 0, count_documents, collect_ids).unwrap();
    assert!(delivered_ids.into_iter().eq(0..100_000));
    assert_eq!(totals.iter().sum::<usize>(), 100_000);
}

#[test]
fn stops_reading_after_sink_error() {
    let corpus = build_numbered_corpus(500_000);
    let progress = corpus.get_progress();
    assert_matches!(
        corpus.process_batches(|| (), |(), _| Ok(()), |()| Err(Error::Cancelled)),
        Err(Error::Cancelled)
    );
    assert!(progress.get_fraction().unwrap() < 1.0);
}

#[test]
#[should_panic = "a bug"]
fn propagates_worker_panic() {
    build_numbered_corpus(100_000).process_batches(|| (), |(), _| panic!("a bug"), |()| Ok(())).ok();
}

#[test]
fn reports_complete_progress_at_end() {
    let corpus =
        Corpus::open(&Input::Embedded { name: "a.csv", bytes: b"text\none\n" }, &ReadOptions::default())
            .unwrap();
    let progress = corpus.get_progress();
    assert_eq!(corpus.collect_documents().unwrap().len(), 1);
    assert_eq!(progress.get_fraction(), Some(1.0));
}

#[test]
fn samples_deterministically_uniformly_and_in_order() {
    let take_sample =
        |size| build_numbered_corpus(10_000).sample_documents(size).unwrap().collect_documents().unwrap();
    let indices: Vec<usize> = get_ids(&take_sample(400)).iter().map(|id| id.parse().unwrap()).collect();
    assert!(indices.len() == 400 && indices.is_sorted());
    assert!((4_000..6_000).contains(&indices[200]));
    assert_eq!(take_sample(400), take_sample(400));
    assert_eq!(take_sample(usize::MAX).len(), 10_000);
}

#[cfg(unix)]
mod pipes {
    use std::io::{PipeReader, Write, pipe};
    use std::os::fd::AsRawFd;

    use tdcs::corpus::Format;

    use super::*;
    use crate::common::assert_error_contains;
    use crate::corpus::writers::{build_table, to_gzip, to_parquet, to_tar, to_xlsx};

    fn open_pipe(reader: &PipeReader, format: Option<Format>) -> Corpus {
        let input = Input::Path(format!("/dev/fd/{}", reader.as_raw_fd()).into());
        Corpus::open(&input, &ReadOptions { format, ..Default::default() }).unwrap()
    }

    /// Each row is written only after the previous one is delivered, and the pipe is never closed.
    #[test]
    fn delivers_rows_and_errors_without_more_input() {
        for (format, header, row) in
            [(Format::Jsonl, "", "{\"text\": \"a\"}\n"), (Format::Csv, "id,text\n", "1,a\n")]
        {
            let (reader, mut writer) = pipe().unwrap();
            write!(writer, "{header}{row}").unwrap();
            let mut next_rows = [row, row, "broken\n"].into_iter();
            let write_next_row = |count| {
                assert_eq!(count, 1);
                writer.write_all(next_rows.next().unwrap().as_bytes()).map_err(Error::from_io("pipe"))
            };
            let result = open_pipe(&reader, Some(format)).process_batches(
                || (),
                |(), batch| Ok(batch.len()),
                write_next_row,
            );
            assert_error_contains(result, &[&format!("line {}", 4 + header.lines().count())]);
        }
    }

    #[test]
    fn reads_non_streaming_formats_from_pipe() {
        let rows = build_table(&[&["id", "text"], &["a", "one"]]);
        for bytes in [
            to_xlsx(&[("Sheet1", &rows)]),
            to_parquet(&rows, parquet::basic::Compression::SNAPPY),
            to_gzip(to_tar(&[("a", "one")])),
        ] {
            let (reader, mut writer) = pipe().unwrap();
            writer.write_all(&bytes).unwrap();
            drop(writer);
            assert_eq!(get_ids(&open_pipe(&reader, None).collect_documents().unwrap()), ["a"]);
        }
    }
}
