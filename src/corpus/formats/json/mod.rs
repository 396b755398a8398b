//! JSON Lines and JSON arrays.

mod object;
mod parser;
pub mod reader;
pub mod splitter;
mod wrapper;
