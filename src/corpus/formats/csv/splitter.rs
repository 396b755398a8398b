//! Finds the ends of CSV and TSV rows, without parsing them.

use std::mem;

use memchr::{memchr, memchr2, memmem};

use super::dialect::{Dialect, QuoteEscape};
use crate::corpus::{location::RecordResult, records::RecordSplitter};
use crate::error::CorpusError;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unquoted,
    Quoted,
    /// After a quote that either closes the cell or is the first of a pair.
    AfterQuote,
    /// After `\"`, in a row whose escape is not known yet.
    AfterBackslashQuote,
}

/// Finds the line breaks outside quotes. Unlike the csv crate, it rejects an unclosed quote
/// that would consume the rows after it.
pub struct CsvSplitter {
    dialect: Dialect,
    state: State,
    is_at_cell_start: bool,
    is_multiline_cell: bool,
    /// Whether the quoted content so far ends in an odd number of backslashes.
    is_after_backslash: bool,
    /// That of the current row.
    escape: Option<QuoteEscape>,
    previous_escape: Option<QuoteEscape>,
}

impl CsvSplitter {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            state: State::Unquoted,
            is_at_cell_start: true,
            is_multiline_cell: false,
            is_after_backslash: false,
            escape: dialect.escape,
            previous_escape: None,
        }
    }
}

pub fn has_backslash_quote(bytes: &[u8]) -> bool {
    memchr(b'\\', bytes).is_some() && memmem::find(bytes, b"\\\"").is_some()
}

/// The escape of each row of `bytes` that shows one.
pub fn detect_escapes(dialect: Dialect, mut bytes: &[u8]) -> Vec<QuoteEscape> {
    let mut escapes = Vec::new();
    let mut splitter = CsvSplitter::new(dialect);
    while let Ok(Some(end)) = splitter.find_end(bytes) {
        escapes.extend(splitter.previous_escape);
        bytes = &bytes[end + 1..];
    }
    escapes.extend(splitter.escape);
    escapes
}

impl RecordSplitter for CsvSplitter {
    fn get_line_break(&self) -> u8 {
        self.dialect.line_break
    }

    fn find_end(&mut self, bytes: &[u8]) -> RecordResult<Option<usize>> {
        let Dialect { delimiter, line_break, has_quotes, .. } = self.dialect;
        if !has_quotes {
            return Ok(memchr(line_break, bytes));
        }
        let mut index = 0;
        while let rest @ &[byte, ..] = &bytes[index..] {
            let is_terminator = byte == delimiter || b"\r\n\x1a".contains(&byte);
            match self.state {
                State::Unquoted => {
                    let offset = memchr2(b'"', line_break, rest);
                    if let Some(&previous) = rest[..offset.unwrap_or(rest.len())].last() {
                        self.is_at_cell_start = previous == delimiter;
                    }
                    let Some(offset) = offset else { break };
                    if rest[offset] == line_break {
                        self.is_at_cell_start = true;
                        self.previous_escape = mem::replace(&mut self.escape, self.dialect.escape);
                        return Ok(Some(index + offset));
                    }
                    if mem::take(&mut self.is_at_cell_start) {
                        self.state = State::Quoted;
                        self.is_multiline_cell = false;
                    }
                    index += offset + 1;
                }
                State::Quoted => {
                    let offset = memchr(b'"', rest);
                    let content = &rest[..offset.unwrap_or(rest.len())];
                    self.is_multiline_cell = self.is_multiline_cell || memchr(line_break, content).is_some();
                    let count = content.iter().rev().take_while(|&&byte| byte == b'\\').count();
                    self.is_after_backslash =
                        (count == content.len() && self.is_after_backslash) != (count % 2 == 1);
                    let Some(offset) = offset else { break };
                    self.state = match (mem::take(&mut self.is_after_backslash), self.escape) {
                        (true, Some(QuoteEscape::Backslash)) => State::Quoted,
                        (true, None) => State::AfterBackslashQuote,
                        _ => State::AfterQuote,
                    };
                    index += offset + 1;
                }
                State::AfterBackslashQuote if byte == b'"' => {
                    self.state = State::Quoted;
                    index += 1;
                }
                State::AfterBackslashQuote if is_terminator => self.state = State::AfterQuote,
                // RFC 4180 allows no other byte here.
                State::AfterBackslashQuote => {
                    self.escape = Some(QuoteEscape::Backslash);
                    self.state = State::Quoted;
                }
                State::AfterQuote if byte == b'"' => {
                    self.escape.get_or_insert(QuoteEscape::Doubled);
                    self.state = State::Quoted;
                    index += 1;
                }
                _ if self.is_multiline_cell && !is_terminator => {
                    return Err(CorpusError::QuoteSpansRows);
                }
                State::AfterQuote => self.state = State::Unquoted,
            }
        }
        Ok(None)
    }

    fn validate_end_of_input(&self) -> RecordResult<()> {
        if self.state == State::Quoted { Err(CorpusError::UnclosedQuote) } else { Ok(()) }
    }
}
