//! The scores and relevance labels on which a topic's parameters are chosen.

use crate::Result;
use crate::corpus::Split;
use crate::ids::{DocumentRange, LabelId};
use crate::stats::RankingMetrics;
use crate::topic::{Definition, Ranker};

/// The length of the prefix of a split that is scored in computations that are repeated many times.
pub(super) const MAX_SAMPLE_SIZE: usize = 20_000;

/// Of `values`, one for each document of `range`, those of the labeled documents that `ranker` has no mark on.
pub fn select_measurable<T>(
    ranker: &Ranker,
    range: DocumentRange,
    values: impl IntoIterator<Item = T>,
) -> Vec<T> {
    let documents = ranker.get_model().get_documents();
    let is_measurable = |document| documents.is_labeled(document) && !ranker.is_marked(document);
    range
        .iter()
        .zip(values)
        .filter_map(|(document, value)| is_measurable(document).then_some(value))
        .collect()
}

/// Two parallel arrays with an entry for each document.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LabeledScores {
    /// The ranking keys.
    pub scores: Vec<f32>,
    /// Whether the document is relevant.
    pub relevance_labels: Vec<bool>,
}

impl LabeledScores {
    /// The first 20,000 dev documents, less the unlabeled and those marked in `definition`: they are training data.
    pub fn from_dev_split(ranker: &Ranker, definition: &Definition, label: LabelId) -> Result<Self> {
        let documents = ranker.get_model().get_documents();
        let sample = documents.get_split_range(Split::Dev).take_prefix(MAX_SAMPLE_SIZE);
        let mut is_marked = vec![false; sample.len()];
        let marked = definition.marks.keys().filter_map(|id| documents.find_document(id));
        for document in marked.filter(|&document| sample.contains(document)) {
            is_marked[sample.get_offset(document)] = true;
        }
        let scored = ranker.score_documents(sample)?.filter_outranked();
        let all_labels = documents.compute_relevance_labels(label, sample);
        let offsets = documents
            .select_labeled(sample, 0..sample.len())
            .into_iter()
            .filter(|&offset| !is_marked[offset]);
        Ok(Self {
            scores: offsets.clone().map(|offset| scored.get_ranking_keys()[offset]).collect(),
            relevance_labels: offsets.map(|offset| all_labels[offset]).collect(),
        })
    }

    /// `None` unless both classes occur.
    pub fn compute_metrics(&self) -> Option<RankingMetrics> {
        RankingMetrics::new(&self.scores, &self.relevance_labels)
    }
}
