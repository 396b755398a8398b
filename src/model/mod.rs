//! Documents → vocabulary, postings and a space of concepts, in one memory-mapped file.

mod build;
mod concepts;
mod documents;
mod embed;
mod format;
mod handle;
mod index;
mod linker;
mod metadata;
mod options;
mod passages;
mod postings;
mod pretrained;
mod reader;
mod search;
mod sources;
mod space;
mod vocabulary;
mod writer;

pub(crate) use build::METHOD_REVISION;
pub use concepts::{ConceptPole, Concepts};
pub use documents::Documents;
pub use format::EmbeddingRecord;
pub use handle::Model;
pub use index::term_kinds::TermKind;
pub use linker::{DocumentLinker, IdTrust, LinkSummary, TextHashes};
pub use metadata::column::{ColumnCursor, ColumnValues, MetadataColumn};
pub use metadata::filter::{DocumentSet, Filter};
pub use metadata::view::Metadata;
pub use options::{ModelOptions, Space};
pub use passages::PassageChoice;
pub use postings::{Posting, Postings, TermCount, WeightedDocument};
pub use pretrained::PretrainedVectors;
pub use sources::{Passage, SourceDocuments};
pub use space::params::SpaceParams;
pub use vocabulary::{Completion, Vocabulary};
