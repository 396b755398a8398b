#![doc = include_str!("../docs/library.md")]
#![warn(missing_docs)]

pub mod analysis;
pub mod codebook;
pub mod corpus;
pub mod embeddings;
pub mod error;
pub mod eval;
pub mod export;
pub mod fetch;
mod http;
pub mod ids;
mod linalg;
pub mod metadata;
pub mod model;
pub mod operations;
#[doc(hidden)]
pub mod platform;
pub mod progress;
pub mod report;
pub mod scoring;
pub mod screening;
pub mod session;
pub mod source;
pub mod stats;
mod storage;
pub mod text;
pub mod topic;
pub mod workbench;

pub use corpus::{Corpus, Document};
pub use error::{Error, Result};
pub use model::{Model, ModelOptions};
pub use progress::QUIET;
pub use scoring::for_each_score;
pub use source::Source;
pub use storage::AtomicFile;
pub use topic::{Definition, Distiller, Scorer, Topic};
