//! Errors of importing marks.

/// A column or a table does not hold usable marks.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum MarkImportError {
    #[error("{value:?} is not a mark; write yes or no, or leave the cell empty")]
    InvalidTableValue { value: String },
    #[error("{value:?} is not yes or no; name the value that means relevant, as in {column}={value}")]
    InvalidColumnValue { column: String, value: String },
    #[error("no document has the value {value:?}; check its spelling")]
    UnknownValue { value: String },
    #[error("there is no column of ids among {columns:?}; name it id")]
    MissingIdColumn { columns: Vec<String> },
    #[error("there is no column of marks among {columns:?}; name it relevant, and fill it with yes and no")]
    MissingMarkColumn { columns: Vec<String> },
    #[error("id {id:?} is marked both relevant and not relevant; keep one of its rows")]
    ConflictingMarks { id: String },
    #[error("no id names a document, whose ids look like {example:?}; use the corpus's ids")]
    UnknownIds { example: String },
    #[error("there is no mark; write yes or no for some documents")]
    NoMarks,
}
