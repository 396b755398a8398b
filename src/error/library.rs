//! The error type that every fallible function of the library returns.

use std::fmt::Display;
use std::io;
use std::path::Path;

use super::codebook::CodebookError;
use super::corpus::{CorpusError, FetchError};
use super::embeddings::EmbeddingError;
use super::evaluation::EvaluationError;
use super::marks::MarkImportError;
use super::metadata::MetadataError;
use super::model::ModelError;
use super::operation::OperationError;
use super::parameter::ParameterError;
use super::session::SessionError;
use super::storage::StorageError;
use super::topic::TopicError;
use super::workbench::WorkbenchError;

/// The result of a fallible function of this library.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation failed. Match on [`get_cause`](Self::get_cause), which skips the locations.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each wrapped type documents its variant")]
pub enum Error {
    #[error(transparent)]
    Parameter(#[from] ParameterError),
    #[error(transparent)]
    Storage(#[from] StorageError),
    #[error(transparent)]
    Corpus(#[from] CorpusError),
    #[error(transparent)]
    Fetch(#[from] FetchError),
    #[error(transparent)]
    Embedding(#[from] EmbeddingError),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Metadata(#[from] MetadataError),
    #[error(transparent)]
    Topic(#[from] TopicError),
    #[error(transparent)]
    Evaluation(#[from] EvaluationError),
    #[error(transparent)]
    Codebook(#[from] CodebookError),
    #[error(transparent)]
    MarkImport(#[from] MarkImportError),
    #[error(transparent)]
    Session(#[from] SessionError),
    #[error(transparent)]
    Operation(#[from] OperationError),
    #[error(transparent)]
    Workbench(#[from] WorkbenchError),
    /// The operating system refused a read or a write.
    #[error("{0}; {remedy}", remedy = get_io_remedy(.0))]
    Io(io::Error),
    /// The progress closure cancelled the job.
    #[error("the job was cancelled")]
    Cancelled,
    /// Another error, with the file, line or topic at which it occurred.
    #[error("{location}: {cause}")]
    Located { location: String, cause: Box<Error> },
}

impl Error {
    /// `cause` at `location`. A location that `cause` already has follows the new, wider one.
    pub fn located(location: impl Display, cause: impl Into<Self>) -> Self {
        match cause.into() {
            Self::Located { location: inner, cause } => {
                Self::Located { location: format!("{location}, {inner}"), cause }
            }
            cause => Self::Located { location: location.to_string(), cause: Box::new(cause) },
        }
    }

    /// For `map_err`: attaches `path` to an I/O error.
    pub fn from_io(path: impl AsRef<Path>) -> impl Fn(io::Error) -> Self {
        move |source| Self::located(path.as_ref().display(), Self::Io(source))
    }

    /// The error without its location.
    pub fn get_cause(&self) -> &Self {
        if let Self::Located { cause, .. } = self { cause } else { self }
    }
}

fn get_io_remedy(error: &io::Error) -> &'static str {
    use io::ErrorKind::*;
    match error.kind() {
        NotFound | NotADirectory => "check the path",
        IsADirectory => "name a file, not a directory",
        PermissionDenied | ReadOnlyFilesystem => "check its permissions, or use another path",
        StorageFull | QuotaExceeded | FileTooLarge => "free some space, or use another disk",
        InvalidData | InvalidInput | UnexpectedEof => "the data is corrupt or truncated, so get a new copy",
        _ => "check the file and try again",
    }
}
