//! One file for each pane. A pane is a function that renders read-only state into an area of the screen.

pub mod changes;
pub mod check_sample;
mod common;
pub mod concept_browser;
pub mod concepts;
pub mod concordance;
pub mod curves;
pub mod documents;
pub mod file_picker;
pub mod grid;
pub mod histogram;
pub mod keywords;
pub mod lambda_path;
pub mod learned_terms;
pub mod mark_candidate;
pub mod menu;
pub mod metrics;
pub mod preview;
pub mod progress;
pub mod prompt;
mod round_chart;
pub mod screening;
pub mod table;
pub mod terms;
pub mod topics;
pub mod viewer;
pub mod welcome;
