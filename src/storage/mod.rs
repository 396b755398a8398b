//! Atomic writes and versioned file formats.

mod atomic_file;
mod comments;
pub mod container;
pub mod ron_file;
mod text_origin;

pub use atomic_file::{AtomicFile, ensure_replaceable, write_atomically};
pub use text_origin::TextOrigin;
