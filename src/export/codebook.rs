//! A codebook's names, keywords and rules, as a table that can be edited and read again.

use std::path::Path;

use rust_xlsxwriter::{Format, Workbook, XlsxError};
use serde_json::{Map, Value};

use super::csv::CsvRow;
use crate::Result;
use crate::codebook::TableColumn;
use crate::error::CodebookError;
use crate::storage::write_atomically;
use crate::topic::Definition;

/// In characters.
const NAME_COLUMN_WIDTH: u32 = 30;
const KEYWORD_COLUMN_WIDTH: u32 = 80;

/// The format of a codebook table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableFormat {
    /// Comma-separated UTF-8.
    Csv,
    /// An Excel workbook.
    Xlsx,
    /// JSON Lines with the keys `label` and `keywords`.
    Trials,
}

impl TableFormat {
    /// The format that the extension of `path` implies.
    pub fn from_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "csv" => Some(Self::Csv),
            "xlsx" => Some(Self::Xlsx),
            "jsonl" | "ndjson" => Some(Self::Trials),
            _ => None,
        }
    }
}

/// A row for each of `definitions`. A column of rules is present only if some topic has such a rule.
pub fn format_codebook_table(definitions: &[Definition], format: TableFormat) -> Result<Vec<u8>> {
    let is_used = |column: &TableColumn| {
        *column == TableColumn::Keywords
            || definitions.iter().any(|topic| !column.list_entries(topic).is_empty())
    };
    let columns = Vec::from_iter(TableColumn::ALL.into_iter().filter(is_used));
    let header = Vec::from_iter(columns.iter().map(|column| column.get_headers()[0].to_owned()));
    let format_row =
        |definition| columns.iter().map(|column| column.list_entries(definition).join(", ")).collect();
    let rows = std::iter::once(header).chain(definitions.iter().map(format_row));
    match format {
        TableFormat::Csv => Ok(format_csv(rows)),
        TableFormat::Xlsx => {
            Ok(format_workbook(rows)
                .map_err(|error| CodebookError::Workbook { reason: error.to_string() })?)
        }
        TableFormat::Trials => {
            Ok(definitions.iter().flat_map(|topic| format_trial(topic, &columns).into_bytes()).collect())
        }
    }
}

/// Writes the table atomically, and replaces any file at `path`. CSV starts with a byte order mark, for Excel.
pub fn save_codebook_table(definitions: &[Definition], format: TableFormat, path: &Path) -> Result<()> {
    let prefix = if format == TableFormat::Csv { "\u{FEFF}" } else { "" };
    write_atomically(path, &[prefix.as_bytes(), &format_codebook_table(definitions, format)?].concat())
}

fn format_csv(rows: impl Iterator<Item = Vec<String>>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for cells in rows {
        let mut row = CsvRow::new(&mut bytes);
        cells.iter().for_each(|cell| row.push_text(cell));
        row.finish();
    }
    bytes
}

fn format_workbook(rows: impl Iterator<Item = Vec<String>>) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Codebook")?.set_freeze_panes(1, 0)?;
    // With the text format, a keyword typed as `-bike` or `=AIDS` does not become a formula.
    let text_format = Format::new().set_num_format("@");
    sheet.set_column_range_format(0, TableColumn::ALL.len() as u16 - 1, &text_format)?;
    sheet.set_row_format(0, &text_format.set_bold())?;
    sheet.set_column_width(0, NAME_COLUMN_WIDTH)?.set_column_width(1, KEYWORD_COLUMN_WIDTH)?;
    sheet.write_row_matrix(0, 0, rows)?;
    workbook.save_to_buffer()
}

fn format_trial(definition: &Definition, columns: &[TableColumn]) -> String {
    let format_field = |&column: &TableColumn| match column {
        TableColumn::Name => ("label".to_owned(), Value::from(definition.name.as_str())),
        _ => (column.get_headers()[0].to_owned(), Value::from(column.list_entries(definition))),
    };
    format!("{}\n", Value::Object(Map::from_iter(columns.iter().map(format_field))))
}
