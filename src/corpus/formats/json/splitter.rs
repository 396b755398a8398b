//! Finds the ends of JSON records that are not one to a line, without parsing them.

use crate::corpus::{limits, location::RecordResult, records::RecordSplitter};
use crate::error::CorpusError;

/// Whether a text that starts with `head` contains JSON objects.
pub fn is_json(head: &[u8]) -> bool {
    let prefix: Vec<u8> = head.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(3).collect();
    prefix.starts_with(b"{\"") || prefix == b"[{\""
}

/// Splits one array into its items, or a sequence of indented objects into objects.
#[derive(Default)]
pub struct JsonSplitter {
    is_array: bool,
    is_array_closed: bool,
    depth: usize,
    is_in_string: bool,
    is_escaped: bool,
}

impl JsonSplitter {
    pub fn new(is_array: bool) -> Self {
        Self { is_array, ..Self::default() }
    }

    /// Skips string content from `index`, and returns the index after it.
    fn skip_string(&mut self, bytes: &[u8], index: usize) -> usize {
        if std::mem::take(&mut self.is_escaped) {
            return index + 1;
        }
        let Some(offset) = memchr::memchr2(b'"', b'\\', &bytes[index..]) else { return bytes.len() };
        self.is_escaped = bytes[index + offset] == b'\\';
        self.is_in_string = self.is_escaped;
        index + offset + 1
    }

    /// Consumes a byte outside strings, and returns whether it ends a record.
    fn consume_byte(&mut self, byte: u8) -> RecordResult<bool> {
        if self.is_array_closed && !byte.is_ascii_whitespace() {
            return Err(CorpusError::TrailingJson);
        }
        let previous_depth = self.depth;
        match byte {
            b'"' => self.is_in_string = true,
            b'[' | b'{' => self.depth += 1,
            b']' | b'}' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        limits::check_nesting_depth(self.depth)?;
        if !self.is_array {
            return Ok(self.depth == 0 && byte == b'\n');
        }
        self.is_array_closed |= previous_depth == 1 && self.depth == 0;
        Ok(matches!((previous_depth, byte), (0, b'[') | (1, b',' | b']')))
    }
}

/// `json` with null for the `NaN` and `Infinity` that Python writes although JSON has neither.
pub fn replace_non_finite(json: &str) -> String {
    let mut sanitized_json = String::with_capacity(json.len());
    let mut start = 0;
    while start < json.len() {
        let string_start = json[start..].find('"').map_or(json.len(), |offset| start + offset + 1);
        let unquoted = json[start..string_start].replace("-Infinity", "null");
        sanitized_json += &unquoted.replace("Infinity", "null").replace("NaN", "null");
        let mut splitter = JsonSplitter { is_in_string: true, ..JsonSplitter::default() };
        start = string_start;
        while splitter.is_in_string && start < json.len() {
            start = splitter.skip_string(json.as_bytes(), start);
        }
        sanitized_json += &json[string_start..start];
    }
    sanitized_json
}

impl RecordSplitter for JsonSplitter {
    fn find_end(&mut self, bytes: &[u8]) -> RecordResult<Option<usize>> {
        let mut index = 0;
        while index < bytes.len() {
            if self.is_in_string {
                index = self.skip_string(bytes, index);
            } else if self.consume_byte(bytes[index])? {
                return Ok(Some(index));
            } else {
                index += 1;
            }
        }
        Ok(None)
    }

    fn validate_end_of_input(&self) -> RecordResult<()> {
        if self.depth == 0 { Ok(()) } else { Err(CorpusError::TruncatedJson) }
    }
}
