//! Positions in the input.

use std::fmt;
use std::sync::Arc;

use crate::error::{CorpusError, Error};

/// The result of code that reads one record without knowing its location.
pub type RecordResult<T> = Result<T, CorpusError>;

/// The position of a record in the input. All numbers are one-based.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum SourceLocation {
    /// A line of a text file.
    Line(u64),
    /// A row of a sheet or a Parquet file.
    Row(u64),
    /// An item of a JSON array and its first line. The line alone is ambiguous: the array may be on one.
    Item { number: u64, line: u64 },
    /// A file in a directory or an archive.
    File(Arc<str>),
    /// One of a directory's tables, and a location in it.
    Shard { name: Arc<str>, location: Box<SourceLocation> },
    /// The document was created by a program, not read.
    Memory,
}

impl SourceLocation {
    pub(super) fn locate_error(&self, corpus_name: &str, cause: CorpusError) -> Error {
        Error::located(format_args!("{corpus_name}, {self}"), cause)
    }
}

impl fmt::Display for SourceLocation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(formatter, "line {line}"),
            Self::Row(row) => write!(formatter, "row {row}"),
            Self::Item { number, line } => write!(formatter, "item {number} (line {line})"),
            Self::File(name) => formatter.write_str(name),
            Self::Shard { name, location } => write!(formatter, "{name}, {location}"),
            Self::Memory => formatter.write_str("a document in memory"),
        }
    }
}
