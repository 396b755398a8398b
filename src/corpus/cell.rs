//! One cell of a record.

use std::borrow::Cow;

use serde_json::Value;

pub struct Cell {
    pub column: usize,
    pub value: Value,
}

impl Cell {
    pub fn new(column: usize, value: impl Into<Value>) -> Self {
        Self { column, value: value.into() }
    }
}

/// A cell as text. A list or an object gives its values, one a line.
pub fn format_cell(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        Value::Array(items) => items.iter().map(format_cell).collect::<Vec<_>>().join("\n").into(),
        Value::Object(fields) => fields.values().map(format_cell).collect::<Vec<_>>().join("\n").into(),
        // Data frames convert integers to floats as soon as one cell of the column is empty.
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string().into(),
        other => other.to_string().into(),
    }
}

/// The rest of the dotted `path`, if it starts with the key `parent`.
pub fn strip_parent<'a>(path: &'a str, parent: &str) -> Option<&'a str> {
    path.strip_prefix(parent)?.strip_prefix('.')
}

/// The value at `path`: object keys and array indices, separated by dots. A key may contain dots.
pub fn find_nested_value<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    let get_child = |key: &str| value.get(key).or_else(|| value.get(key.parse::<usize>().ok()?));
    get_child(path).or_else(|| {
        let mut separators = path.match_indices('.');
        separators.find_map(|(index, _)| find_nested_value(get_child(&path[..index])?, &path[index + 1..]))
    })
}

/// The cells of one row of a sheet or a Parquet file, with its one-based number.
#[derive(Default)]
pub struct NumberedRow {
    pub number: u64,
    pub cells: Vec<Cell>,
}

impl NumberedRow {
    pub fn count_bytes(&self) -> usize {
        self.cells.iter().map(|cell| format_cell(&cell.value).len()).sum()
    }
}
