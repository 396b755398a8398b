//! Learns what distinguishes competing topics from the documents that each of them wins.
//!
//! Each round divides the documents between the topics by a softmax of their scores. It then fits two linear
//! scores to each topic: the log ratio of each term's observed and expected count, and the centroid in the space.

use std::sync::Arc;

use ndarray::Array2;
use rayon::prelude::*;

use super::params::COMPETITION;
use super::scores::iter_rows;
use crate::Result;
use crate::ids::{DocumentIndex, DocumentRange, TermId};
use crate::linalg::sparse::{self, Csr, CsrCscPair};
use crate::linalg::{dense, vector};
use crate::model::{Model, Posting};
use crate::text::{compute_idf, compute_tf_weight};
use crate::topic::{Adjustment, find_best_index, is_feedback_term};

const MIN_VARIANCE: f32 = 1e-10;

/// The input of [`fit_adjustments`].
pub struct TrainingSet<'a> {
    pub model: &'a Model,
    /// Within the fit range.
    pub range: DocumentRange,
    /// The independent topics' ranking keys, with a row for each document.
    pub scores: Array2<f32>,
    /// A document whose best topic scores it below that topic's minimum belongs to none, and trains none.
    pub min_scores: &'a [f32],
    /// The documents that are marked as relevant, in ascending order.
    pub marked_documents: Vec<DocumentIndex>,
}

/// The part of one document that belongs to one topic.
struct Membership {
    offset: usize,
    topic_index: usize,
    weight: f32,
}

/// An adjustment for each topic.
pub fn fit_adjustments(set: &TrainingSet) -> Result<Vec<Adjustment>> {
    let topic_count = set.min_scores.len();
    let term_ids: Arc<[TermId]> = select_terms(set.model, set.range)?.into();
    let terms = build_term_matrix(set.model, set.range, &term_ids)?;
    let vectors = set.model.get_concepts().read_document_vectors(set.range)?;
    let output_scale = 1.0 / (1.0 + COMPETITION.term_weight + COMPETITION.centroid_weight);
    let fit_round = |scores: &Array2<f32>| {
        let memberships = list_memberships(set, scores);
        let fit_terms = || {
            let weights = compute_log_ratios(&terms, &memberships, topic_count);
            LearnedScore::new(sparse::multiply_matrices(&terms, &weights), weights, COMPETITION.term_weight)
        };
        let fit_centroids = || {
            let weights = compute_centroids(&vectors, &memberships, topic_count);
            LearnedScore::new(
                dense::multiply_matrices(&vectors, weights.view()),
                weights,
                COMPETITION.centroid_weight,
            )
        };
        <[LearnedScore; 2]>::from(rayon::join(fit_terms, fit_centroids))
    };
    let mut learned = fit_round(&set.scores);
    for _ in 1..COMPETITION.round_count {
        learned = fit_round(&combine_scores(&set.scores, &learned, output_scale));
    }
    let [term_score, centroid_score] = &learned;
    let build_adjustment = |topic_index| Adjustment {
        direction: centroid_score.list_scaled_weights(topic_index),
        terms: term_ids.clone(),
        term_weights: term_score.list_scaled_weights(topic_index),
        output_scale,
    };
    Ok((0..topic_count).map(build_adjustment).collect())
}

/// The terms that occur repeatedly in `range`, except personal names.
fn select_terms(model: &Model, range: DocumentRange) -> Result<Vec<TermId>> {
    let vocabulary = model.get_vocabulary();
    let mut terms = Vec::new();
    for term in (0..vocabulary.get_weighted_term_count()).map(TermId::new) {
        if is_feedback_term(vocabulary, term)
            && model.get_postings(term)?.iter_range(range).len() >= COMPETITION.min_document_frequency
        {
            terms.push(term);
        }
    }
    Ok(terms)
}

/// The tf weights, with a row for each document of `range` and a column for each of `terms`.
fn build_term_matrix(model: &Model, range: DocumentRange, terms: &[TermId]) -> Result<Csr> {
    let lengths = model.get_documents().get_lengths();
    let to_entry = |Posting { document, count }| {
        (range.get_offset(document) as u32, compute_tf_weight(count, lengths[document]))
    };
    let postings = terms.iter().map(|&term| model.get_postings(term)).collect::<Result<Vec<_>>>()?;
    let columns = postings.iter().map(|postings| postings.iter_range(range).map(to_entry));
    Ok(CsrCscPair::from_columns(sparse::build_csr(range.len(), 0, columns)).rows)
}

fn list_memberships(set: &TrainingSet, scores: &Array2<f32>) -> Vec<Membership> {
    let mut memberships = Vec::new();
    for (offset, row) in iter_rows(scores).enumerate() {
        let best = find_best_index(row.iter().copied());
        let Some(best) = best.filter(|&best| set.scores[[offset, best]] >= set.min_scores[best]) else {
            continue;
        };
        let start = memberships.len();
        for (topic_index, score) in row.iter().enumerate() {
            if row[best] - score <= COMPETITION.max_margin {
                let weight = (COMPETITION.inverse_temperature * (score - row[best])).exp();
                memberships.push(Membership { offset, topic_index, weight });
            }
        }
        let is_marked = set.marked_documents.binary_search(&set.range.get_document(offset)).is_ok();
        let document_weight = if is_marked { COMPETITION.mark_weight } else { 1.0 };
        let total: f32 = memberships[start..].iter().map(|membership| membership.weight).sum();
        memberships[start..].iter_mut().for_each(|membership| membership.weight *= document_weight / total);
    }
    memberships
}

/// √idf · ln(observed ÷ expected document frequency), with a row for each term and a column for each topic.
fn compute_log_ratios(terms: &Csr, memberships: &[Membership], topic_count: usize) -> Array2<f32> {
    let mut frequencies = vec![0.0; terms.cols()];
    terms.indices().iter().for_each(|&column| frequencies[column as usize] += 1.0);
    let mut counts = dense::allocate_zeros(terms.cols(), topic_count);
    let entries = dense::as_slice_mut(&mut counts);
    let mut token_shares = vec![0.0; topic_count];
    for &Membership { offset, topic_index, weight } in memberships {
        let columns = sparse::get_row(terms, offset).columns;
        columns.iter().for_each(|&column| entries[column as usize * topic_count + topic_index] += weight);
        token_shares[topic_index] += weight * columns.len() as f32 / terms.nnz().max(1) as f32;
    }
    dense::par_rows_mut(&mut counts).zip(frequencies).for_each(|(row, frequency)| {
        let idf = compute_idf(terms.rows(), frequency as usize);
        for (count, share) in row.iter_mut().zip(&token_shares) {
            let ratio = (*count + COMPETITION.pseudocount) / (frequency * share + COMPETITION.pseudocount);
            *count = idf.sqrt() * ratio.ln();
        }
    });
    counts
}

/// A unit column for each topic, or zeros for a topic without documents.
fn compute_centroids(vectors: &Array2<f32>, memberships: &[Membership], topic_count: usize) -> Array2<f32> {
    let dimension_count = vectors.ncols();
    let rows = Vec::from_iter(iter_rows(vectors));
    let mut centroids = dense::allocate_zeros(topic_count, dimension_count);
    for &Membership { offset, topic_index, weight } in memberships {
        let centroid =
            &mut dense::as_slice_mut(&mut centroids)[topic_index * dimension_count..][..dimension_count];
        vector::add_scaled_vector(centroid, weight, rows[offset]);
    }
    dense::normalize_rows(&mut centroids);
    dense::transpose_matrix(centroids.view())
}

/// One linear score for every topic. Each matrix has a column for each topic.
struct LearnedScore {
    weights: Array2<f32>,
    /// For each document, before centering and scaling.
    values: Array2<f32>,
    means: Vec<f32>,
    scales: Vec<f32>,
}

impl LearnedScore {
    /// Chooses scales that give the centered `values` the root mean square `target`.
    fn new(values: Array2<f32>, weights: Array2<f32>, target: f32) -> Self {
        let means = dense::compute_mean_row(values.view());
        let squares = dense::compute_column_dots(&values, &values).into_iter().zip(&means);
        let variances = Vec::from_iter(squares.map(|(sum, mean)| sum / values.nrows() as f32 - mean * mean));
        let exponent = -COMPETITION.equalization_exponent / 2.0;
        let equalize = |&variance: &f32| if variance > MIN_VARIANCE { variance.powf(exponent) } else { 0.0 };
        let mut scales = Vec::from_iter(variances.iter().map(equalize));
        let total: f32 =
            variances.iter().zip(&scales).map(|(variance, scale)| variance * scale * scale).sum();
        let factor = target / (total / scales.len() as f32).max(MIN_VARIANCE).sqrt();
        scales.iter_mut().for_each(|scale| *scale *= factor);
        Self { weights, values, means, scales }
    }

    fn list_scaled_weights(&self, topic_index: usize) -> Vec<f32> {
        iter_rows(&self.weights).map(|row| row[topic_index] * self.scales[topic_index]).collect()
    }
}

/// `output_scale` · (`independent` + the centered and scaled `learned` scores).
fn combine_scores(independent: &Array2<f32>, learned: &[LearnedScore], output_scale: f32) -> Array2<f32> {
    let topic_count = independent.ncols();
    let mut scores = independent.clone();
    dense::par_rows_mut(&mut scores).enumerate().for_each(|(offset, row)| {
        for LearnedScore { values, means, scales, .. } in learned {
            let values = &dense::as_slice(values)[offset * topic_count..][..topic_count];
            for (((score, value), mean), scale) in row.iter_mut().zip(values).zip(means).zip(scales) {
                *score += (value - mean) * scale;
            }
        }
        row.iter_mut().for_each(|score| *score *= output_scale);
    });
    scores
}
