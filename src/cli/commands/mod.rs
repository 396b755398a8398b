//! One file for each command.

pub mod build;
pub mod cache;
pub mod distill;
pub mod eval;
pub mod export;
pub mod fetch;
pub mod manual;
pub mod propose;
pub mod report;
pub mod score;
pub mod tune;
pub mod workbench;
