//! Codebooks: their tables, the competition of their topics, and proposals.

mod coding;
mod proposals;
mod support;
mod tables;
