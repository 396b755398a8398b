//! The library's public API, on inputs that the tests generate.

mod codebook;
#[path = "../common/mod.rs"]
mod common;
mod core;
mod corpus;
mod eval;
mod findings;
mod marks;
mod papers;
