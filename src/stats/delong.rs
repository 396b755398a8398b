//! The sampling error of an AUC, by DeLong's method.

use ndarray::Array1;
use ndarray_linalg::Norm;

/// An AUC, with each document's contribution to its sampling error.
#[derive(Clone, Debug, PartialEq)]
pub struct DelongComponents {
    /// The probability that a positive outscores a negative.
    pub auc: f64,
    influences: Array1<f64>,
}

impl DelongComponents {
    /// `None` unless `relevance_labels` has both classes.
    pub fn new(scores: &[f32], relevance_labels: &[bool]) -> Option<Self> {
        let positive_count = relevance_labels.iter().filter(|&&is_relevant| is_relevant).count() as f64;
        let negative_count = scores.len() as f64 - positive_count;
        if positive_count == 0.0 || negative_count == 0.0 {
            return None;
        }
        let mut order = Vec::from_iter(0..scores.len());
        order.sort_unstable_by(|&a, &b| scores[a].total_cmp(&scores[b]));
        // For each document, the fraction of the other class with which it forms a concordant pair.
        let mut placements = vec![0.0; scores.len()];
        let mut positives_below = 0.0;
        let mut negatives_below = 0.0;
        for tied in order.chunk_by(|&a, &b| scores[a] == scores[b]) {
            let positives_tied = tied.iter().filter(|&&index| relevance_labels[index]).count() as f64;
            let negatives_tied = tied.len() as f64 - positives_tied;
            let if_positive = (negatives_below + negatives_tied / 2.0) / negative_count;
            let if_negative = 1.0 - (positives_below + positives_tied / 2.0) / positive_count;
            for &index in tied {
                placements[index] = if relevance_labels[index] { if_positive } else { if_negative };
            }
            positives_below += positives_tied;
            negatives_below += negatives_tied;
        }
        let labeled = placements.iter().zip(relevance_labels);
        let positives = labeled.clone().filter_map(|(placement, label)| label.then_some(placement));
        let auc = positives.sum::<f64>() / positive_count;
        let influences = labeled.map(|(placement, &label)| {
            (placement - auc) / if label { positive_count } else { negative_count }
        });
        Some(Self { auc, influences: influences.collect() })
    }

    /// The mean of several `samples` on the same documents.
    pub fn compute_mean(samples: &[Self]) -> Option<Self> {
        let (first, others) = samples.split_first()?;
        let sum = others.iter().fold(first.influences.clone(), |sum, sample| sum + &sample.influences);
        let auc = samples.iter().map(|sample| sample.auc).sum::<f64>() / samples.len() as f64;
        Some(Self { auc, influences: sum / samples.len() as f64 })
    }

    /// The standard error of the difference between two AUCs on the same documents.
    pub fn compute_paired_standard_error(&self, other: &Self) -> f64 {
        Array1::from_iter(self.influences.iter().zip(&other.influences).map(|(a, b)| a - b)).norm_l2()
    }
}
