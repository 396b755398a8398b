//! Evaluation, blind checks, comparison and tuning, on a generated corpus.

mod check;
mod compare;
mod counts;
mod labeled_scores;
mod leakage;
mod metrics;
mod tune;
