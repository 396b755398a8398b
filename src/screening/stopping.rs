//! The hypergeometric stopping test of Callaghan and Müller-Hansen (2020).
//!
//! If the ranking is no worse than random, the last n documents hold at least as many relevant ones as a random
//! sample of the documents that were unread before them. So few relevant ones among them bound the number that
//! remain. The bound uses no probability of the model.

use serde::Serialize;

use super::extrapolation::extrapolate_missing_count;
use super::params::{SIGNIFICANCE_LEVEL, TARGET_RECALL};

/// A term of the distribution function this much smaller than the sum ends the summation.
const NEGLIGIBLE_FRACTION: f64 = 1e-9;

/// The state of a most-likely-first reading.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReadingProgress {
    /// Whether each offered document was relevant, in the order of reading.
    pub outcomes: Vec<bool>,
    /// The number of relevant documents, including those that were marked in another way.
    pub found_count: usize,
    /// The number of documents without a mark.
    pub unread_count: usize,
}

/// How much of the relevant documents a reading has found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct RecallEstimate {
    /// Extrapolated from the rate of finds, and at least `min_recall`. `None` before the first find.
    pub recall: Option<f64>,
    /// The stopping test's lower confidence bound.
    pub min_recall: f64,
    /// The largest number of unread relevant documents that the test does not reject.
    pub max_missing_count: usize,
    /// Whether `min_recall` has reached [`TARGET_RECALL`].
    pub can_stop: bool,
}

impl ReadingProgress {
    /// The state after the first `read_count` of a whole corpus's `outcomes`.
    pub fn from_prefix(outcomes: &[bool], read_count: usize) -> Self {
        let read = outcomes[..read_count].to_vec();
        let found_count = read.iter().filter(|&&is_relevant| is_relevant).count();
        Self { outcomes: read, found_count, unread_count: outcomes.len() - read_count }
    }

    /// The recall so far.
    pub fn estimate_recall(&self) -> RecallEstimate {
        // Bisection: if a count is rejected, so is every larger one.
        let mut max_missing_count = 0;
        let mut rejected_count = self.unread_count + 1;
        while rejected_count - max_missing_count > 1 {
            let count = max_missing_count.midpoint(rejected_count);
            *if self.is_rejected(count) { &mut rejected_count } else { &mut max_missing_count } = count;
        }
        let found_count = self.found_count as f64;
        let compute_recall = |missing_count: f64| {
            if missing_count > 0.0 { found_count / (found_count + missing_count) } else { 1.0 }
        };
        let missing_count = self
            .outcomes
            .contains(&true)
            .then(|| extrapolate_missing_count(&self.outcomes, self.unread_count));
        RecallEstimate {
            recall: missing_count.map(|count| compute_recall(count.min(max_missing_count as f64))),
            min_recall: compute_recall(max_missing_count as f64),
            max_missing_count,
            can_stop: self.can_stop(),
        }
    }

    /// Whether the test rejects that the recall is below [`TARGET_RECALL`].
    pub fn can_stop(&self) -> bool {
        let allowed_count = (self.found_count as f64 * (1.0 - TARGET_RECALL) / TARGET_RECALL) as usize;
        self.is_rejected(allowed_count + 1)
    }

    /// The number of documents after which the test first passes, given the `outcomes` of a whole corpus.
    pub fn find_stop(outcomes: &[bool]) -> usize {
        let mut progress = Self::from_prefix(outcomes, 0);
        while !progress.can_stop() {
            let is_relevant = outcomes[progress.outcomes.len()];
            progress.outcomes.push(is_relevant);
            progress.found_count += usize::from(is_relevant);
            progress.unread_count -= 1;
        }
        progress.outcomes.len()
    }

    /// Whether any suffix of the outcomes has too few relevant documents for `missing_count` to remain.
    fn is_rejected(&self, missing_count: usize) -> bool {
        // Of the suffixes with equally many relevant documents, the longest is the strongest evidence.
        let reversed = self.outcomes.iter().rev().chain([&true]).enumerate();
        let lengths = reversed.filter_map(|(length, &is_relevant)| is_relevant.then_some(length));
        missing_count > self.unread_count
            || lengths.enumerate().any(|(relevant_count, length)| {
                let distribution = Hypergeometric {
                    population_size: self.unread_count + length,
                    success_count: missing_count + relevant_count,
                    draw_count: length,
                };
                // From the mean upward, the distribution function is far above any significance level.
                (relevant_count as f64) < distribution.compute_mean()
                    && distribution.compute_cdf(relevant_count) < SIGNIFICANCE_LEVEL
            })
    }
}

struct Hypergeometric {
    population_size: usize,
    success_count: usize,
    draw_count: usize,
}

impl Hypergeometric {
    fn compute_mean(&self) -> f64 {
        self.draw_count as f64 * self.success_count as f64 / self.population_size as f64
    }

    /// P(X ≤ `value`), for a `value` in the support and below the mean, where the terms decrease.
    fn compute_cdf(&self, value: usize) -> f64 {
        let Self { population_size, success_count, draw_count } = *self;
        let undrawn_count = population_size - draw_count;
        let compute_probability = |drawn: usize| {
            let log_count = compute_log_binomial(draw_count, drawn)
                + compute_log_binomial(undrawn_count, success_count - drawn);
            (log_count - compute_log_binomial(population_size, success_count)).exp()
        };
        let mut sum = 0.0;
        for probability in
            (success_count.saturating_sub(undrawn_count)..=value).rev().map(compute_probability)
        {
            sum += probability;
            if probability <= NEGLIGIBLE_FRACTION * sum {
                break;
            }
        }
        sum
    }
}

fn compute_log_binomial(n: usize, k: usize) -> f64 {
    let compute_log_factorial = |value: usize| libm::lgamma(value as f64 + 1.0);
    compute_log_factorial(n) - compute_log_factorial(k) - compute_log_factorial(n - k)
}
