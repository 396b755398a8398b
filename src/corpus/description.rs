//! What a reader detected in its input.

use serde::{Deserialize, Serialize};

use crate::error::ColumnRole;

/// The format of a corpus, its columns and their roles.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CorpusDescription {
    /// The name of the format, such as `CSV` or `RIS`. Empty for documents that were not read from a file.
    pub format: String,
    /// All columns, in input order. A nested key is named by its path, as in `user.name`.
    #[serde(skip)]
    pub columns: Vec<String>,
    /// Whether the first row of a table is a document, so that its columns are named by position.
    pub is_headerless: bool,
    /// The columns that form the text, in order. Empty if the format has no columns.
    pub text_columns: Vec<String>,
    /// The column of ids.
    pub id_column: Option<String>,
    /// The column of labels.
    pub label_column: Option<String>,
    /// The column of splits.
    pub split_column: Option<String>,
}

impl CorpusDescription {
    /// For a format that has no columns.
    pub(super) fn from_format(format: &str) -> Self {
        Self { format: format.to_owned(), ..Self::default() }
    }

    /// The columns that have `role`.
    pub fn get_columns(&self, role: ColumnRole) -> &[String] {
        match role {
            ColumnRole::Text => &self.text_columns,
            ColumnRole::Id => self.id_column.as_slice(),
            ColumnRole::Label => self.label_column.as_slice(),
            ColumnRole::Split => self.split_column.as_slice(),
        }
    }

    /// The first role of `column`, if it has any.
    pub fn find_role(&self, column: &str) -> Option<ColumnRole> {
        ColumnRole::ALL.into_iter().find(|&role| self.get_columns(role).iter().any(|name| name == column))
    }

    pub(super) fn clear_role(&mut self, role: ColumnRole) {
        match role {
            ColumnRole::Text => self.text_columns.clear(),
            ColumnRole::Id => self.id_column = None,
            ColumnRole::Label => self.label_column = None,
            ColumnRole::Split => self.split_column = None,
        }
    }
}
