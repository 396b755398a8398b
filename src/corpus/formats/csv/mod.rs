//! CSV and TSV.

mod dialect;
pub mod reader;
mod row_parser;
pub mod sniff;
mod splitter;
