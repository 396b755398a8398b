//! Evaluation, blind checks, comparison and tuning of topics.

pub mod check;
mod compare;
mod labeled_scores;
mod stability;
mod trials;
pub mod tune;

pub use compare::{Comparison, Overlap, compare_topics, compute_overlap};
pub use labeled_scores::LabeledScores;
pub use stability::{KeywordAblation, Stability, compute_stability};
pub use trials::{Evaluation, Trial, TrialSummary};
pub use trials::{distill_with_simulated_marks, evaluate_ranker, find_best_label, run_trials};
