//! Typed errors. Every message has the form `location: cause; remedy`, and names no command-line flag.

mod codebook;
mod corpus;
mod embeddings;
mod evaluation;
mod library;
mod marks;
mod metadata;
mod model;
mod operation;
mod parameter;
mod session;
mod storage;
mod topic;
mod workbench;

pub use self::codebook::CodebookError;
pub use self::corpus::*;
pub use self::embeddings::EmbeddingError;
pub use self::evaluation::EvaluationError;
pub use self::library::{Error, Result};
pub use self::marks::MarkImportError;
pub use self::metadata::MetadataError;
pub use self::model::ModelError;
pub use self::operation::OperationError;
pub use self::parameter::ParameterError;
pub use self::session::SessionError;
pub use self::storage::StorageError;
pub use self::topic::TopicError;
pub use self::workbench::WorkbenchError;
