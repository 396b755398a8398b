//! The real binary, run as a user runs it, on small inputs that the tests write themselves.

#[path = "../common/mod.rs"]
mod common;
#[allow(dead_code, reason = "shared with the library tests")]
#[path = "../library/corpus/writers.rs"]
mod writers;

mod architecture;
mod cache;
mod codebook;
mod embeddings;
mod errors;
mod export;
mod file_safety;
mod findings;
mod help;
mod learning;
mod marks;
mod passages;
mod pipes;
mod reading;
mod reports;
mod score;
mod support;
