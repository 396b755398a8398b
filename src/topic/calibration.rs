//! Score → probability of relevance.

use serde::{Deserialize, Serialize};

use super::params::CALIBRATION;
use crate::linalg::logistic::compute_sigmoid;
use crate::storage::ron_file;

/// The log-odds that a document is relevant are `slope` · score + `intercept`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Calibration {
    /// The log-odds for each standard deviation of the score.
    #[serde(deserialize_with = "ron_file::deserialize_finite")]
    pub slope: f32,
    /// The log-odds of a document with the mean score.
    #[serde(deserialize_with = "ron_file::deserialize_finite")]
    pub intercept: f32,
}

impl Calibration {
    /// The calibration of a topic without marks, from its estimated `threshold` and the `skewness` of its scores.
    pub(super) fn from_threshold(threshold: f32, skewness: f32) -> Self {
        let skewness = skewness.clamp(0.0, CALIBRATION.max_skewness);
        let slope = CALIBRATION.base_slope + CALIBRATION.slope_per_skewness * skewness;
        Self { slope, intercept: CALIBRATION.threshold_logit - slope * threshold }
    }

    /// The log-odds at `score`.
    #[inline]
    pub fn compute_logit(self, score: f32) -> f32 {
        self.slope * score + self.intercept
    }

    /// The probability at `score`.
    #[inline]
    pub fn compute_probability(self, score: f32) -> f32 {
        compute_sigmoid(self.compute_logit(score))
    }
}
