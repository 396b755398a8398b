//! Scores of passages → scores of whole documents.

use crate::ids::DocumentIndex;
use crate::model::SourceDocuments;
use crate::topic::decision::ScoredDocuments;

/// A whole document's result under one topic. It matches if any passage does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceScore {
    /// The matching passage with the highest score or, if none matches, the passage with the highest score.
    pub best: DocumentIndex,
    /// The number of matching passages.
    pub match_count: usize,
    /// The number of passages, which is 1 in a model without passages.
    pub passage_count: usize,
}

impl SourceScore {
    /// Aggregates those of `units` that are in `scored`. `None` if there is none.
    pub fn from_units(units: &[DocumentIndex], scored: &ScoredDocuments) -> Option<Self> {
        let units = units.iter().copied().filter(|&unit| scored.get_range().contains(unit));
        let get_rank = |unit| (scored.is_match(unit), scored.get_ranking_key(unit));
        Some(Self {
            best: units
                .clone()
                .reduce(|best, unit| if get_rank(unit) > get_rank(best) { unit } else { best })?,
            match_count: units.clone().filter(|&unit| scored.is_match(unit)).count(),
            passage_count: units.count(),
        })
    }

    /// Whether the document matches.
    pub fn is_match(self) -> bool {
        self.match_count > 0
    }

    /// The fraction of its passages that match.
    pub fn compute_share(self) -> f32 {
        self.match_count as f32 / self.passage_count as f32
    }
}

/// The result of each document that has a unit in `scored`, in the corpus's order.
pub fn aggregate_sources(sources: SourceDocuments, scored: &ScoredDocuments) -> Vec<SourceScore> {
    sources.iter().filter_map(|source| SourceScore::from_units(sources.get_units(source), scored)).collect()
}

/// The number of whole documents that match.
pub fn count_source_matches(sources: SourceDocuments, scored: &ScoredDocuments) -> usize {
    let mut is_match = vec![false; sources.len()];
    scored.iter_matches().for_each(|unit| is_match[sources.get_source(unit)] = true);
    is_match.into_iter().filter(|&is_match| is_match).count()
}

/// The [`best`](SourceScore::best) unit of each document in `scored`, which stands for it in an evaluation.
pub fn select_best_units(sources: SourceDocuments, scored: &ScoredDocuments) -> Vec<DocumentIndex> {
    if !sources.has_passages() {
        return scored.get_range().iter().collect();
    }
    aggregate_sources(sources, scored).into_iter().map(|score| score.best).collect()
}
