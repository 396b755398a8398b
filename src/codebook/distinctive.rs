//! The terms that distinguish a set of documents from another.

use crate::Result;
use crate::ids::{DocumentIndex, TermId};
use crate::linalg::vector::select_top_k;
use crate::model::Model;
use crate::topic::is_feedback_term;

/// A term in a single document of a set is not evidence about the set.
const MIN_DOCUMENT_FREQUENCY: f32 = 2.0;
/// Nor does a term in a smaller fraction of its documents describe it.
const MIN_DOCUMENT_FRACTION: f32 = 0.05;

/// Each feature's document frequency in a set of documents.
pub struct TermFrequencies {
    frequencies: Vec<f32>,
    document_count: usize,
}

impl TermFrequencies {
    /// Documents outside the fit range are skipped, so that no held-out document suggests a keyword.
    pub fn from_documents(model: &Model, documents: impl IntoIterator<Item = DocumentIndex>) -> Result<Self> {
        let mut frequencies = vec![0.0; model.get_vocabulary().get_feature_count()];
        let mut document_count = 0;
        let fit_range = model.get_documents().get_fit_range();
        for document in documents.into_iter().filter(|&document| fit_range.contains(document)) {
            model
                .get_documents()
                .read_feature_counts(document)?
                .for_each(|entry| frequencies[entry.term] += 1.0);
            document_count += 1;
        }
        Ok(Self { frequencies, document_count })
    }

    /// The surface forms of the terms with the highest frequency · ln²(rate ÷ rate in `reference`), best first.
    pub fn select_distinctive_words(
        &self,
        model: &Model,
        reference: &Self,
        max_count: usize,
        is_eligible: impl Fn(&str) -> bool,
    ) -> Vec<String> {
        let vocabulary = model.get_vocabulary();
        let size_ratio = self.document_count as f32 / (reference.document_count + 1) as f32;
        let min_frequency = MIN_DOCUMENT_FREQUENCY.max(MIN_DOCUMENT_FRACTION * self.document_count as f32);
        let compute_score = |term: TermId| {
            let frequency = self.frequencies[term];
            let is_candidate = frequency >= min_frequency && is_feedback_term(vocabulary, term);
            let expected = (reference.frequencies[term] + 1.0) * size_ratio;
            if is_candidate { frequency * (frequency / expected).ln().max(0.0).powi(2) } else { 0.0 }
        };
        let scores = Vec::from_iter(vocabulary.iter_features().map(compute_score));
        let terms = select_top_k(&scores, scores.len(), 0.0).into_iter().map(TermId::new);
        let words = terms.map(|term| vocabulary.get_surface_form(term));
        words.filter(|word| is_eligible(word)).take(max_count).map(String::from).collect()
    }
}
