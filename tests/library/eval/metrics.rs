//! AUC, average precision and F1 against brute force.

use tdcs::stats::{OperatingPoint, RankingMetrics};

use crate::common::assert_close;

fn count_at_least(scores: &[f32], cutoff: f32) -> f64 {
    scores.iter().filter(|score| **score >= cutoff).count() as f64
}

#[test]
fn matches_brute_force_metrics_with_ties() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut evaluated_count = 0;
    for _ in 0..500 {
        // Few distinct scores give many ties, and zero occurs with both signs.
        let count = rng.usize(..60);
        let level_count = rng.i8(1..20);
        let prevalence = rng.f32();
        let mut draw_score =
            || f32::from(rng.i8(..).rem_euclid(level_count)) * if rng.bool() { 0.5 } else { -0.5 };
        let scores = Vec::from_iter((0..count).map(|_| draw_score()));
        let labels = Vec::from_iter((0..count).map(|_| rng.f32() < prevalence));
        let select_class = |class| {
            Vec::from_iter((0..count).filter(|&index| labels[index] == class).map(|index| scores[index]))
        };
        let positives = select_class(true);
        let negatives = select_class(false);
        let Some(metrics) = RankingMetrics::new(&scores, &labels) else {
            assert!(positives.is_empty() || negatives.is_empty());
            continue;
        };
        let positive_count = positives.len() as f64;
        let negative_count = negatives.len() as f64;
        let pairs = positives
            .iter()
            .flat_map(|a| negatives.iter().map(move |b| f64::from(a > b) + f64::from(a == b) / 2.0));
        assert_close(metrics.compute_auc(), pairs.sum::<f64>() / (positive_count * negative_count), 1e-12);

        let precisions = positives
            .iter()
            .map(|&cutoff| count_at_least(&positives, cutoff) / count_at_least(&scores, cutoff));
        assert_close(metrics.compute_average_precision(), precisions.sum::<f64>() / positive_count, 1e-12);

        let compute_f1 = |&cutoff: &f32| {
            2.0 * count_at_least(&positives, cutoff) / (count_at_least(&scores, cutoff) + positive_count)
        };
        assert_close(metrics.compute_best_f1(), scores.iter().map(compute_f1).fold(0.0, f64::max), 1e-12);
        for point in metrics.iter_curve() {
            let match_flags = scores.iter().map(|score| *score >= point.threshold);
            assert_eq!(point, OperatingPoint::from_matches(point.threshold, match_flags, &labels));
            assert_close(
                point.false_positive_rate,
                count_at_least(&negatives, point.threshold) / negative_count,
                1e-12,
            );
        }
        evaluated_count += 1;
    }
    assert!(evaluated_count > 400);
}
