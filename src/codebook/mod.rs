//! Many topics at once: their table, their competition, their file, and what they miss.

mod coding;
mod competition;
mod confusion;
mod definition;
mod distinctive;
mod evaluation;
mod file;
mod params;
mod proposals;
mod scores;
mod self_training;
mod table;

pub use coding::{Coding, MatchCounts};
pub use confusion::{ConfusedPair, find_confused_pairs};
pub use definition::CodebookDefinition;
pub use evaluation::{CodebookEvaluation, evaluate_coding, measure_proposal_rate};
pub use file::Codebook;
pub use proposals::{Proposal, propose_topics};
pub(crate) use table::TableColumn;
pub use table::read_codebook_table;
