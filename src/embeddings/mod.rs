//! Pretrained static word vectors in the Model2Vec format, from a directory or the Hugging Face Hub.

mod choice;
mod hub;
mod load;
mod segmenter;
mod table;

pub use choice::{DEFAULT_EMBEDDING_MODEL, EmbeddingChoice};
pub(crate) use load::{find_local_fingerprint, load_table};
pub(crate) use segmenter::Segmenter;
pub(crate) use table::EmbeddingTable;
