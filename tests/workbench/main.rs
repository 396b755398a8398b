//! The workbench, driven by input events, and session persistence.

mod annotation;
mod codebook;
#[path = "../common/mod.rs"]
mod common;
mod concepts;
mod documents;
mod files;
mod fuzz;
mod keywords;
mod model_loading;
mod navigation;
mod opening;
mod passages;
mod recovery;
mod results;
mod review;
mod screens;
mod sessions;
mod snapshots;
mod support;
#[cfg(unix)]
mod terminal;
mod topics;
mod tuning;
