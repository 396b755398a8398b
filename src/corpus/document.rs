//! One document of a corpus.

use super::cell::{find_nested_value, strip_parent};
use super::{fields::Fields, location::SourceLocation, split::Split};

/// A text with its id, labels and split.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    /// As written in the input, or else a hash of the text.
    pub id: String,
    /// Whether the input has no id for it.
    pub is_id_derived: bool,
    /// The text, which may be empty.
    pub text: String,
    /// Distinct labels, in input order.
    pub labels: Vec<String>,
    /// Whether the labels are an empty list, which states that none applies, and not an empty cell.
    pub has_empty_label_list: bool,
    /// As written in the input, or else [`Split::from_text`].
    pub split: Split,
    /// Where in the input it starts.
    pub location: SourceLocation,
    /// All the input's columns in order, if [`keep_columns`](super::ReadOptions::keep_columns) is set.
    pub columns: Vec<Column>,
    /// The input's columns as a model stores them, unless [`ignore_labels`](super::ReadOptions::ignore_labels) is set.
    pub fields: Fields,
}

/// One column of a document's record.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// The header cell or JSON key.
    pub name: String,
    /// The record's value.
    pub value: serde_json::Value,
}

impl Document {
    /// A document with no labels, in the split that its text hashes to.
    pub fn new(id: impl Into<String>, text: impl Into<String>) -> Self {
        let text = text.into();
        Self {
            id: id.into(),
            is_id_derived: false,
            split: Split::from_text(&text),
            text,
            labels: Vec::new(),
            has_empty_label_list: false,
            location: SourceLocation::Memory,
            columns: Vec::new(),
            fields: Fields::default(),
        }
    }

    /// The value in the column `name`, or else in one whose name differs only in case, or else at the
    /// nested key whose path is `name`, as in `user.name`.
    pub fn find_value(&self, name: &str) -> Option<&serde_json::Value> {
        let exact = self.columns.iter().find(|column| column.name == name);
        let column =
            exact.or_else(|| self.columns.iter().find(|column| column.name.eq_ignore_ascii_case(name)));
        column.map(|column| &column.value).or_else(|| {
            let mut columns = self.columns.iter();
            columns.find_map(|column| find_nested_value(&column.value, strip_parent(name, &column.name)?))
        })
    }
}
