//! Unsupervised threshold selection by Otsu's method.

use std::ops::Range;

use crate::linalg::vector::{self, MeanStdDev};

struct ThresholdParams {
    /// The peak is the mean of this many top scores.
    peak_document_count: usize,
    /// Multiplies the distance of Otsu's threshold from the mean.
    otsu_scale: f32,
    /// A topic's narrowness rises from 0 to 1 over these ratios of its peak to the mean match score,
    peak_to_match_ratios: Range<f32>,
    /// and over these ratios of its peak to that of the concept scores.
    peak_to_concept_ratios: Range<f32>,
    /// The threshold of a fully narrow topic, as a fraction of its peak.
    narrow_peak_fraction: f32,
    /// An empty interval of this many standard deviations at Otsu's threshold separates two clusters.
    min_gap: f32,
    /// So does a split that explains this fraction of the variance.
    min_explained_variance: f32,
    /// A larger match count n than expected becomes n^(1 − weight) · expected^weight.
    expected_count_weight: f32,
}

const PARAMS: ThresholdParams = ThresholdParams {
    peak_document_count: 10,
    otsu_scale: 1.15,
    peak_to_match_ratios: 2.8..4.0,
    peak_to_concept_ratios: 1.2..1.6,
    narrow_peak_fraction: 0.63,
    min_gap: 0.75,
    min_explained_variance: 0.85,
    expected_count_weight: 0.9,
};
const BIN_COUNT: usize = 1024;
const EPSILON: f32 = 1e-9;

#[derive(Clone, Copy, Default)]
struct Bin {
    count: u32,
    centered_sum: f32,
}

/// The split with the largest between-class variance, relative to the mean score.
#[derive(Default)]
struct OtsuSplit {
    gap: Range<f32>,
    match_mean: f32,
    between_class_variance: f32,
}

/// What is known of a topic besides its scores.
#[derive(Clone, Copy, Default)]
pub struct ThresholdHints<'a> {
    /// The concepts' part of the scores. Where lexical matches put the top scores far above it, the topic is
    /// narrow, and Otsu's method separates its wider subject.
    pub concept_scores: Option<&'a [f32]>,
    /// The logarithm of a factor on the threshold's distance from the mean.
    pub log_distance_scale: f32,
    /// A soft limit on the number of matches.
    pub expected_match_count: Option<f32>,
}

/// Otsu's threshold, adjusted by `hints` unless the scores form two separate clusters.
pub fn estimate_threshold(scores: &[f32], hints: ThresholdHints) -> f32 {
    let MeanStdDev { mean, std_dev } = vector::compute_mean_std_dev(scores);
    let range = scores.iter().fold(mean..mean, |range, &score| range.start.min(score)..range.end.max(score));
    if (range.end - range.start) / BIN_COUNT as f32 <= EPSILON * mean.abs() {
        return range.end + 1.0;
    }
    let OtsuSplit { gap, match_mean, between_class_variance } = find_otsu_split(scores, mean, &range);
    let midpoint = gap.start.midpoint(gap.end);
    if gap.end - gap.start >= PARAMS.min_gap * std_dev
        || between_class_variance >= PARAMS.min_explained_variance * std_dev * std_dev
    {
        return mean + midpoint;
    }
    let peak = compute_peak(scores) - mean;
    let compute_ramp = |baseline: f32, Range { start, end }: Range<f32>| {
        ((peak / baseline.max(EPSILON) - start) / (end - start)).clamp(0.0, 1.0)
    };
    let narrowness = compute_ramp(match_mean, PARAMS.peak_to_match_ratios)
        * hints
            .concept_scores
            .map_or(0.0, |part| compute_ramp(compute_peak(part), PARAMS.peak_to_concept_ratios));
    let otsu = midpoint.max(PARAMS.otsu_scale * midpoint);
    let distance = otsu + narrowness * (PARAMS.narrow_peak_fraction * peak - otsu).max(0.0);
    let scaled = if distance > 0.0 {
        (hints.log_distance_scale.exp() * distance).min(distance.max(peak))
    } else {
        distance
    };
    let threshold = (mean + scaled).min(range.end);
    hints.expected_match_count.map_or(threshold, |count| limit_match_count(scores, threshold, count))
}

fn limit_match_count(scores: &[f32], threshold: f32, expected_count: f32) -> f32 {
    let mut top_scores = Vec::from_iter(scores.iter().copied().filter(|&score| score > threshold));
    let ratio = expected_count.max(1.0) / top_scores.len() as f32;
    let count = (top_scores.len() as f32 * ratio.powf(PARAMS.expected_count_weight)).ceil() as usize;
    if count >= top_scores.len() {
        return threshold;
    }
    // Midway to the next lower score, so that rounding cannot move a document across it.
    let last = *top_scores.select_nth_unstable_by(count - 1, |a, b| b.total_cmp(a)).1;
    last.midpoint(top_scores.into_iter().filter(|&score| score < last).fold(threshold, f32::max))
}

/// `threshold`, lowered if fewer than `min_count` of `scores` reach it.
pub fn ensure_match_count(scores: &[f32], threshold: f32, min_count: usize) -> f32 {
    if min_count == 0 || min_count >= scores.len() {
        return threshold;
    }
    let mut scores = scores.to_vec();
    let (higher, next, _) = scores.select_nth_unstable_by(min_count, |a, b| b.total_cmp(a));
    threshold.min(next.midpoint(higher.iter().copied().fold(f32::INFINITY, f32::min)))
}

/// For the scores of a text search, which are mostly 0: a threshold that every positive score reaches.
pub fn estimate_search_threshold(scores: &[f32]) -> Option<f32> {
    let zero_count = scores.iter().filter(|&&score| score == 0.0).count();
    let min_positive = scores.iter().copied().filter(|&score| score > 0.0).reduce(f32::min);
    min_positive.filter(|_| 2 * zero_count > scores.len()).map(|score| score / 16.0)
}

fn find_otsu_split(scores: &[f32], mean: f32, range: &Range<f32>) -> OtsuSplit {
    let bin_width = (range.end - range.start) / BIN_COUNT as f32;
    let get_lower_edge = |index: usize| range.start + index as f32 * bin_width - mean;
    let mut bins = [Bin::default(); BIN_COUNT + 1];
    for score in scores {
        let bin = &mut bins[(((score - range.start) / bin_width) as usize).min(BIN_COUNT)];
        *bin = Bin { count: bin.count + 1, centered_sum: bin.centered_sum + (score - mean) };
    }
    let mut match_count = 0.0;
    let mut match_sum = 0.0;
    let mut max_variance = 0.0;
    let mut split = OtsuSplit::default();
    let occupied = Vec::from_iter((0..=BIN_COUNT).filter(|&index| bins[index].count > 0));
    for &[lower, upper] in occupied.array_windows().rev() {
        match_count += bins[upper].count as f32;
        match_sum += bins[upper].centered_sum;
        let variance = match_sum * match_sum / (match_count * (scores.len() as f32 - match_count));
        if variance >= max_variance {
            max_variance = variance;
            split = OtsuSplit {
                gap: get_lower_edge(lower + 1)..get_lower_edge(upper),
                match_mean: match_sum / match_count,
                between_class_variance: variance,
            };
        }
    }
    split
}

fn compute_peak(scores: &[f32]) -> f32 {
    let top_indices = vector::select_top_k(scores, PARAMS.peak_document_count, f32::MIN);
    top_indices.iter().map(|&index| scores[index]).sum::<f32>() / top_indices.len().max(1) as f32
}
