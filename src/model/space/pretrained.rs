//! Pretrained vectors as a second view of each document, linear in its terms like the first.

use ndarray::{Array2, s};
use rayon::prelude::*;

use super::params::PretrainedParams;
use crate::embeddings::{EmbeddingChoice, EmbeddingTable};
use crate::ids::DocumentRange;
use crate::linalg::sparse::{self, CsrCscPair};
use crate::linalg::{dense, vector};
use crate::model::postings::{Posting, Postings};
use crate::text::{DocumentLength, Language, compute_idf, compute_tf_weight};

const PARAMS: PretrainedParams = PretrainedParams::DEFAULT;

/// The weight of pretrained vectors against the corpus's own statistics, from 0 to 1. A corpus of many long
/// texts knows its words better than the vectors do.
pub fn choose_pretrained_share(
    choice: &EmbeddingChoice,
    language: Language,
    lengths: &[DocumentLength],
) -> f32 {
    let mut counts = Vec::from_iter(lengths.iter().map(|length| length.distinct_count));
    let median_length = *counts.select_nth_unstable(lengths.len() / 2).1 as f32;
    let entry_count = counts.iter().map(|&count| count as f32).sum::<f32>();
    let compute_decay = |value: f32, range: std::ops::Range<f32>| {
        ((range.end / value.max(1.0)).ln() / (range.end / range.start).ln()).clamp(0.0, 1.0)
    };
    let decay = compute_decay(median_length, PARAMS.median_lengths)
        .max(compute_decay(entry_count, PARAMS.entry_counts));
    let share = PARAMS.max_share * decay;
    match choice {
        EmbeddingChoice::Named(_) => share.max(PARAMS.min_named_share),
        EmbeddingChoice::Auto if language == Language::ENGLISH && share >= PARAMS.min_auto_share => share,
        _ => 0.0,
    }
}

/// Whether the vectors know the corpus's language: most of its `frequent_words` are single tokens.
pub fn is_language_covered(table: &EmbeddingTable, frequent_words: &[&str]) -> bool {
    let sample = &frequent_words[..frequent_words.len().min(PARAMS.coverage_sample_size)];
    let known_count = sample.iter().filter(|word| table.segmenter.segment_word(word).len() == 1).count();
    known_count as f32 >= PARAMS.min_coverage * sample.len() as f32
}

/// The factor of a term's pretrained vector in a document's.
pub fn compute_vector_weight(document_count: usize, document_frequency: usize) -> f32 {
    (compute_idf(document_count, document_frequency) / PARAMS.full_weight_idf).min(1.0)
}

pub struct PretrainedView {
    pub share: f32,
    /// Fit documents × principal axes. Centered, with a mean squared norm of 1.
    pub document_vectors: Array2<f32>,
    /// The mean that was subtracted.
    pub mean: Vec<f32>,
    /// Terms × principal axes: what a term adds to a document's vector, per unit of tf weight.
    pub term_vectors: Array2<f32>,
    /// Pretrained dimensions × principal axes.
    pub axes: Array2<f32>,
}

impl PretrainedView {
    /// `vectors` and `postings` have an entry for each weighted term, and `lengths` for each fit document.
    pub fn new(
        share: f32,
        mut vectors: Array2<f32>,
        postings: &[Postings],
        lengths: &[DocumentLength],
    ) -> Self {
        let columns = postings.iter().map(|list| list.iter_range(DocumentRange::new(0..lengths.len())));
        let frequencies = Vec::from_iter(columns.clone().map(|column| column.len()));
        dense::par_rows_mut(&mut vectors).zip(&frequencies).for_each(|(row, &frequency)| {
            let weight = compute_vector_weight(lengths.len(), frequency);
            row.iter_mut().for_each(|value| *value *= weight);
        });
        let to_entry = |Posting { document, count }| {
            (document.to_usize() as u32, compute_tf_weight(count, lengths[document]))
        };
        let columns = sparse::build_csr(
            lengths.len(),
            frequencies.iter().sum(),
            columns.map(|list| list.map(to_entry)),
        );
        let tf = CsrCscPair::from_columns(columns).rows;

        let sample = CsrCscPair::from_first_rows(&tf, lengths.len().min(PARAMS.max_pca_documents)).rows;
        let mut sample = sparse::multiply_matrices(&sample, &vectors);
        dense::center_rows(&mut sample);
        let eigen = dense::decompose_symmetric(&dense::compute_gram_matrix(&sample));
        let axis_count = PARAMS.axis_count.min(vectors.ncols());
        let variance = eigen.values[..axis_count].iter().sum::<f64>() as f32 / sample.nrows() as f32;
        // A corpus of copies has only rounding noise, which must not be scaled up.
        let energy =
            vector::dot(dense::as_slice(&vectors), dense::as_slice(&vectors)) / vectors.nrows() as f32;
        let scale = if variance > PARAMS.min_relative_variance * energy { variance.powf(-0.5) } else { 0.0 };
        let axes = eigen.vectors.slice(s![.., ..axis_count]).as_standard_layout().mapv(|value| value * scale);
        let term_vectors = dense::multiply_matrices(&vectors, axes.view());
        let mut document_vectors = sparse::multiply_matrices(&tf, &term_vectors);
        let mean = dense::center_rows(&mut document_vectors);
        Self { share, document_vectors, mean, term_vectors, axes }
    }
}
