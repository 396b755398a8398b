//! The sizes above which input is rejected, so that a corrupt file cannot exhaust memory.

use super::location::RecordResult;
use crate::error::{CorpusError, Error, Result};

const MB: u64 = 1 << 20;

/// The maximum size of one document as stored: a line, a row or a file.
pub const MAX_DOCUMENT_BYTES: u64 = 128 * MB;
/// The maximum size of an id, a label cell, or a JSON array or object that is read as one value.
pub const MAX_VALUE_BYTES: u64 = 4 * MB;
/// The maximum number of columns in a row, or of keys in a record. A spreadsheet has the same limit.
pub const MAX_COLUMN_COUNT: usize = 16_384;
/// The maximum nesting depth of JSON arrays and objects.
pub const MAX_NESTING_DEPTH: usize = 100;
/// Compressed input may always decompress to this size.
pub const MAX_DECOMPRESSED_BYTES: u64 = 256 * MB;
/// The maximum compression ratio above [`MAX_DECOMPRESSED_BYTES`]. Text has 3 to 10.
pub const MAX_COMPRESSION_RATIO: u64 = 100;
/// The memory that a record needs beyond its text, and so its minimum decompressed size.
pub const RECORD_OVERHEAD_BYTES: usize = 256;
/// The maximum size of a workbook, Parquet file or archive that comes from a pipe and so must be buffered.
pub const MAX_BUFFERED_BYTES: u64 = 512 * MB;

pub(super) fn check_document_size(size: u64) -> RecordResult<()> {
    let max_bytes = MAX_DOCUMENT_BYTES;
    if size <= max_bytes { Ok(()) } else { Err(CorpusError::DocumentTooLarge { max_bytes }) }
}

pub(super) fn check_value_size(size: usize) -> RecordResult<()> {
    let max_bytes = MAX_VALUE_BYTES;
    if size as u64 <= max_bytes { Ok(()) } else { Err(CorpusError::ValueTooLarge { max_bytes }) }
}

pub(super) fn check_column_count(count: usize) -> RecordResult<()> {
    let max_count = MAX_COLUMN_COUNT;
    if count <= max_count { Ok(()) } else { Err(CorpusError::TooManyColumns { max_count }) }
}

pub(super) fn check_nesting_depth(depth: usize) -> RecordResult<()> {
    let max_depth = MAX_NESTING_DEPTH;
    if depth <= max_depth { Ok(()) } else { Err(CorpusError::NestingTooDeep { max_depth }) }
}

pub(super) fn check_decompressed_size(corpus_name: &str, size: u64, compressed_size: u64) -> Result<()> {
    let max_bytes = MAX_DECOMPRESSED_BYTES;
    let max_ratio = MAX_COMPRESSION_RATIO;
    if size <= max_bytes.max(compressed_size.saturating_mul(max_ratio)) {
        return Ok(());
    }
    Err(Error::located(corpus_name, CorpusError::DecompressedTooLarge { max_bytes, max_ratio }))
}
