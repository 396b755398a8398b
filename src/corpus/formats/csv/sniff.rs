//! Detects the dialect and the header of a table.

use super::dialect::{Dialect, QuoteEscape, UNUSED_BYTE};
use super::row_parser::{RowParser, is_empty_row};
use super::splitter::{CsvSplitter, detect_escapes, has_backslash_quote};
use crate::corpus::header::{HEADER_SEARCH_ROW_COUNT, TableHead, count_filled_cells};
use crate::corpus::{columns, encoding::EncodingEvidence, options::ReadOptions, records::RecordSplitter};

/// In descending order of probability.
pub const DELIMITERS: &[u8] = b",;\t|";
/// Includes empty rows.
const MAX_SCANNED_ROW_COUNT: usize = 100 * HEADER_SEARCH_ROW_COUNT;
/// Prose has commas, and sometimes "text" between two of them, but not the same number on each line.
const REGULAR_DATA_ROW_COUNT: usize = 2;

pub struct CsvHead {
    pub dialect: Dialect,
    pub head: TableHead,
}

/// Whether a text that starts with `bytes` is a table, with a text column among others.
pub fn is_table(bytes: &[u8], options: &ReadOptions) -> bool {
    let Some(CsvHead { head, .. }) = sniff_head(bytes, true, DELIMITERS, options) else { return false };
    let mut rows = head.get_data_rows().iter().take(REGULAR_DATA_ROW_COUNT);
    head.has_text_column && head.get_width() > 1 && rows.all(|row| row.len() == head.get_width())
}

/// Whether a text that starts with `bytes` has the same number of tabs on each line, whatever its column names.
pub fn is_tab_delimited(bytes: &[u8], options: &ReadOptions) -> bool {
    let Some(CsvHead { head, .. }) = sniff_head(bytes, true, b"\t", options) else { return false };
    // The last row may be truncated by the end of the buffer.
    let rows = head.get_data_rows();
    let rows = if rows.len() > REGULAR_DATA_ROW_COUNT { &rows[..rows.len() - 1] } else { rows };
    count_filled_cells(&head.rows[head.header_range.start]) > 1
        && !rows.is_empty()
        && rows.iter().all(|row| head.is_regular_row(row))
}

/// Reads the first rows with each delimiter, and keeps the one that gives the best header.
pub fn sniff_head(bytes: &[u8], is_eof: bool, delimiters: &[u8], options: &ReadOptions) -> Option<CsvHead> {
    let line_break = detect_row_break(bytes);
    let candidates = delimiters.iter().rev().filter_map(|&delimiter| {
        let mut dialect = Dialect { delimiter, line_break, has_quotes: !options.no_quotes, escape: None };
        dialect.escape = sniff_escape(dialect, bytes, is_eof);
        let mut rows = read_rows(dialect, bytes, is_eof);
        // Web of Science quotes nothing, although a title may start with a quote. A spreadsheet adds quotes.
        let unquoted = Dialect { has_quotes: false, ..dialect };
        if delimiter == b'\t'
            && columns::is_web_of_science(rows.first()?)
            && !bytes.starts_with(b"\"")
            && count_defects(unquoted, bytes, is_eof) <= count_defects(dialect, bytes, is_eof)
        {
            dialect = unquoted;
            rows = read_rows(dialect, bytes, is_eof);
        }
        Some(CsvHead { dialect, head: TableHead::from_rows(rows, options)? })
    });
    let mut best = candidates.max_by_key(|CsvHead { head, .. }| {
        let regular_row_count = head.rows.iter().filter(|row| head.is_regular_row(row)).count();
        // Without a header, only the rows can show that a comma is not part of the prose.
        let is_delimited =
            head.get_width() > 1 && (!options.no_header || regular_row_count == head.rows.len());
        (head.has_text_column, is_delimited, regular_row_count, head.get_width())
    })?;
    // With one column the delimiter cannot be detected, and the writer quoted only its own.
    if best.head.get_width() == 1 {
        best.dialect.delimiter = UNUSED_BYTE;
    }
    Some(best)
}

/// The escape that the rows agree on or, if none shows one, a backslash if only that makes the rows regular.
fn sniff_escape(dialect: Dialect, head: &[u8], is_eof: bool) -> Option<QuoteEscape> {
    if !has_backslash_quote(head) {
        return None;
    }
    let escapes = detect_escapes(dialect, head);
    if let Some(&first) = escapes.first() {
        return escapes.iter().all(|&escape| escape == first).then_some(first);
    }
    let escape = Some(QuoteEscape::Backslash);
    escape.filter(|_| {
        count_defects(Dialect { escape, ..dialect }, head, is_eof) < count_defects(dialect, head, is_eof)
    })
}

/// The number of changes in width from row to row, or the maximum if a quote is misplaced.
fn count_defects(dialect: Dialect, mut bytes: &[u8], is_eof: bool) -> usize {
    let mut splitter = CsvSplitter::new(dialect);
    let mut parser = RowParser::new(dialect);
    let mut widths = Vec::new();
    loop {
        match splitter.find_end(bytes) {
            Ok(Some(end)) => {
                widths.push(parser.parse_cells(&String::from_utf8_lossy(&bytes[..end])).len());
                bytes = &bytes[end + 1..];
            }
            Ok(None) if !is_eof || splitter.validate_end_of_input().is_ok() => break,
            _ => return usize::MAX,
        }
    }
    widths.array_windows().filter(|[previous, next]| previous != next).count()
}

/// Only the first line break counts, since cells may contain the other kind.
fn detect_row_break(bytes: &[u8]) -> u8 {
    let rest = &bytes[memchr::memchr2(b'\r', b'\n', bytes).unwrap_or(bytes.len())..];
    if matches!(rest.iter().find(|&&byte| byte != b'\r'), None | Some(b'\n')) { b'\n' } else { b'\r' }
}

/// The first non-empty rows. An unterminated last line counts only if `is_eof`.
fn read_rows(dialect: Dialect, head: &[u8], is_eof: bool) -> Vec<Vec<String>> {
    let mut bytes = head;
    let mut splitter = CsvSplitter::new(dialect);
    let mut parser = RowParser::new(dialect);
    let mut records = Vec::new();
    while records.len() < MAX_SCANNED_ROW_COUNT {
        let Ok(Some(end)) = splitter.find_end(bytes) else {
            records.extend(is_eof.then_some(bytes));
            break;
        };
        records.push(&bytes[..end]);
        bytes = &bytes[end + 1..];
    }
    let scanned = if is_eof { head } else { &head[..head.len() - bytes.len()] };
    let decoder = EncodingEvidence::default().add_records(scanned, records.iter().copied());
    let texts = records.iter().map_while(|record| decoder.decode_record(record).ok());
    let rows = texts.map(|text| parser.parse_cells(&text)).filter(|cells| !is_empty_row(cells));
    rows.take(HEADER_SEARCH_ROW_COUNT).collect()
}
