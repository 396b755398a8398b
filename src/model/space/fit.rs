//! Fits the space that the options select.

use ndarray::{Array2, s};
use rayon::prelude::*;

use super::diffusion::diffuse_vectors;
use super::matrix::DocumentTermMatrix;
use super::params::TermRankingParams;
use super::pretrained::PretrainedView;
use super::projection::Projection;
use super::style::compute_style_vectors;
use super::topic_length::fit::fit_topic_length_space;
use crate::Result;
use crate::linalg::sparse::{self, SparseMatrix};
use crate::linalg::svd::{SvdParams, compute_truncated_svd};
use crate::linalg::{dense, vector};
use crate::model::options::{ModelOptions, Space};
use crate::progress::Progress;

pub fn fit_space(
    matrix: &DocumentTermMatrix,
    pretrained: Option<&PretrainedView>,
    options: &ModelOptions,
    progress: Progress,
) -> Result<Projection> {
    let x = &matrix.x;
    let rank = options.choose_dimension_count(x.rows.get_row_count());
    let report = |fraction| progress("Finding concepts", fraction);
    let fit_lsi = |rank, params| compute_truncated_svd(x, rank, params, &report).map(|svd| svd.right_vectors);
    match options.space {
        Space::Lsi => Ok(Projection::new(matrix, fit_lsi(rank, SvdParams::ACCURATE)?)),
        Space::TopicLength => fit_topic_length_space(matrix, options.get_penalty(), rank, progress),
        Space::Smooth => {
            let style = compute_style_vectors(matrix, rank, &|_| report(0.0))?;
            let subject =
                sparse::multiply_matrices(&x.rows, &fit_lsi(rank - style.ncols(), SvdParams::FAST)?);
            let report = |fraction| progress("Finding neighbors", fraction);
            let mut diffused = diffuse_vectors(&x.rows, subject, pretrained, &report)?;
            if pretrained.is_some() {
                diffused = reduce_dimensions(diffused, rank - style.ncols());
            }
            let targets = dense::concatenate_columns(&diffused, &style);
            drop(diffused);
            Projection::from_targets(matrix, pretrained, targets, progress)
        }
    }
}

/// The rows' coordinates along their first `max_count` principal axes.
fn reduce_dimensions(mut rows: Array2<f32>, max_count: usize) -> Array2<f32> {
    dense::center_rows(&mut rows);
    let axes = dense::decompose_symmetric(&dense::compute_gram_matrix(&rows)).vectors;
    let axes = axes.slice(s![.., ..max_count.min(rows.ncols())]);
    dense::multiply_matrices(&rows, axes.as_standard_layout().view())
}

pub struct TermDirections {
    /// Each feature's normalized covariance with the concepts.
    pub directions: Array2<f32>,
    /// Higher for a frequent term whose documents are close together.
    pub reliabilities: Vec<f32>,
}

impl TermDirections {
    pub fn new(matrix: &DocumentTermMatrix, centered_vectors: &Array2<f32>) -> Self {
        const PARAMS: TermRankingParams = TermRankingParams::DEFAULT;
        let mut directions = sparse::multiply_matrices(&matrix.x.columns, centered_vectors);
        let totals = matrix.x.columns.map_row_values(|values| (values.len(), values.iter().sum::<f32>()));
        let rows = dense::par_rows_mut(&mut directions).zip(totals).enumerate();
        let reliabilities = rows.map(|(rank, (row, (document_frequency, sum)))| {
            let concentration = vector::normalize_vector(row) / (sum + 1e-9);
            let support = (document_frequency as f32 / PARAMS.reliable_frequency).min(1.0);
            let frequency_prior = (rank as f32 + PARAMS.rank_offset).powf(PARAMS.rank_exponent);
            (support * concentration.sqrt()).powf(PARAMS.reliability_exponent) * frequency_prior
        });
        let mut reliabilities: Vec<f32> = reliabilities.collect();
        // With no concepts, the iterator has no rows.
        reliabilities.resize(directions.nrows(), 0.0);
        Self { directions, reliabilities }
    }
}
