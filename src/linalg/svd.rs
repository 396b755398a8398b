//! Truncated SVD by randomized subspace iteration with a shift.

use ndarray::{Array1, Array2, s};
use rayon::prelude::*;

use super::dense::{self, Eigendecomposition};
use super::sparse::{self, CsrCscPair, SparseMatrix};
use super::vector;
use crate::Result;
use crate::progress::StageProgress;

/// Squared singular values below this fraction of the largest are f32 rounding error.
const RANK_TOLERANCE: f64 = 2e-6;
/// The same for the linear dependence of basis vectors.
const DEPENDENCE_TOLERANCE: f64 = 1e-9;
/// The relative shifts of the last planned iteration, of the one before it, and of all others.
const FINAL_SHIFTS: [f32; 2] = [0.9, 0.7];
const DEFAULT_SHIFT: f32 = 0.5;
/// A flat spectrum needs more iterations than were planned.
const MAX_EXTRA_ITERATIONS: usize = 3;
const CONVERGENCE_SAMPLE_SIZE: usize = 16;

#[derive(Clone, Copy)]
pub struct SvdParams {
    /// Products with XXᵀ.
    pub power_iterations: usize,
    /// Basis vectors beyond the requested rank, which speed up the convergence of the last ones.
    pub oversampling: usize,
    /// If set, iteration continues while a product with X raises Σσ² by more than this fraction.
    pub tolerance: Option<f64>,
}

impl SvdParams {
    /// Sufficient for a nearest-neighbor search.
    pub const FAST: Self = Self { power_iterations: 2, oversampling: 12, tolerance: None };
    /// Captures over 98.5% of an exact SVD's Σσ² on text, even where the spectrum is nearly flat.
    pub const ACCURATE: Self = Self { power_iterations: 3, oversampling: 24, tolerance: Some(0.02) };
}

/// The leading part of X = UΣVᵀ.
pub struct Svd {
    /// Σ, in descending order. Shorter than requested if X has a lower rank.
    pub singular_values: Vec<f32>,
    /// V, one row for each column of X.
    pub right_vectors: Array2<f32>,
}

pub fn compute_truncated_svd(
    x: &CsrCscPair<impl SparseMatrix>,
    rank: usize,
    SvdParams { power_iterations, oversampling, tolerance }: SvdParams,
    progress: StageProgress,
) -> Result<Svd> {
    let width = (rank + oversampling).min(x.rows.get_row_count()).min(x.rows.get_column_count());
    let mut right = dense::allocate_zeros(x.rows.get_column_count(), width);
    if width == 0 {
        return Ok(Svd { singular_values: Vec::new(), right_vectors: right });
    }
    // A random start scaled by the column norms is already near the dominant subspace.
    let norms = x.columns.map_row_values(|values| vector::dot(values, values).sqrt());
    dense::par_rows_mut(&mut right).zip(norms).enumerate().for_each(|(column, (row, norm))| {
        let mut rng = fastrand::Rng::with_seed(column as u64);
        row.fill_with(|| norm * (rng.f32() - 0.5));
    });
    let mut basis = sparse::multiply_matrices(&x.rows, &right);
    let project_onto_basis = |basis: &mut Array2<f32>, right: &mut Array2<f32>| {
        orthonormalize_columns(basis);
        sparse::multiply_into(right, &x.columns, basis);
        dense::decompose_symmetric(&dense::compute_gram_matrix(right))
    };
    // Iterating on XXᵀ − shift·I damps the eigenvalues near the shift. Like Chebyshev nodes,
    // the shifts are distributed over the discarded eigenvalues, which lie below the smallest of the basis.
    let mut eigen = project_onto_basis(&mut basis, &mut right);
    for iteration in 1..=power_iterations + MAX_EXTRA_ITERATIONS {
        let remaining_count = power_iterations.checked_sub(iteration);
        let is_exceeded = |max_gain| estimate_gain(&x.rows, &right, &eigen, rank.min(width)) > max_gain;
        if remaining_count.is_none() && !tolerance.is_some_and(is_exceeded) {
            break;
        }
        let relative_shift = remaining_count.and_then(|count| FINAL_SHIFTS.get(count));
        let shift = relative_shift.unwrap_or(&DEFAULT_SHIFT) * eigen.values[width - 1] as f32;
        sparse::multiply_with(&mut basis, &x.rows, &right, |_, output, product| {
            output.iter_mut().for_each(|value| *value *= -shift);
            vector::add_scaled_vector(output, 1.0, product);
        });
        eigen = project_onto_basis(&mut basis, &mut right);
        progress(iteration as f32 / (power_iterations.max(iteration) + 1) as f32)?;
    }
    drop(basis);
    let retained = eigen.values.iter().take_while(|&&value| value > RANK_TOLERANCE * eigen.values[0]);
    let values = Array1::from_iter(retained.take(rank).map(|value| value.sqrt() as f32));
    let rotation = &eigen.vectors.slice(s![.., ..values.len()]) / &values;
    let right_vectors = dense::multiply_matrices(&right, rotation.view());
    Ok(Svd { singular_values: values.to_vec(), right_vectors })
}

/// The fraction by which Σσ² along the right vectors exceeds that along the left ones. It converges to 0.
fn estimate_gain(x: &impl SparseMatrix, right: &Array2<f32>, eigen: &Eigendecomposition, rank: usize) -> f64 {
    let values = &eigen.values[..rank];
    let stride = rank.div_ceil(CONVERGENCE_SAMPLE_SIZE).max(1);
    let sample: Vec<_> =
        (0..rank).step_by(stride).filter(|&j| values[j] > RANK_TOLERANCE * values[0]).collect();
    let shape = (right.ncols(), sample.len());
    let rotation = Array2::from_shape_fn(shape, |(i, j)| eigen.vectors[[i, sample[j]]]);
    let products = sparse::multiply_matrices(x, &dense::multiply_matrices(right, rotation.view()));
    let squares = dense::compute_column_dots(&products, &products);
    let gains = sample.iter().zip(squares).map(|(&j, square)| f64::from(square) / values[j] - values[j]);
    gains.sum::<f64>() * stride as f64 / values.iter().sum::<f64>()
}

/// Zeroes linearly dependent columns. Uses parallel matrix products, unlike ndarray-linalg's Gram-Schmidt.
fn orthonormalize_columns(basis: &mut Array2<f32>) {
    let gram_matrix = dense::compute_gram_matrix(basis);
    let Eigendecomposition { values, mut vectors } = dense::decompose_symmetric(&gram_matrix);
    for (mut column, value) in vectors.columns_mut().into_iter().zip(&values) {
        column *= if *value > DEPENDENCE_TOLERANCE * values[0] { value.powf(-0.5) as f32 } else { 0.0 };
    }
    dense::multiply_in_place(basis, &vectors);
}
