//! CSV that is safe to open in a spreadsheet.

use std::borrow::Cow;

/// Formula prefixes. Spreadsheets in East Asian locales accept the full-width signs too.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Prefixes `cell` with an apostrophe if a spreadsheet would evaluate it as a formula. Numbers such as `-1.5`
/// are unchanged. This does not add CSV quoting.
pub fn escape_formula(cell: &str) -> Cow<'_, str> {
    let is_formula = cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(FORMULA_SIGNS);
    if is_formula && !cell.parse().is_ok_and(f64::is_finite) {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}

/// Appends one row of CSV to a buffer.
pub(crate) struct CsvRow<'a> {
    buffer: &'a mut Vec<u8>,
    is_raw: bool,
}

impl<'a> CsvRow<'a> {
    pub fn new(buffer: &'a mut Vec<u8>) -> Self {
        Self { buffer, is_raw: false }
    }

    /// A raw row is for programs, and does not escape formulas.
    pub fn with_raw_values(self, is_raw: bool) -> Self {
        Self { is_raw, ..self }
    }

    /// Semicolons and tabs are quoted too: a spreadsheet may split at them, and parse the rest as a formula.
    pub fn push_text(&mut self, cell: &str) {
        let cell = if self.is_raw { cell.into() } else { escape_formula(cell) };
        if cell.contains([',', '"', '\n', '\r', ';', '\t']) {
            self.buffer.push(b'"');
            self.buffer.extend_from_slice(cell.replace('"', "\"\"").as_bytes());
            self.buffer.push(b'"');
        } else {
            self.buffer.extend_from_slice(cell.as_bytes());
        }
        self.buffer.push(b',');
    }

    /// Writes the shortest representation that round-trips.
    pub fn push_number(&mut self, number: f32) {
        serde_json::to_writer(&mut *self.buffer, &number).expect("writing to a Vec cannot fail");
        self.buffer.push(b',');
    }

    /// Ends a row that has at least one cell.
    pub fn finish(self) {
        self.buffer.pop();
        self.buffer.push(b'\n');
    }
}
