//! AUC, average precision and F1.

/// A point of the ROC and precision-recall curves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OperatingPoint {
    /// The minimum score of a match.
    pub threshold: f32,
    /// The fraction of positives that match.
    pub recall: f64,
    /// The fraction of matches that are positive.
    pub precision: f64,
    /// The fraction of negatives that match.
    pub false_positive_rate: f64,
}

#[derive(Clone, Copy, Default)]
struct ClassCounts {
    positives: usize,
    negatives: usize,
}

impl OperatingPoint {
    /// Compares `match_flags` with `relevance_labels`. `threshold` is only recorded.
    pub fn from_matches(
        threshold: f32,
        match_flags: impl IntoIterator<Item = bool>,
        relevance_labels: &[bool],
    ) -> Self {
        let mut matched = ClassCounts::default();
        let mut positives = 0;
        for (is_match, &is_relevant) in match_flags.into_iter().zip(relevance_labels) {
            positives += usize::from(is_relevant);
            matched.positives += usize::from(is_match & is_relevant);
            matched.negatives += usize::from(is_match & !is_relevant);
        }
        let total = ClassCounts { positives, negatives: relevance_labels.len() - positives };
        Self::from_counts(threshold, matched, total)
    }

    fn from_counts(threshold: f32, matched: ClassCounts, total: ClassCounts) -> Self {
        let divide = |numerator: usize, denominator: usize| numerator as f64 / denominator.max(1) as f64;
        Self {
            threshold,
            recall: divide(matched.positives, total.positives),
            precision: divide(matched.positives, matched.positives + matched.negatives),
            false_positive_rate: divide(matched.negatives, total.negatives),
        }
    }

    /// The harmonic mean of precision and recall.
    pub fn compute_f1(&self) -> f64 {
        let Self { precision, recall, .. } = *self;
        if recall == 0.0 { 0.0 } else { 2.0 * precision * recall / (precision + recall) }
    }
}

/// The quality of a ranking. Tied scores count as a random order for AUC, and as one step for precision.
#[derive(Clone, Debug)]
pub struct RankingMetrics {
    /// One for each distinct score of a positive, in descending order.
    groups: Vec<ScoreGroup>,
    /// The number of relevant documents.
    pub positive_count: usize,
    /// The number of other documents.
    pub negative_count: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct ScoreGroup {
    score: f32,
    positive_count: usize,
    negatives_above: usize,
    negatives_tied: usize,
}

impl RankingMetrics {
    /// `None` unless `relevance_labels` has both classes. Only the positives are sorted.
    pub fn new(scores: &[f32], relevance_labels: &[bool]) -> Option<Self> {
        let labeled = scores.iter().copied().zip(relevance_labels);
        let iter_class = |class| labeled.clone().filter(move |pair| *pair.1 == class).map(|pair| pair.0);
        let mut sorted: Vec<f32> = iter_class(true).collect();
        let positive_count = sorted.len();
        if positive_count == 0 || positive_count == scores.len() {
            return None;
        }
        sorted.sort_unstable_by(|a, b| b.total_cmp(a));
        let to_group =
            |tied: &[f32]| ScoreGroup { score: tied[0], positive_count: tied.len(), ..Default::default() };
        let mut groups = Vec::from_iter(sorted.chunk_by(|a, b| a == b).map(to_group));
        sorted.dedup();
        for score in iter_class(false).filter(|score| *score >= sorted[sorted.len() - 1]) {
            let group = &mut groups[sorted.partition_point(|positive| *positive > score)];
            *(if group.score == score { &mut group.negatives_tied } else { &mut group.negatives_above }) += 1;
        }
        for i in 1..groups.len() {
            groups[i].negatives_above += groups[i - 1].negatives_above + groups[i - 1].negatives_tied;
        }
        Some(Self { groups, positive_count, negative_count: scores.len() - positive_count })
    }

    /// The probability that a positive outscores a negative.
    pub fn compute_auc(&self) -> f64 {
        let discordant_pairs = self.groups.iter().map(|group| {
            group.positive_count as f64 * (group.negatives_above as f64 + group.negatives_tied as f64 / 2.0)
        });
        1.0 - discordant_pairs.sum::<f64>() / (self.positive_count as f64 * self.negative_count as f64)
    }

    /// The mean, over positives, of the precision at their score.
    pub fn compute_average_precision(&self) -> f64 {
        let points = self.iter_curve().zip(&self.groups);
        points.map(|(point, group)| point.precision * group.positive_count as f64).sum::<f64>()
            / self.positive_count as f64
    }

    /// The maximum F1 over all thresholds.
    pub fn compute_best_f1(&self) -> f64 {
        self.iter_curve().map(|point| point.compute_f1()).fold(0.0, f64::max)
    }

    /// A point for each score at which recall increases, in descending order.
    pub fn iter_curve(&self) -> impl Iterator<Item = OperatingPoint> {
        let total = ClassCounts { positives: self.positive_count, negatives: self.negative_count };
        self.groups.iter().scan(ClassCounts::default(), move |matched, group| {
            matched.positives += group.positive_count;
            matched.negatives = group.negatives_above + group.negatives_tied;
            Some(OperatingPoint::from_counts(group.score, *matched, total))
        })
    }
}
