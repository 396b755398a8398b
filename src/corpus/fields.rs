//! The columns of one record as text, which a model stores as metadata.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::cell::format_cell;

/// What a column is to its document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FieldRole {
    /// Only metadata.
    Other,
    /// The id. The field's value is empty, since the document has it.
    Id,
    /// The labels.
    Label,
    /// The split.
    Split,
    /// A text column that precedes another, such as a title.
    TextPrefix,
    /// The last or only text column. The field's value is empty, since the document has it.
    Text,
}

/// One column of a record.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Field<'a> {
    pub name: &'a str,
    pub role: FieldRole,
    pub value: &'a str,
}

/// A record's fields, in one allocation for any number of columns.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fields {
    text: String,
    spans: Vec<FieldSpan>,
}

/// A name starts where the previous value ends.
#[derive(Clone, Debug, PartialEq)]
struct FieldSpan {
    name_end: usize,
    value_end: usize,
    role: FieldRole,
}

impl Fields {
    /// The expected length of a name and its value.
    const TYPICAL_FIELD_BYTES: usize = 24;

    pub(super) fn with_capacity(field_count: usize) -> Self {
        let text = String::with_capacity(field_count * Self::TYPICAL_FIELD_BYTES);
        Self { text, spans: Vec::with_capacity(field_count) }
    }

    /// Appends a metadata column.
    pub fn push_field(&mut self, name: &str, value: &str) {
        self.push_with_role(Field { name, role: FieldRole::Other, value });
    }

    pub(crate) fn push_with_role(&mut self, Field { name, role, value }: Field) {
        self.text.push_str(name);
        let name_end = self.text.len();
        if !matches!(role, FieldRole::Id | FieldRole::Text) {
            self.text.push_str(value);
        }
        self.spans.push(FieldSpan { name_end, value_end: self.text.len(), role });
    }

    /// A list of labels or paragraphs is joined. Any other list or object stays JSON.
    pub(super) fn push_cell(&mut self, name: &str, role: FieldRole, value: &Value) {
        let value = match value {
            Value::Array(labels) if role == FieldRole::Label => {
                &Vec::from_iter(labels.iter().map(format_cell)).join("; ")
            }
            Value::Array(_) | Value::Object(_) if role == FieldRole::Other => &value.to_string(),
            _ => &*format_cell(value),
        };
        self.push_with_role(Field { name, role, value });
    }

    /// The fields in the record's order.
    pub fn iter(&self) -> impl Iterator<Item = Field<'_>> {
        let starts = [0].into_iter().chain(self.spans.iter().map(|span| span.value_end));
        self.spans.iter().zip(starts).map(|(span, start)| Field {
            name: &self.text[start..span.name_end],
            role: span.role,
            value: &self.text[span.name_end..span.value_end],
        })
    }
}
