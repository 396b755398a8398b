//! The count of relevant documents that the blind check supports.

use crate::Result;
use crate::eval::check::{Check, CountEstimate};
use crate::topic::Ranker;

pub struct CheckedCount {
    pub total: CountEstimate,
    /// The number of further judgements that would halve the interval.
    pub halving_count: Option<usize>,
    pub matching_threshold: f32,
}

impl CheckedCount {
    /// `None` without a judgement.
    pub fn new(check: &Check, ranker: &Ranker) -> Result<Option<Self>> {
        Ok(check.estimate_counts(ranker)?.map(|estimator| Self {
            total: estimator.get_total(),
            halving_count: estimator.count_judgements_to_halve(),
            matching_threshold: estimator.get_matching_threshold(),
        }))
    }
}
