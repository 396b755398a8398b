//! Splits one CSV or TSV row into cells.

use std::mem;

use csv_core::{ReadRecordResult, Reader, ReaderBuilder, Terminator};
use encoding_rs::UTF_8;

use super::dialect::{Dialect, QuoteEscape, UNUSED_BYTE};
use super::splitter::{detect_escapes, has_backslash_quote};
use crate::corpus::limits;

pub struct RowParser {
    dialect: Dialect,
    reader: Reader,
    backslash_reader: Reader,
    /// The row's cells, unquoted and concatenated.
    buffer: Vec<u8>,
    cell_ends: Vec<usize>,
}

impl RowParser {
    pub fn new(dialect: Dialect) -> Self {
        let mut builder = ReaderBuilder::new();
        // The splitter has already ended the row, so no byte may end it here.
        builder
            .delimiter(dialect.delimiter)
            .quoting(dialect.has_quotes)
            .terminator(Terminator::Any(UNUSED_BYTE - 1));
        let reader = builder.build();
        let backslash_reader = builder.escape(Some(b'\\')).build();
        Self { dialect, reader, backslash_reader, buffer: Vec::new(), cell_ends: Vec::new() }
    }

    /// Stops one cell after the column limit.
    pub fn parse_cells(&mut self, row: &str) -> Vec<String> {
        // DOS programs end a file with Ctrl-Z.
        let row = row.trim_end_matches(['\r', '\x1a']).as_bytes();
        let Self { dialect, reader, backslash_reader, buffer, cell_ends } = self;
        let escape = dialect
            .escape
            .or_else(|| has_backslash_quote(row).then(|| detect_escapes(*dialect, row).pop())?);
        let reader = if escape == Some(QuoteEscape::Backslash) { backslash_reader } else { reader };
        reader.reset();
        buffer.resize(row.len() + 1, 0);
        cell_ends.resize(row.len().min(limits::MAX_COLUMN_COUNT) + 1, 0);
        let (result, _, length, mut cell_count) = reader.read_record(row, buffer, cell_ends);
        if result == ReadRecordResult::InputEmpty {
            // Empty input signals the end of the last cell.
            cell_count += reader.read_record(&[], &mut buffer[length..], &mut cell_ends[cell_count..]).3;
        }
        let mut start = 0;
        let cells = cell_ends[..cell_count].iter().map(|&end| &buffer[mem::replace(&mut start, end)..end]);
        cells.map(|cell| UTF_8.decode_without_bom_handling(cell).0.into_owned()).collect()
    }
}

pub fn is_empty_row(cells: &[String]) -> bool {
    cells.iter().all(|cell| cell.trim().is_empty())
}
