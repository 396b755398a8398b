//! Options for reading a corpus.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::ColumnRole;

/// The format of a file. Any of these may be gzipped; directories need no format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
pub enum Format {
    /// One JSON object a line
    #[value(alias = "ndjson")]
    Jsonl,
    /// A JSON array of objects or of strings
    Json,
    /// A table with a header, separated by commas, semicolons, tabs or bars
    Csv,
    /// A table with a header, separated by tabs
    Tsv,
    /// An Excel workbook
    Xlsx,
    /// An Apache Parquet file
    Parquet,
    /// A tagged bibliography: RIS, MEDLINE, Web of Science, RefWorks or EndNote
    #[value(aliases = ["medline", "nbib", "tagged"])]
    Ris,
    /// Plain text, one document a line
    #[value(aliases = ["text", "txt"])]
    Lines,
    /// A tar archive of text, Markdown and HTML files
    Tar,
    /// A zip file of the same
    Zip,
}

impl Format {
    pub(super) fn from_extension(file_name: &str) -> Option<Self> {
        match Path::new(file_name.to_lowercase().trim_end_matches(".gz")).extension()?.to_str()? {
            "jsonl" | "ndjson" => Some(Self::Jsonl),
            "json" => Some(Self::Json),
            "csv" => Some(Self::Csv),
            "tsv" | "tab" => Some(Self::Tsv),
            "xlsx" | "xlsm" => Some(Self::Xlsx),
            "parquet" | "pq" => Some(Self::Parquet),
            "ris" | "nbib" | "medline" | "ciw" | "enw" => Some(Self::Ris),
            "txt" | "text" => Some(Self::Lines),
            "tar" | "tgz" => Some(Self::Tar),
            "zip" => Some(Self::Zip),
            _ => None,
        }
    }
}

/// How to read a corpus. The default detects everything from the input.
///
/// An empty name for `id`, `label` or `split` means that no column has that role.
#[derive(Default, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReadOptions {
    /// The format, if it cannot be detected from the name and the first bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<Format>,
    /// The columns that are joined, in this order, to form the text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub text: Vec<String>,
    /// The column of ids.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The column of labels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The column that contains train, dev or test.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub split: Option<String>,
    /// The separator of several labels in one cell; empty if a cell is always one label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label_separator: Option<String>,
    /// The character encoding, by its WHATWG label, such as `windows-1251`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    /// The sheet of a workbook, or the key of one of several arrays in a JSON object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// Whether `"` is an ordinary character in CSV and TSV.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub no_quotes: bool,
    /// The delimiter of a CSV file: one ASCII character, or `tab`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delimiter: Option<String>,
    /// Whether the first row of a table is a document. The columns are then `column 1`, `column 2`, ….
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub no_header: bool,
    /// Whether to fill [`Document::columns`](super::Document::columns).
    #[serde(skip)]
    pub keep_columns: bool,
    /// Whether to skip parsing and validating labels and splits, which scoring does not need.
    /// Every document is then an unlabeled training document.
    #[serde(skip)]
    pub ignore_labels: bool,
    /// If positive, rows of a CSV file or a sheet may have any number of cells up to this, whatever the header has.
    #[serde(skip)]
    pub ragged_column_count: usize,
}

impl ReadOptions {
    /// For a table that is not a corpus: each row's text is its cell in `column`, and all its columns are kept.
    pub(crate) fn from_key_column(column: &str) -> Self {
        let text = vec![column.to_owned()];
        Self { text, id: Some(String::new()), keep_columns: true, ignore_labels: true, ..Self::default() }
    }

    /// Assigns `role` to `column` alone, which resolves a [`ColumnChoice`](crate::error::ColumnChoice).
    pub fn set_column(&mut self, role: ColumnRole, column: &str) {
        match role {
            ColumnRole::Text => self.text = vec![column.to_owned()],
            ColumnRole::Id => self.id = Some(column.to_owned()),
            ColumnRole::Label => self.label = Some(column.to_owned()),
            ColumnRole::Split => self.split = Some(column.to_owned()),
        }
    }
}
