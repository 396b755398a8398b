//! Directories and archives with one document a file. Nothing is ever extracted to disk.

pub mod directory;
mod layout;
pub mod listing;
pub mod tar;
pub mod zip;
