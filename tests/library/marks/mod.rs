//! Learning from marks, most-likely-first reading, and importing marks.

mod import;
mod learning;
mod screening;
mod stopping;
