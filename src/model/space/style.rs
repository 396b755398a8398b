//! A few axes for a text's style, such as sentiment or genre, as opposed to its subject.
//!
//! Subject terms are rare and bursty. LSI without idf, and with bursty terms damped, finds the rest.

use ndarray::Array2;

use super::matrix::DocumentTermMatrix;
use super::params::StyleParams;
use crate::Result;
use crate::linalg::sparse::{self, SparseMatrix};
use crate::linalg::{count_matrix, dense, svd};
use crate::progress::StageProgress;

const PARAMS: StyleParams = StyleParams::DEFAULT;

/// The fit documents' style vectors, with their fraction of a space of `rank` concepts.
pub fn compute_style_vectors(
    matrix: &DocumentTermMatrix,
    rank: usize,
    progress: StageProgress,
) -> Result<Array2<f32>> {
    let axis_count = (rank / PARAMS.concepts_per_axis).min(PARAMS.max_axis_count);
    let axis_count = if axis_count < PARAMS.min_axis_count { 0 } else { axis_count };
    let term_statistics = matrix.mean_term_frequencies.iter().zip(&matrix.idf);
    let damping = Vec::from_iter(term_statistics.map(|(tf, idf)| tf.powf(PARAMS.burstiness_exponent) / idf));
    let x = count_matrix::scale_columns(&matrix.x, &damping);
    let axes = svd::compute_truncated_svd(&x, axis_count, PARAMS.svd, progress)?.right_vectors;
    let mut vectors = sparse::multiply_matrices(&x.rows, &axes);
    dense::normalize_rows(&mut vectors);
    dense::center_rows(&mut vectors);
    dense::normalize_rows(&mut vectors);
    let mean_length = x.rows.get_entry_count() as f32 / x.rows.get_row_count() as f32;
    Ok(vectors * (PARAMS.full_weight * (mean_length / PARAMS.full_weight_length).min(1.0)))
}
