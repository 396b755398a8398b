//! The results that the screen shows, and the functions that compute them in background jobs.

mod cache;
mod checked_count;
mod coding;
mod completions;
mod concepts;
mod evidence;
mod findings;
mod label_metrics;
mod lazy_ranking;
mod model_loader;
mod overview;
mod preview;
mod topic_result;
mod topic_state;

pub use cache::{GridResult, QueryCache};
pub use checked_count::CheckedCount;
pub use coding::{CodingCache, ProposalList, Rivals};
pub use completions::{MAX_SUGGESTION_COUNT, complete_path, complete_word, parse_path};
pub use concepts::{SignedConcept, find_concept_examples};
pub use evidence::{Highlight, find_evidence, find_reading_start};
pub use findings::{DistinctiveWords, SharedResult, score_session};
pub use label_metrics::{BaselineAucs, LabelKey, LabelMetrics};
pub use model_loader::{ModelKey, ModelLoader};
pub use overview::{Overview, PinComparison, PinComparisonKey};
pub use preview::PreviewResult;
pub use topic_result::{DocumentExplanation, PreviousResult, TopicKey, TopicResult};
pub use topic_state::PreviousState;
