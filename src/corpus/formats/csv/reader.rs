//! Reads CSV and TSV rows as documents.

use std::sync::Arc;

use super::row_parser::{RowParser, is_empty_row};
use super::{sniff::CsvHead, sniff::sniff_head, splitter::CsvSplitter};
use crate::corpus::location::{RecordResult, SourceLocation};
use crate::corpus::{cell::Cell, document::Document, header::HEADER_SEARCH_ROW_COUNT, limits};
use crate::corpus::{opened_input::OpenedInput, options::ReadOptions, records::RecordReader};
use crate::corpus::{schema::Schema, stream::Stream};
use crate::error::{CorpusError, Error, ParameterError, Result};

const MAX_HEADER_SEARCH_BYTES: usize = 1 << 20;

pub fn open_csv(mut stream: Stream, delimiters: &[u8], options: &ReadOptions) -> Result<OpenedInput> {
    let configured = options.delimiter.as_deref().map(parse_delimiter).transpose()?;
    let delimiters = if configured.is_some() { configured.as_slice() } else { delimiters };
    let Some(CsvHead { dialect, head }) = read_head(&mut stream, delimiters, options)? else {
        if stream.is_at_end && stream.buffer.trim_ascii().is_empty() {
            return Ok(OpenedInput::create_empty());
        }
        return Err(Error::located(stream.name, CorpusError::MissingHeader));
    };
    let schema = Schema::new(&stream.name, head.to_sample(), options)?;
    let description = schema.describe_corpus(if dialect.delimiter == b'\t' { "TSV" } else { "CSV" });
    let table = Arc::new(Table {
        schema,
        header_rows: head.get_header_rows().to_vec(),
        max_width: head.get_width(),
        is_ragged: options.ragged_column_count > 0,
    });
    let mut reader = RecordReader::new(stream, CsvSplitter::new(dialect));
    let mut parser = RowParser::new(dialect);
    let mut row_numbers = 1..;
    let is_header = |row: &str| {
        !is_empty_row(&parser.parse_cells(row)) && row_numbers.next() == Some(head.header_range.end)
    };
    let first_chunk = if head.header_range.is_empty() { None } else { reader.skip_records(is_header)? };
    let producer = reader.into_producer(first_chunk, move || {
        let table = Arc::clone(&table);
        let mut parser = RowParser::new(dialect);
        move |row: &str, location: &SourceLocation| table.parse_row(parser.parse_cells(row), location)
    });
    Ok(OpenedInput::new(description, producer))
}

fn parse_delimiter(text: &str) -> Result<u8, ParameterError> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err(ParameterError::new(
            "delimiter",
            format!("{text:?}"),
            "tab, or one ASCII character other than a quote",
        )),
    }
}

/// Reads until the header is certain, and no further, so as not to block on a slow pipe.
fn read_head(stream: &mut Stream, delimiters: &[u8], options: &ReadOptions) -> Result<Option<CsvHead>> {
    loop {
        let candidate = sniff_head(&stream.buffer, stream.is_at_end, delimiters, options);
        let is_certain = candidate.as_ref().is_some_and(|CsvHead { head, .. }| {
            (head.has_text_column && !head.get_data_rows().is_empty())
                || head.rows.len() == HEADER_SEARCH_ROW_COUNT
        });
        if is_certain || stream.is_at_end || stream.buffer.len() > MAX_HEADER_SEARCH_BYTES {
            return Ok(candidate);
        }
        stream.fill_buffer()?;
    }
}

struct Table {
    schema: Schema,
    header_rows: Vec<Vec<String>>,
    /// Includes the unnamed columns at the end.
    max_width: usize,
    is_ragged: bool,
}

impl Table {
    fn parse_row(&self, row: Vec<String>, location: &SourceLocation) -> RecordResult<Option<Document>> {
        limits::check_column_count(row.len())?;
        // The header repeats where exports were concatenated. A single cell could also be a document.
        if is_empty_row(&row) || (row.len() > 1 && self.header_rows.contains(&row)) {
            return Ok(None);
        }
        let width = self.schema.columns.len();
        if (row.len() < width && !self.is_ragged)
            || !is_empty_row(row.get(self.max_width.max(width)..).unwrap_or_default())
        {
            return Err(CorpusError::ColumnCountMismatch { expected: width, actual: row.len() });
        }
        let cells = row.into_iter().take(width).enumerate().map(|(column, text)| Cell::new(column, text));
        let cells = cells.filter(|cell| self.schema.is_required(cell.column)).collect();
        self.schema.build_document(cells, location).map(Some)
    }
}
