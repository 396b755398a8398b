//! Ridge regression of many targets on one sparse matrix.

use ndarray::{Array2, s};
use rayon::prelude::*;

use super::sparse::{self, CsrCscPair, SparseMatrix};
use super::{dense, vector};
use crate::Result;
use crate::progress::StageProgress;

/// A column whose denominator is below this has converged, and is not updated.
const MIN_DENOMINATOR: f32 = 1e-20;

/// Approximates argmin ‖(X − mean)W − (targets − mean)‖² + penalty·‖W‖² by conjugate gradients with a Jacobi
/// preconditioner, each column of `targets` independently. X is `x` followed by the columns of
/// `dense_features`, which must be centered.
pub fn solve_ridge(
    x: &CsrCscPair<impl SparseMatrix>,
    dense_features: Option<&Array2<f32>>,
    mut targets: Array2<f32>,
    penalty: f32,
    iteration_count: usize,
    progress: StageProgress,
) -> Result<Array2<f32>> {
    dense::center_rows(&mut targets);
    let sparse_count = x.columns.get_row_count();
    let dense_columns = dense_features.map(|features| dense::transpose_matrix(features.view()));
    let dense_count = dense_columns.as_ref().map_or(0, Array2::nrows);
    let mut residual = dense::allocate_zeros(sparse_count + dense_count, targets.ncols());
    // The dense features' rows of Xᵀ · right.
    let multiply_dense_columns = |output: &mut Array2<f32>, right: &Array2<f32>| {
        if let Some(columns) = &dense_columns {
            dense::multiply_into(output.slice_mut(s![sparse_count.., ..]), columns.view(), right.view());
        }
    };
    sparse::multiply_into(&mut residual, &x.columns, &targets);
    multiply_dense_columns(&mut residual, &targets);
    let mut predictions = targets;
    let width = predictions.ncols();
    let mut weights = dense::allocate_zeros(residual.nrows(), width);
    let mut direction = dense::allocate_zeros(residual.nrows(), width);
    let mut scratch = dense::allocate_zeros(residual.nrows(), width);
    let mut diagonal = x.columns.map_row_values(|values| vector::dot(values, values) + penalty);
    let squared_norms =
        dense_features.into_iter().flat_map(|features| dense::compute_column_dots(features, features));
    diagonal.extend(squared_norms.map(|squared_norm| squared_norm + penalty));
    let apply_preconditioner = |output: &mut Array2<f32>, residual: &Array2<f32>| {
        let rows = dense::par_rows_mut(output).zip(dense::as_slice(residual).par_chunks(width.max(1)));
        rows.zip(&diagonal).for_each(|((output, row), scale)| {
            output.iter_mut().zip(row).for_each(|(output, value)| *output = value / scale)
        });
        dense::compute_column_dots(residual, output)
    };
    let column_sums: Vec<f32> = x.columns.map_row_values(|values| values.iter().sum());
    let mut residual_norms = apply_preconditioner(&mut direction, &residual);
    let divide = |a: &[f32], b: &[f32]| {
        Vec::from_iter(a.iter().zip(b).map(|(a, b)| if *b > MIN_DENOMINATOR { a / b } else { 0.0 }))
    };
    for iteration in 1..=iteration_count {
        sparse::multiply_into(&mut predictions, &x.rows, &direction);
        if let Some(features) = dense_features {
            predictions += &dense::multiply_matrices(features, direction.slice(s![sparse_count.., ..]));
        }
        let mean = dense::compute_mean_row(predictions.view());
        // scratch ← (the normal equations' matrix) · direction.
        sparse::multiply_with(&mut scratch, &x.columns, &predictions, |row, output, product| {
            let inputs = product.iter().zip(&mean).zip(&dense::as_slice(&direction)[row * width..]);
            for (output, ((product, mean), direction)) in output.iter_mut().zip(inputs) {
                *output = product - column_sums[row] * mean + penalty * direction;
            }
        });
        multiply_dense_columns(&mut scratch, &predictions);
        scratch
            .slice_mut(s![sparse_count.., ..])
            .scaled_add(penalty, &direction.slice(s![sparse_count.., ..]));
        let step_sizes = divide(&residual_norms, &dense::compute_column_dots(&direction, &scratch));
        update_entries(&mut weights, &direction, &step_sizes, |old, other, alpha| old + alpha * other);
        progress(iteration as f32 / iteration_count as f32)?;
        if iteration < iteration_count {
            update_entries(&mut residual, &scratch, &step_sizes, |old, other, alpha| old - alpha * other);
            let next_norms = apply_preconditioner(&mut scratch, &residual);
            let betas = divide(&next_norms, &residual_norms);
            residual_norms = next_norms;
            update_entries(&mut direction, &scratch, &betas, |old, other, beta| other + beta * old);
        }
    }
    Ok(weights)
}

/// `output[i, k] ← combine(output[i, k], other[i, k], factors[k])`.
fn update_entries(
    output: &mut Array2<f32>,
    other: &Array2<f32>,
    factors: &[f32],
    combine: impl Fn(f32, f32, f32) -> f32 + Sync,
) {
    let other_rows = dense::as_slice(other).par_chunks(factors.len().max(1));
    dense::par_rows_mut(output).zip(other_rows).for_each(|(output, other)| {
        for ((output, other), factor) in output.iter_mut().zip(other).zip(factors) {
            *output = combine(*output, *other, *factor);
        }
    });
}
