//! Infers the columns of JSON records, and converts each record to a document.

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::object::{parse_string, parse_value, visit_object};
use super::splitter::replace_non_finite;
use crate::corpus::location::{RecordResult, SourceLocation};
use crate::corpus::records::{Chunk, Record};
use crate::corpus::table_sample::{SAMPLE_RECORD_COUNT, TableSample};
use crate::corpus::{cell::Cell, columns, document::Document, limits, options::ReadOptions, schema::Schema};
use crate::error::{ColumnRole, CorpusError, Result};

/// How many records are searched for a column that the first ones lack.
const MAX_SAMPLE_RECORD_COUNT: usize = 2000;

#[derive(Clone)]
pub struct JsonParser {
    pub schema: Schema,
    columns_by_key: HashMap<String, usize>,
    /// The columns that are known to occur beside the text, and so are not the text under another key.
    companion_columns: HashSet<usize>,
    /// Whether records are bare strings, not objects.
    has_string_records: bool,
}

impl JsonParser {
    /// Infers the columns from `known_columns` and the first records or, if those lack one, from more.
    pub fn from_chunk(
        name: &str,
        chunk: &Chunk,
        options: &ReadOptions,
        known_columns: &[String],
    ) -> Result<Self> {
        let from_records =
            |count| Self::from_records(name, chunk.decode_records().take(count), options, known_columns);
        from_records(SAMPLE_RECORD_COUNT)
            .or_else(|error| from_records(MAX_SAMPLE_RECORD_COUNT).or(Err(error)))
    }

    fn from_records<'a>(
        name: &str,
        records: impl Iterator<Item = Record<'a>>,
        options: &ReadOptions,
        known_columns: &[String],
    ) -> Result<Self> {
        let mut columns_by_key = HashMap::<String, usize>::default();
        let mut names = known_columns.to_vec();
        let mut rows = Vec::new();
        for Record { text, location } in records {
            if rows.is_empty() && text.as_ref().is_ok_and(|text| text.trim_start().starts_with('"')) {
                let schema = Schema::from_fixed_columns(name, &["text"], options)?;
                let companion_columns = HashSet::default();
                return Ok(Self { schema, columns_by_key, companion_columns, has_string_records: true });
            }
            let parse =
                |text: &str| parse_entries(text).or_else(|_| parse_entries(&replace_non_finite(text)));
            let entries = match text.and_then(|text| parse(&text)) {
                Ok(entries) => entries,
                Err(cause) if rows.is_empty() => return Err(location.locate_error(name, cause)),
                // The workers report it, in input order.
                Err(_) => break,
            };
            let mut row = Vec::new();
            let known_count = names.len();
            for KeyValue { key, value } in entries {
                let column = *columns_by_key.entry(key).or_insert_with_key(|key| {
                    find_column(&names[..known_count], key).unwrap_or_else(|| {
                        names.push(key.clone());
                        names.len() - 1
                    })
                });
                row.resize(row.len().max(column + 1), Value::Null);
                row[column] = value;
            }
            rows.push(row);
            if limits::check_column_count(names.len()).is_err() {
                break;
            }
        }
        let schema = Schema::new(name, TableSample::from_records(names, &rows, options), options)?;
        let mut companion_columns = HashSet::from_iter(0..known_columns.len());
        let body = schema.get_body_source();
        for row in rows.iter().filter(|row| row.get(body).is_some_and(|value| !value.is_null())) {
            companion_columns.extend((0..row.len()).filter(|&column| !row[column].is_null()));
        }
        Ok(Self { schema, columns_by_key, companion_columns, has_string_records: false })
    }

    pub fn parse_record(
        &mut self,
        record: &str,
        location: &SourceLocation,
    ) -> RecordResult<Option<Document>> {
        if record.chars().all(|character| character.is_whitespace() || character == '\x1a') {
            return Ok(None);
        }
        let cells = if self.has_string_records {
            vec![Cell::new(0, parse_string(record)?)]
        } else {
            self.parse_cells(record, true)
                .or_else(|_| self.parse_cells(&replace_non_finite(record), false))?
        };
        if !cells.iter().any(|cell| self.schema.is_body_source(cell.column)) {
            self.validate_omitted_text(record)?;
        }
        self.schema.build_document(cells, location).map(Some)
    }

    /// Spark omits the key of a null text. But prose under an unknown key is a text that would be lost.
    fn validate_omitted_text(&mut self, record: &str) -> RecordResult<()> {
        for KeyValue { key, value } in parse_entries(&replace_non_finite(record))? {
            let column = self.resolve_column(&key);
            let is_prose = |text: &str| {
                text.trim().contains(char::is_whitespace)
                    || columns::matches_role(&key, ColumnRole::Text, &ReadOptions::default())
            };
            let is_known = self.schema.has_role(column) || self.companion_columns.contains(&column);
            if !is_known && value.as_str().is_some_and(is_prose) {
                return Err(CorpusError::MissingText {
                    key: self.schema.columns[self.schema.get_body_source()].clone(),
                });
            }
        }
        Ok(())
    }

    /// The cells that the schema requires. Assuming that the text is a string saves a pass over it.
    fn parse_cells(&mut self, record: &str, assumes_string_text: bool) -> RecordResult<Vec<Cell>> {
        let mut cells: Vec<Cell> = Vec::with_capacity(ColumnRole::ALL.len());
        visit_object(record, |key, entry| {
            let column = self.resolve_column(key);
            let has_role = |role| self.schema.get_columns(role).contains(&column);
            if self.schema.has_role(column) && cells.iter().any(|cell| cell.column == column) {
                return Err(CorpusError::DuplicateKey { key: key.to_owned() });
            }
            if assumes_string_text && has_role(ColumnRole::Text) {
                cells.push(Cell::new(column, entry.read_string()?));
            } else if self.schema.is_value_required(column) {
                cells.push(Cell::new(column, entry.read_value(has_role(ColumnRole::Id))?));
            } else if self.schema.is_required(column) {
                cells.push(Cell::new(column, entry.read_text()?));
            } else {
                entry.read_raw()?;
            }
            Ok(())
        })?;
        Ok(cells)
    }

    fn resolve_column(&mut self, key: &str) -> usize {
        if let Some(&column) = self.columns_by_key.get(key) {
            return column;
        }
        let column = find_column(&self.schema.columns, key).unwrap_or_else(|| self.schema.add_column(key));
        self.columns_by_key.insert(key.to_owned(), column);
        column
    }
}

fn find_column(columns: &[String], key: &str) -> Option<usize> {
    columns.iter().position(|column| column.eq_ignore_ascii_case(key))
}

struct KeyValue {
    key: String,
    value: Value,
}

/// A value that is too large is null.
fn parse_entries(record: &str) -> RecordResult<Vec<KeyValue>> {
    let mut entries = Vec::new();
    visit_object(record, |key, entry| {
        let value = parse_value(entry.read_raw()?, false).unwrap_or_default();
        entries.push(KeyValue { key: key.to_owned(), value });
        Ok(())
    })?;
    Ok(entries)
}
