//! The number of relevant documents that remain, from the decline of the rate at which they were found.
//!
//! The log-odds that the document at the fraction u of a reading is relevant are modeled as a − b · √u. The
//! ranking's own probabilities would not do: marks at its top say little about its tail.

use super::params::EXTRAPOLATION;
use crate::linalg::logistic::{Example, compute_sigmoid, fit_logistic_regression};
use crate::linalg::vector::dot;

/// The expected number of relevant documents among the `unread_count` that follow `outcomes`.
pub fn extrapolate_missing_count(outcomes: &[bool], unread_count: usize) -> f64 {
    let total_count = (outcomes.len() + unread_count) as f32;
    let transform_position = |position: f32| (position / total_count).sqrt();
    // The mean over the outcomes, which makes the intercept independent of the slope.
    let center = transform_position(outcomes.len() as f32) * 2.0 / 3.0;
    let build_example = |position: f32, outcomes: &[bool]| {
        let distance = transform_position(position) - center;
        let positive_count = outcomes.iter().filter(|&&is_relevant| is_relevant).count() as f32;
        Example {
            features: vec![EXTRAPOLATION.intercept_std_dev, EXTRAPOLATION.slope_std_dev * distance],
            offset: -EXTRAPOLATION.mean_slope * distance,
            positive_count,
            negative_count: outcomes.len() as f32 - positive_count,
        }
    };
    let bin_size = outcomes.len().div_ceil(EXTRAPOLATION.bin_count).max(1);
    let bins = outcomes.chunks(bin_size).enumerate();
    let examples =
        bins.map(|(index, bin)| build_example((index * bin_size) as f32 + bin.len() as f32 / 2.0, bin));
    let theta = fit_logistic_regression(2, &Vec::from_iter(examples), EXTRAPOLATION.max_iterations);
    let unread_bin_size = unread_count as f32 / EXTRAPOLATION.bin_count as f32;
    let counts = (0..EXTRAPOLATION.bin_count).map(|index| {
        let example = build_example(outcomes.len() as f32 + (index as f32 + 0.5) * unread_bin_size, &[]);
        f64::from(unread_bin_size * compute_sigmoid(example.offset + dot(&example.features, &theta)))
    });
    counts.sum()
}
