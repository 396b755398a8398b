//! Pseudo-relevance feedback: exact-match weights on the terms of the top-ranked documents.

use crate::Result;
use crate::ids::TermId;
use crate::linalg::vector::{compute_mean_std_dev, select_top_k};
use crate::model::{Model, TermCount, TermKind, Vocabulary};
use crate::topic::params::{ITERATION, PRF};
use crate::topic::ranking::function::{LinearModel, ScoreFunction, Weighted};

/// Whether feedback may add `term`, which it may not if that identifies a person.
pub fn is_feedback_term(vocabulary: Vocabulary, term: TermId) -> bool {
    match vocabulary.get_kind(term) {
        TermKind::Word => true,
        TermKind::Name => vocabulary.get_document_frequency(term) >= ITERATION.min_name_frequency,
        TermKind::AddressPart | TermKind::Identifier => false,
    }
}

/// The terms that best distinguish the top documents from the corpus, weighted relative to the keywords.
pub fn select_prf_terms(
    model: &Model,
    linear: &LinearModel,
    keyword_std_dev: f32,
    excluded_term_ids: &[TermId],
) -> Result<Vec<Weighted<TermId>>> {
    let documents = model.get_documents();
    let vocabulary = model.get_vocabulary();
    let fit_range = documents.get_fit_range();
    let mut boosted = linear.clone();
    boosted.scale_lexical_weights(PRF.keyword_boost);
    let scores = boosted.compute_scores(model, fit_range)?;
    let depth = (PRF.document_count + 1).min(fit_range.len().div_ceil(PRF.corpus_divisor));
    let top_offsets = select_top_k(&scores, depth, f32::MIN);
    let margins =
        top_offsets.iter().map(|&offset| scores[offset] - scores[top_offsets[top_offsets.len() - 1]]);
    let total_margin = margins.clone().sum::<f32>().max(f32::MIN_POSITIVE);

    let mut term_scores = vec![0.0; vocabulary.get_feature_count()];
    for (&offset, margin) in top_offsets.iter().zip(margins) {
        let document = fit_range.get_document(offset);
        let length = documents.get_lengths()[document];
        let counts = documents.read_feature_counts(document)?;
        for TermCount { term, count } in counts.filter(|entry| is_feedback_term(vocabulary, entry.term)) {
            term_scores[term] +=
                margin / total_margin * model.get_average_length().compute_bm25_tf(count, length);
        }
    }
    for &term in excluded_term_ids.iter().filter(|&&term| vocabulary.is_feature(term)) {
        term_scores[term] = 0.0;
    }
    let corpus_rates = model.get_concepts().get_mean_bm25_values();
    for (rate, corpus_rate) in term_scores.iter_mut().zip(corpus_rates).filter(|(rate, _)| **rate > 0.0) {
        *rate *= (*rate / (corpus_rate + 1.0 / fit_range.len() as f32)).max(1.0).ln().powi(2);
    }

    let weigh_term = |index| Weighted { item: TermId::new(index), weight: term_scores[index] };
    let prf_terms = select_top_k(&term_scores, PRF.term_count, 0.0).into_iter().map(weigh_term).collect();
    let mut prf = LinearModel { prf_terms, ..LinearModel::default() };
    // As if one document lacked the first term: in a corpus of duplicates, all of them contain it.
    let min_std_dev = prf.prf_terms.first().map_or(1.0, |term| term.weight / (fit_range.len() as f32).sqrt());
    let std_dev = compute_mean_std_dev(&prf.compute_scores(model, fit_range)?).std_dev.max(min_std_dev);
    let narrowness = (keyword_std_dev / PRF.narrow_std_dev).min(1.0).powi(2);
    prf.scale_lexical_weights(PRF.weight * keyword_std_dev * narrowness / std_dev);
    Ok(prf.prf_terms)
}
