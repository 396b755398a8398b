//! Topic Length Model → projection.

use ndarray::{Array1, aview1};

use super::solver::TopicLengthModel;
use crate::Result;
use crate::linalg::dense;
use crate::linalg::sparse::{self, CsrCscPair, SparseMatrix};
use crate::model::space::matrix::DocumentTermMatrix;
use crate::model::space::params::TopicLengthParams;
use crate::model::space::projection::{Projection, compute_whitening_scales, fit_ridge};
use crate::progress::Progress;

const PARAMS: TopicLengthParams = TopicLengthParams::DEFAULT;

/// Fits the model on the first documents, which are a uniform sample, and regresses their vectors on X.
/// The axes are scaled but not rotated, so concept k is the model's topic k and has its length.
pub fn fit_topic_length_space(
    matrix: &DocumentTermMatrix,
    penalty: f32,
    max_rank: usize,
    progress: Progress,
) -> Result<Projection> {
    let sample_size = matrix.x.rows.get_row_count().min(PARAMS.max_document_count);
    let x = &CsrCscPair::from_first_rows(&matrix.x.rows, sample_size);
    let report = |fraction| progress("Fitting topics", fraction);
    report(0.0)?;
    let model = TopicLengthModel::fit(&build_presence_matrix(x), penalty, max_rank, &report)?;
    // The penalty shrinks short topics most, so at their full lengths the first few would dominate.
    let mut targets = model.svd.left * aview1(&model.svd.values).sqrt();
    dense::normalize_rows(&mut targets);
    let Projection { weights, std_devs, .. } =
        Projection::new(matrix, fit_ridge(x, None, targets, progress)?);
    let variances = Vec::from_iter(std_devs.iter().map(|&std_dev| f64::from(std_dev).powi(2)));
    let scales = Array1::from(compute_whitening_scales(&variances));
    Ok(Projection { topic_lengths: Some(model.svd.values), ..Projection::new(matrix, weights * scales) })
}

/// Y: 1 where a document contains a frequent term. With counts, one repeated word could dominate a topic.
fn build_presence_matrix(x: &CsrCscPair) -> CsrCscPair {
    let min_frequency = (x.rows.rows() / PARAMS.documents_per_min_df).clamp(1, PARAMS.min_document_frequency);
    let columns = (0..x.columns.rows()).map(|term| sparse::get_row(&x.columns, term).columns);
    let frequent = columns.filter(|documents| documents.len() >= min_frequency).take(PARAMS.max_term_count);
    let entries = frequent.map(|documents| documents.iter().map(|&document| (document, 1.0)));
    CsrCscPair::from_columns(sparse::build_csr(x.rows.rows(), x.rows.nnz(), entries))
}
