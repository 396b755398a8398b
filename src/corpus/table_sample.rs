//! The column names and first rows from which a table's schema is inferred.

use foldhash::HashSet;
use serde_json::Value;

use super::cell::{find_nested_value, format_cell, strip_parent};
use super::{columns, options::ReadOptions};
use crate::error::{ColumnRole, truncate_text};

pub const PREVIEW_CELL_LENGTH: usize = 200;
/// How many records of a format with typed values are sampled.
pub const SAMPLE_RECORD_COUNT: usize = 100;
/// Keys beyond these limits are not listed, but they can be named.
const MAX_LISTED_DEPTH: usize = 4;
const MAX_LISTED_KEY_COUNT: usize = 1000;
/// How many times as many letters the text of a table without a header has as any other column.
const MIN_PROSE_RATIO: usize = 2;

#[derive(Default)]
pub struct TableSample {
    /// The top-level columns, then the paths of nested keys.
    pub columns: Vec<String>,
    pub nested_columns: Vec<NestedColumn>,
    /// A row may be shorter than `columns`.
    pub rows: Vec<Vec<String>>,
    pub is_headerless: bool,
}

/// A key inside the object of another column.
#[derive(Clone, Copy)]
pub struct NestedColumn {
    pub column: usize,
    pub parent: usize,
}

impl TableSample {
    pub fn from_columns(columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Adds a column for each nested key in `records`, and for each path in `options` that they have.
    pub fn from_records(columns: Vec<String>, records: &[Vec<Value>], options: &ReadOptions) -> Self {
        let configured = ColumnRole::ALL.map(|role| columns::get_configured_names(role, options));
        let mut seen = HashSet::from_iter(columns.iter().cloned());
        let mut sample = Self::from_columns(columns);
        let top_level_count = sample.columns.len();
        for (parent, value) in records.iter().flat_map(|record| record.iter().enumerate()) {
            let name = &sample.columns[parent];
            let is_present = |path: &&String| {
                strip_parent(path, name).and_then(|key| find_nested_value(value, key)).is_some()
            };
            let mut paths = Vec::new();
            if value.is_object() && sample.nested_columns.len() < MAX_LISTED_KEY_COUNT {
                list_leaf_paths(name.clone(), value, MAX_LISTED_DEPTH, &mut paths);
            }
            paths.extend(configured.into_iter().flatten().flatten().filter(is_present).cloned());
            for path in paths.into_iter().filter(|path| seen.insert(path.clone())) {
                sample.nested_columns.push(NestedColumn { column: sample.columns.len(), parent });
                sample.columns.push(path);
            }
        }
        let format_record = |record: &Vec<Value>| {
            let top_level = (0..top_level_count).map(|column| record.get(column));
            let nested = (sample.nested_columns.iter())
                .map(|nested| nested.find_value(&sample.columns, record.get(nested.parent)?));
            top_level.chain(nested).map(|value| value.map_or_default(format_preview_cell)).collect()
        };
        sample.rows = records.iter().take(SAMPLE_RECORD_COUNT).map(format_record).collect();
        sample
    }

    pub fn count_letters(&self, column: usize) -> usize {
        let cells = self.rows.iter().filter_map(|row| row.get(column));
        cells.flat_map(|cell| cell.chars()).filter(|character| character.is_alphabetic()).count()
    }

    /// The column that has far more letters than any other.
    pub fn find_prose_column(&self) -> Option<usize> {
        let counts = Vec::from_iter((0..self.columns.len()).map(|column| self.count_letters(column)));
        let longest = (0..counts.len()).max_by_key(|&column| counts[column])?;
        let is_shorter = |column| column == longest || MIN_PROSE_RATIO * counts[column] <= counts[longest];
        (0..counts.len()).all(is_shorter).then_some(longest)
    }
}

impl NestedColumn {
    pub fn find_value<'a>(&self, columns: &[String], parent_value: &'a Value) -> Option<&'a Value> {
        find_nested_value(parent_value, strip_parent(&columns[self.column], &columns[self.parent])?)
    }
}

pub fn format_preview_cell(value: &Value) -> String {
    truncate_text(&format_cell(value), PREVIEW_CELL_LENGTH)
}

fn list_leaf_paths(path: String, value: &Value, depth: usize, paths: &mut Vec<String>) {
    match value {
        _ if paths.len() >= MAX_LISTED_KEY_COUNT => {}
        Value::Object(fields) if depth > 0 => {
            fields
                .iter()
                .for_each(|(key, value)| list_leaf_paths(format!("{path}.{key}"), value, depth - 1, paths));
        }
        _ => paths.push(path),
    }
}
