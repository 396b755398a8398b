//! The linear map from features to concepts: ridge regression and partial whitening.

use ndarray::{Array2, s};

use super::matrix::DocumentTermMatrix;
use super::params::ProjectionParams;
use super::pretrained::PretrainedView;
use crate::Result;
use crate::linalg::dense::{self, Eigendecomposition};
use crate::linalg::ridge;
use crate::linalg::sparse::{self, CsrCscPair, SparseMatrix};
use crate::progress::Progress;

const PARAMS: ProjectionParams = ProjectionParams::DEFAULT;

pub struct Projection {
    /// W, with a row for each feature and then for each axis of the pretrained view.
    pub weights: Array2<f32>,
    /// XW, centered.
    pub document_vectors: Array2<f32>,
    pub means: Vec<f32>,
    pub std_devs: Vec<f32>,
    pub topic_lengths: Option<Vec<f32>>,
}

impl Projection {
    pub fn new(matrix: &DocumentTermMatrix, weights: Array2<f32>) -> Self {
        Self::from_weights(matrix, None, weights)
    }

    fn from_weights(
        matrix: &DocumentTermMatrix,
        pretrained: Option<&PretrainedView>,
        weights: Array2<f32>,
    ) -> Self {
        let mut document_vectors = sparse::multiply_matrices(&matrix.x.rows, &weights);
        if let Some(view) = pretrained {
            let axis_weights = weights.slice(s![matrix.idf.len().., ..]);
            document_vectors += &dense::multiply_matrices(&view.document_vectors, axis_weights);
        }
        let means = dense::center_rows(&mut document_vectors);
        let mut std_devs = dense::compute_column_dots(&document_vectors, &document_vectors);
        for (concept, std_dev) in std_devs.iter_mut().enumerate() {
            *std_dev = (*std_dev / document_vectors.nrows() as f32).sqrt();
            if *std_dev < PARAMS.min_relative_std_dev * means[concept].abs() {
                *std_dev = 0.0;
                document_vectors.column_mut(concept).fill(0.0);
            }
        }
        Self { weights, document_vectors, means, std_devs, topic_lengths: None }
    }

    /// The projection that best reproduces `targets`, rotated to its principal axes and partly whitened.
    pub fn from_targets(
        matrix: &DocumentTermMatrix,
        pretrained: Option<&PretrainedView>,
        targets: Array2<f32>,
        progress: Progress,
    ) -> Result<Self> {
        let Self { weights, document_vectors, .. } =
            Self::from_weights(matrix, pretrained, fit_ridge(&matrix.x, pretrained, targets, progress)?);
        let whitening = compute_whitening_matrix(&document_vectors);
        drop(document_vectors);
        let whitened = dense::multiply_matrices(&weights, whitening.view());
        drop(weights);
        Ok(Self::from_weights(matrix, pretrained, whitened))
    }
}

pub fn fit_ridge(
    x: &CsrCscPair<impl SparseMatrix>,
    pretrained: Option<&PretrainedView>,
    y: Array2<f32>,
    progress: Progress,
) -> Result<Array2<f32>> {
    let report_progress = |fraction| progress("Weighing words", fraction);
    ridge::solve_ridge(
        x,
        pretrained.map(|view| &view.document_vectors),
        y,
        PARAMS.ridge_penalty,
        PARAMS.ridge_iterations,
        &report_progress,
    )
}

/// The scaled principal axes of the rows, as columns, without those of zero variance.
fn compute_whitening_matrix(centered: &Array2<f32>) -> Array2<f32> {
    let covariance = dense::compute_gram_matrix(centered) / centered.nrows().max(1) as f64;
    let Eigendecomposition { values: mut variances, vectors: axes } = dense::decompose_symmetric(&covariance);
    let total = variances.iter().sum::<f64>().max(PARAMS.min_relative_variance);
    variances.retain(|&variance| variance > PARAMS.min_relative_variance * total);
    let scales = compute_whitening_scales(&variances);
    Array2::from_shape_fn((axes.nrows(), scales.len()), |(row, axis)| axes[[row, axis]] * scales[axis])
}

/// A scale for each axis, so that the first few do not dominate and the variances sum to 1.
pub fn compute_whitening_scales(variances: &[f64]) -> Vec<f32> {
    const EPSILON: f64 = PARAMS.min_relative_variance * PARAMS.min_relative_variance;
    let floor = PARAMS.whitening_floor * variances.iter().sum::<f64>().max(EPSILON);
    let scales =
        Vec::from_iter(variances.iter().map(|value| (value + floor).powf(PARAMS.whitening_exponent)));
    let total: f64 = variances.iter().zip(&scales).map(|(variance, scale)| variance * scale * scale).sum();
    scales.iter().map(|scale| (scale / total.max(EPSILON).sqrt()) as f32).collect()
}
