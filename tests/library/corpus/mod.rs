//! The corpus reader and `fetch`, on inputs that the tests generate.

mod columns;
mod directories;
mod documents;
mod encodings;
mod errors;
mod exports;
mod fetch;
mod formats;
mod limits;
mod preview;
mod properties;
mod shards;
mod streaming;
mod support;
mod typed_values;
mod word_and_pdf;
mod writers;
