//! Streaming scoring of a corpus: parallel, in input order and in bounded memory.

mod csv;
mod document_scores;
mod formatter;
mod json;
mod options;
mod passages;
mod passthrough;
mod run;
mod writer;

pub use options::{ColumnSelection, OutputFormat, ScoreOptions, ScoreSummary};
pub use run::{for_each_score, write_scores};
