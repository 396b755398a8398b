//! Format detection, and a reader for each format.

mod buffered;
mod catch_panic;
mod csv;
mod documents;
mod file;
mod html;
mod json;
mod lines;
mod open;
mod parquet;
mod parquet_value;
mod shards;
mod tagged;
mod tree;
mod xlsx;

pub use open::open_input;
pub use tree::listing::{FileEntry, list_directory};
