//! Estimates of a ranking's metrics from the judgements.

use super::bins::{BinnedRanking, ScoreBin};
use super::interval::Interval;
use super::posterior::{Posterior, RelevancePrior};
use crate::stats::OperatingPoint;

/// The posterior mass of an interval. The model is misspecified: in simulation this gives 90% coverage.
const CREDIBLE_LEVEL: f64 = 0.92;
/// Precision depends on the top of the ranking, where the model fits worst.
const PRECISION_CREDIBLE_LEVEL: f64 = 0.95;

/// A topic's estimated metrics on the test split.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    /// The number of judgements used.
    pub judged_count: usize,
    /// The number of positive ones.
    pub relevant_count: usize,
    /// The probability that a relevant document outscores an irrelevant one.
    pub auc: Interval,
    /// The fraction of matches that are relevant; 0 if nothing matches.
    pub precision: Interval,
    /// The fraction of relevant documents that match.
    pub recall: Interval,
    /// The ROC and precision-recall curves, by descending threshold.
    pub curve: Vec<OperatingPoint>,
}

impl Estimate {
    pub(super) fn new(ranking: BinnedRanking) -> Self {
        let bins = &ranking.bins;
        let posterior = Posterior::new(bins, &RelevancePrior::METRICS);
        let samples = posterior.sample_bin_counts();
        let estimate_metric = |level, compute_metric: &dyn Fn(&[f64]) -> f64| {
            let values = samples.iter().map(|counts| compute_metric(counts));
            let Interval { value, low, high } = Interval::from_samples(level, values, &posterior.weights);
            // Outward, so that a displayed interval contains the exact one.
            Interval { value, low: (low * 1e3).floor() / 1e3, high: (high * 1e3).ceil() / 1e3 }
        };
        let matching_bin_count = bins.partition_point(|bin| bin.is_match);
        let estimate_at_threshold = |level, get_metric: fn(OperatingPoint) -> f64| {
            let find_point = |counts: &[f64]| iter_curve(bins, counts).take(matching_bin_count).last();
            estimate_metric(level, &|counts| find_point(counts).map_or(0.0, get_metric))
        };
        let mean_counts: Vec<f64> = (0..bins.len())
            .map(|index| {
                samples.iter().zip(&posterior.weights).map(|(counts, weight)| weight * counts[index]).sum()
            })
            .collect();
        Self {
            judged_count: bins.iter().map(|bin| bin.judged_count).sum(),
            relevant_count: bins.iter().map(|bin| bin.relevant_count).sum(),
            auc: estimate_metric(CREDIBLE_LEVEL, &|counts| compute_auc(&ranking, counts)),
            precision: estimate_at_threshold(PRECISION_CREDIBLE_LEVEL, |point| point.precision),
            recall: estimate_at_threshold(CREDIBLE_LEVEL, |point| point.recall),
            curve: iter_curve(bins, &mean_counts).collect(),
        }
    }
}

fn compute_auc(ranking: &BinnedRanking, relevant_counts: &[f64]) -> f64 {
    let mut positive_count = 0.0;
    let mut negative_count = 0.0;
    let mut concordant_pairs = ranking.extra_concordant_pairs;
    for (bin, relevant_count) in ranking.bins.iter().zip(relevant_counts) {
        let irrelevant_count = bin.document_count as f64 - relevant_count;
        concordant_pairs += irrelevant_count * (positive_count + relevant_count / 2.0);
        positive_count += relevant_count;
        negative_count += irrelevant_count;
    }
    (concordant_pairs / (positive_count * negative_count)).clamp(0.0, 1.0)
}

/// The operating point at the lower edge of each bin.
fn iter_curve(bins: &[ScoreBin], relevant_counts: &[f64]) -> impl Iterator<Item = OperatingPoint> {
    let positive_count: f64 = relevant_counts.iter().sum();
    let negative_count = bins.iter().map(|bin| bin.document_count).sum::<usize>() as f64 - positive_count;
    let mut true_positives = 0.0;
    let mut match_count = 0.0;
    bins.iter().zip(relevant_counts).map(move |(bin, relevant_count)| {
        true_positives += relevant_count;
        match_count += bin.document_count as f64;
        OperatingPoint {
            threshold: bin.min_ranking_key,
            recall: true_positives / positive_count,
            precision: true_positives / match_count,
            false_positive_rate: (match_count - true_positives) / negative_count,
        }
    })
}
