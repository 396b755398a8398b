//! Files → documents, labels and splits: the one reader behind every command and the workbench.

mod cell;
mod columns;
mod document;
mod encoding;
mod fields;
mod fingerprint;
mod formats;
mod header;
mod id_registry;
mod input;
mod labels;
pub mod limits;
mod location;
mod options;
mod pipeline;
mod read_progress;
mod reader;
mod records;
mod schema;
mod split;
mod stream;
mod text_hash;

pub use document::{Column, Document};
pub use fields::{Field, FieldRole, Fields};
pub use fingerprint::compute_fingerprint;
pub use id_registry::IdRegistry;
pub use input::Input;
pub use location::SourceLocation;
pub use options::{Format, ReadOptions};
pub use read_progress::ReadProgress;
pub use reader::Corpus;
pub use split::Split;
pub use text_hash::{TextHash, compute_pseudonym};
