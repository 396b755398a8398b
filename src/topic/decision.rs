//! Whether a document matches. No other file compares a score with a threshold.

use std::sync::Arc;

use super::calibration::Calibration;
use super::params::CALIBRATION;
use crate::ids::{DocumentIndex, DocumentRange};

const FILTER_PENALTY: f32 = 1000.0;

/// A topic's score for one document.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Score {
    /// In standard deviations from the mean of the fit documents.
    pub value: f32,
    /// Whether the document lacks a required pattern or contains an excluded one.
    pub is_filtered_out: bool,
}

impl Score {
    /// The inverse of [`to_ranking_key`](Self::to_ranking_key), up to rounding.
    #[inline]
    pub fn from_ranking_key(key: f32) -> Self {
        let is_filtered_out = key < -FILTER_PENALTY / 2.0;
        Self { value: if is_filtered_out { key + FILTER_PENALTY } else { key }, is_filtered_out }
    }

    /// The value, minus 1000 if the document is filtered out, so that it ranks last.
    #[inline]
    pub fn to_ranking_key(self) -> f32 {
        if self.is_filtered_out { self.value - FILTER_PENALTY } else { self.value }
    }
}

/// The rule that turns a score into a match, and into a probability.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decision {
    threshold: f32,
    /// The score of a document without any weighted word, which never matches.
    empty_score: Option<f32>,
    calibration: Calibration,
}

impl Decision {
    /// Accepts scores of at least `threshold` that pass the filters.
    pub fn new(threshold: f32) -> Self {
        let calibration = Calibration::from_threshold(threshold, CALIBRATION.default_skewness);
        Self { threshold, empty_score: None, calibration }
    }

    /// The same rule with other probabilities.
    pub fn with_calibration(self, calibration: Calibration) -> Self {
        Self { calibration, ..self }
    }

    /// The map from scores to probabilities. Moving the threshold does not change it.
    pub fn get_calibration(self) -> Calibration {
        self.calibration
    }

    /// The probability that a document with `score` is relevant; 0 if it matches at no threshold.
    #[inline]
    pub fn compute_probability(self, score: Score) -> f32 {
        let can_match = self.with_threshold(f32::NEG_INFINITY).is_match(score);
        if can_match { self.calibration.compute_probability(score.value) } else { 0.0 }
    }

    /// The same rule for a topic that gives `empty_score` to a document without any weighted word.
    pub fn with_empty_score(self, empty_score: f32) -> Self {
        Self { empty_score: Some(empty_score), ..self }
    }

    /// The same rule at another threshold.
    pub fn with_threshold(self, threshold: f32) -> Self {
        Self { threshold, ..self }
    }

    /// The minimum score of a match.
    pub fn get_threshold(self) -> f32 {
        self.threshold
    }

    /// Whether `score` matches. For a model's document, use [`ScoredDocuments::is_match`].
    #[inline]
    pub fn is_match(self, score: Score) -> bool {
        !score.is_filtered_out & (score.value >= self.threshold) & (Some(score.value) != self.empty_score)
    }
}

/// The index of the first of the highest `ranking_keys`: among exclusive topics, the only one that can match.
pub(crate) fn find_best_index(ranking_keys: impl IntoIterator<Item = f32>) -> Option<usize> {
    let best =
        ranking_keys.into_iter().enumerate().reduce(|best, next| if next.1 > best.1 { next } else { best });
    best.map(|(index, _)| index)
}

/// One topic of an exclusive codebook, on a model.
#[derive(Clone, Debug)]
pub(crate) struct Competitor {
    /// The index of each document's best topic.
    pub winners: Arc<Vec<u16>>,
    pub topic_index: usize,
}

/// The scores and matches of a range of documents. Clones share the scores.
#[derive(Clone, Debug)]
pub struct ScoredDocuments {
    range: DocumentRange,
    // Not `Arc<[f32]>`, whose construction copies the scores.
    ranking_keys: Arc<Vec<f32>>,
    /// By document index, or empty.
    marks: Arc<Vec<Option<bool>>>,
    decision: Decision,
    competitor: Option<Competitor>,
}

impl ScoredDocuments {
    /// `ranking_keys` has one entry for each document of `range`.
    pub fn new(range: DocumentRange, ranking_keys: Vec<f32>, decision: Decision) -> Self {
        Self {
            range,
            ranking_keys: Arc::new(ranking_keys),
            decision,
            competitor: None,
            marks: Arc::default(),
        }
    }

    pub(super) fn with_marks(self, marks: Arc<Vec<Option<bool>>>) -> Self {
        Self { marks, ..self }
    }

    /// The mark that decides whether `document` matches, whatever its score.
    #[inline]
    pub fn get_mark(&self, document: DocumentIndex) -> Option<bool> {
        *self.marks.get(document.to_usize())?
    }

    /// The same scores, of which only those of the documents that `competitor` wins can match.
    pub(super) fn with_competitor(self, competitor: Option<Competitor>) -> Self {
        Self { competitor, ..self }
    }

    /// The same matches, with the outranked documents filtered out, so that a threshold alone separates them.
    pub fn filter_outranked(&self) -> Self {
        if self.competitor.is_none() {
            return self.clone();
        }
        let keys = self.range.iter().zip(self.iter_scores()).map(|(document, score)| {
            Score { is_filtered_out: score.is_filtered_out || self.is_outranked(document), ..score }
                .to_ranking_key()
        });
        Self { ranking_keys: Arc::new(keys.collect()), ..self.clone() }
    }

    /// Whether another topic of an exclusive codebook wins `document`, which then matches at no threshold.
    #[inline]
    pub fn is_outranked(&self, document: DocumentIndex) -> bool {
        self.competitor.as_ref().is_some_and(|own| usize::from(own.winners[document]) != own.topic_index)
    }

    /// The same scores at another threshold.
    pub fn with_threshold(&self, threshold: f32) -> Self {
        Self { decision: self.decision.with_threshold(threshold), ..self.clone() }
    }

    /// The scored documents.
    pub fn get_range(&self) -> DocumentRange {
        self.range
    }

    /// The rule for bare scores.
    pub fn get_decision(&self) -> Decision {
        self.decision
    }

    /// The minimum score of a match.
    pub fn get_threshold(&self) -> f32 {
        self.decision.threshold
    }

    /// Each document's [`Score::to_ranking_key`], indexed by its offset in the range.
    pub fn get_ranking_keys(&self) -> &[f32] {
        &self.ranking_keys
    }

    /// The ranking key of `document`, which must be in the range.
    #[inline]
    pub fn get_ranking_key(&self, document: DocumentIndex) -> f32 {
        self.ranking_keys[self.range.get_offset(document)]
    }

    /// The score of `document`, which must be in the range.
    #[inline]
    pub fn get_score(&self, document: DocumentIndex) -> Score {
        Score::from_ranking_key(self.get_ranking_key(document))
    }

    /// Whether `document`, which must be in the range, matches.
    #[inline]
    pub fn is_match(&self, document: DocumentIndex) -> bool {
        self.get_mark(document).unwrap_or_else(|| self.decision.is_match(self.get_score(document)))
            && !self.is_outranked(document)
    }

    /// The probability that `document`, which must be in the range, is relevant. A mark makes it 0 or 1.
    #[inline]
    pub fn get_probability(&self, document: DocumentIndex) -> f32 {
        self.get_mark(document)
            .map_or_else(|| self.decision.compute_probability(self.get_score(document)), f32::from)
    }

    /// The scores in document order.
    pub fn iter_scores(&self) -> impl ExactSizeIterator<Item = Score> + Clone {
        self.ranking_keys.iter().map(|&key| Score::from_ranking_key(key))
    }

    /// The matching documents in ascending order.
    pub fn iter_matches(&self) -> impl Iterator<Item = DocumentIndex> {
        self.range.iter().filter(|&document| self.is_match(document))
    }

    /// The number of matching documents.
    pub fn count_matches(&self) -> usize {
        self.iter_matches().count()
    }

    /// The threshold at which the number of matches is nearest to `match_count`. Tied scores match together.
    pub fn find_threshold(&self, match_count: usize) -> f32 {
        // Documents whose match does not depend on the threshold are not candidates.
        let none = self.with_threshold(f32::INFINITY);
        let all = self.with_threshold(f32::NEG_INFINITY);
        let candidates = all.iter_matches().filter(|&document| !none.is_match(document));
        let mut values = Vec::from_iter(candidates.map(|document| self.get_score(document).value));
        let count = match_count.saturating_sub(none.count_matches());
        let Some(last_index) = values.len().checked_sub(1) else { return self.get_threshold() };
        let cutoff = *values.select_nth_unstable_by(count.min(last_index), |a, b| b.total_cmp(a)).1;
        let above_count = values.iter().filter(|&&value| value > cutoff).count();
        let inclusive_count = values.iter().filter(|&&value| value >= cutoff).count();
        let is_included = inclusive_count.abs_diff(count) < count - above_count;
        // Halfway to the neighboring score, so that rounding in a saved topic changes no match.
        let gaps = values.iter().map(|value| if is_included { cutoff - value } else { value - cutoff });
        let margin = gaps.filter(|&gap| gap > 0.0).fold(1.0, f32::min) / 2.0;
        if is_included { cutoff - margin } else { (cutoff + margin).max(cutoff.next_up()) }
    }

    /// Whether each document matches, indexed by its offset in the range.
    pub fn to_match_flags(&self) -> Vec<bool> {
        self.range.iter().map(|document| self.is_match(document)).collect()
    }
}

/// The patterns that a matching document must contain, and those that it must not.
#[derive(Clone)]
pub(super) struct Filters<T> {
    pub required: Vec<T>,
    pub excluded: Vec<T>,
}

impl<T> Filters<T> {
    pub fn map_patterns<U>(&self, mut convert: impl FnMut(&T) -> U) -> Filters<U> {
        let required = self.required.iter().map(&mut convert).collect();
        Filters { required, excluded: self.excluded.iter().map(convert).collect() }
    }
}

#[cfg(test)]
#[path = "../../tests/unit/decision.rs"]
mod tests;
