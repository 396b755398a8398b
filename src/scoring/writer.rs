//! Batches of formatted rows, and their ordered output.

use std::io::Write;
use std::ops::Range;

use foldhash::HashMap;

use super::document_scores::DocumentScores;
use super::formatter::RowFormatter;
use super::json::push_json;
use crate::corpus::Document;
use crate::{Error, Result};

/// Duplicates are numbered among this many distinct texts without ids, which bounds memory at 20 MB.
const MAX_TRACKED_ID_COUNT: usize = 900_000;

#[derive(Default)]
pub struct RowBatch {
    bytes: Vec<u8>,
    rows: Vec<RowMetadata>,
}

struct RowMetadata {
    /// Within the batch.
    byte_range: Range<usize>,
    ranking_key: f32,
    is_id_changed: bool,
    /// 0 for the row of a whole document.
    passage_number: usize,
    /// Within the row, if the id was derived from the text.
    derived_id_range: Option<Range<usize>>,
}

impl RowBatch {
    pub fn push_row(&mut self, formatter: &dyn RowFormatter, document: &Document, scores: &DocumentScores) {
        let start = self.bytes.len();
        formatter.write_row(&mut self.bytes, document, scores);
        let id_offset = formatter.get_id_offset();
        self.rows.push(RowMetadata {
            byte_range: start..self.bytes.len(),
            ranking_key: scores.find_max_key(),
            is_id_changed: formatter.is_id_changed(&document.id),
            passage_number: scores.passage.as_ref().map_or(0, |passage| passage.number),
            derived_id_range: document.is_id_derived.then_some(id_offset..id_offset + document.id.len()),
        });
    }
}

struct RetainedRow {
    bytes: Vec<u8>,
    metadata: RowMetadata,
}

/// Receives batches in input order, and writes them immediately or retains the top rows until the end.
pub struct RowWriter<W> {
    output: W,
    /// Starts with the header, so that an error in the first batch leaves no output.
    buffer: Vec<u8>,
    top_count: Option<usize>,
    retained: Vec<RetainedRow>,
    /// A ranking key that `top_count` earlier rows have reached.
    pub min_key: f32,
    /// How often each derived id has been written, by its hash.
    id_counts: HashMap<[u8; 8], u32>,
    changed_id_count: usize,
}

impl<W: Write> RowWriter<W> {
    pub fn new(output: W, header: Vec<u8>, top_count: Option<usize>) -> Self {
        let id_counts = HashMap::default();
        Self {
            output,
            buffer: header,
            top_count,
            retained: Vec::new(),
            min_key: f32::NEG_INFINITY,
            id_counts,
            changed_id_count: 0,
        }
    }

    pub fn write_batch(&mut self, RowBatch { bytes, rows }: RowBatch) -> Result<()> {
        let get_bytes = |metadata: &RowMetadata| &bytes[metadata.byte_range.clone()];
        let Some(top_count) = self.top_count else {
            rows.iter().for_each(|metadata| self.append_row(get_bytes(metadata), metadata));
            return self.flush();
        };
        let rows =
            rows.into_iter().map(|metadata| RetainedRow { bytes: get_bytes(&metadata).into(), metadata });
        self.retained.extend(rows);
        if self.retained.len() / 2 > top_count {
            self.truncate_to_top();
            self.min_key = self.retained.last().map_or(f32::INFINITY, |row| row.metadata.ranking_key);
        }
        Ok(())
    }

    /// Returns the number of written ids that the format changed.
    pub fn finish(mut self) -> Result<usize> {
        self.truncate_to_top();
        std::mem::take(&mut self.retained)
            .into_iter()
            .for_each(|row| self.append_row(&row.bytes, &row.metadata));
        self.flush().map(|()| self.changed_id_count)
    }

    /// The sort is stable, so the earlier row wins a tie.
    fn truncate_to_top(&mut self) {
        self.retained.sort_by(|a, b| b.metadata.ranking_key.total_cmp(&a.metadata.ranking_key));
        self.retained.truncate(self.top_count.unwrap_or(0));
    }

    /// A duplicate text without an id gets the suffix `-2`, `-3`, …, as in a model. Duplicates have equal
    /// scores, so counting only the written rows gives the same suffixes as counting all.
    fn append_row(&mut self, row: &[u8], metadata: &RowMetadata) {
        self.changed_id_count += usize::from(metadata.is_id_changed);
        let Some(id_range) = &metadata.derived_id_range else { return self.buffer.extend_from_slice(row) };
        let hash =
            xxhash_rust::xxh3::xxh3_64_with_seed(&row[id_range.clone()], metadata.passage_number as u64)
                .to_le_bytes();
        self.buffer.extend_from_slice(&row[..id_range.end]);
        if let Some(count) = self.id_counts.get_mut(&hash) {
            *count = count.saturating_add(1);
            self.buffer.push(b'-');
            push_json(&mut self.buffer, count);
        } else if self.id_counts.len() < MAX_TRACKED_ID_COUNT {
            self.id_counts.insert(hash, 1);
        }
        self.buffer.extend_from_slice(&row[id_range.end..]);
    }

    fn flush(&mut self) -> Result<()> {
        let result = self.output.write_all(&self.buffer).and_then(|()| self.output.flush());
        self.buffer.clear();
        result.map_err(Error::from_io("the output"))
    }
}
