//! A path to a corpus or a model → an open model.

mod cache;
mod open;

pub use cache::{Cache, CacheEntry};
pub use open::{LoadedModel, Source};
