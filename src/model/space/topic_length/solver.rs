//! Rennie's Topic Length Model, with the sign and the normalizer that his Equation 3 omits:
//!
//! ```text
//! minimize over Θ:  λ‖Θ‖_trace − Σᵢⱼ Yᵢⱼ log softmax(Θᵢ + log p)ⱼ
//! ```
//!
//! Y holds term counts, and p is the corpus's term distribution.

use ndarray::{Array1, Array2, aview1, s};
use rayon::prelude::*;

use super::likelihood::{Counts, Likelihood, compute_energies};
use crate::Result;
use crate::linalg::sparse::{self, Csr, CsrCscPair};
use crate::linalg::svd::{SvdParams, compute_truncated_svd};
use crate::linalg::{dense, lbfgs, vector};
use crate::model::space::params::TopicLengthParams;
use crate::progress::StageProgress;

const PARAMS: TopicLengthParams = TopicLengthParams::DEFAULT;

/// left · diag(values) · rightᵀ, with the values in descending order.
pub struct ThinSvd {
    pub left: Array2<f32>,
    pub values: Vec<f32>,
    pub right: Array2<f32>,
}

pub struct TopicLengthModel {
    /// Θ: the documents' loadings, the topics' lengths and the topics' directions.
    pub svd: ThinSvd,
    #[cfg_attr(not(test), expect(dead_code, reason = "tests compare it with a reference solver's"))]
    pub lambda: f32,
}

impl TopicLengthModel {
    /// With σ the singular values of the gradient at Θ = 0, λ runs on a log scale from the first σ beyond
    /// `max_rank` at `penalty` 0, which leaves about that many topics, to σ₁ at 1, which leaves none. No fixed
    /// fraction of σ₁ suits all corpora: 0.4 gives one of them 4 topics and another hundreds.
    ///
    /// L-BFGS works on two factors of Θ under the penalty ½λ(‖U‖² + ‖V‖²). That has the same optimum unless
    /// its rank is above `max_rank`, and Θ itself is never stored.
    pub fn fit(counts: &CsrCscPair, penalty: f32, max_rank: usize, progress: StageProgress) -> Result<Self> {
        let counts = Counts::new(counts);
        let gradient = decompose_initial_gradient(&counts, max_rank, &|_| progress(0.0))?;
        let Some(&max_lambda) = gradient.values.first() else {
            return Ok(Self { svd: gradient, lambda: 0.0 });
        };
        let ThinSvd { left: mut u, values: sigma, right: mut v } = gradient;
        let min_lambda = sigma.get(max_rank).unwrap_or(&0.0).max(PARAMS.min_relative_lambda * max_lambda);
        let lambda = min_lambda * (max_lambda / min_lambda).powf(penalty);
        // About as many topics remain as have σ > λ. The other columns are a margin.
        let width = sigma.partition_point(|&value| value > lambda) * 3 / 2 + PARAMS.extra_column_count;
        let width = width.min(sigma.len()).min(max_rank);

        // Each column starts with a Newton step along its own direction.
        let u_energies = compute_energies(&counts.totals, u.view());
        let v_energies = compute_energies(&counts.rates, v.view());
        let step_sizes = Array1::from_shape_fn(sigma.len(), |k| {
            let slope = (sigma[k] - lambda).max(PARAMS.min_initial_gradient * lambda);
            (slope / (u_energies[k] * v_energies[k])).sqrt()
        });
        u *= &step_sizes;
        v *= &step_sizes;
        let mut x = Vec::from_iter([u, v].iter().flat_map(|factor| factor.slice(s![.., ..width])).copied());

        let cost = (counts.totals.len() * counts.rates.len() * width) as f32;
        let iterations =
            ((PARAMS.cost_budget / cost) as usize).clamp(PARAMS.min_iterations, PARAMS.max_iterations);
        let likelihood = Likelihood { counts: &counts, lambda, width };
        lbfgs::minimize_objective(&likelihood, &mut x, iterations, PARAMS.tolerance, progress)?;

        let factors = likelihood.split_factors(&x);
        let basis = compute_thin_svd(&factors.v.to_owned(), 0.0);
        let to_basis = basis.right * Array1::from(basis.values);
        let ThinSvd { left, mut values, right } =
            compute_thin_svd(&dense::multiply_matrices(&factors.u.to_owned(), to_basis.view()), 0.0);
        let rank = values.partition_point(|&length| length > PARAMS.min_relative_length * values[0]);
        values.truncate(rank);
        let right = dense::multiply_matrices(&basis.left, take_columns(&right, rank).view());
        Ok(Self { svd: ThinSvd { left: take_columns(&left, rank), values, right }, lambda })
    }
}

/// The leading SVD of R = Y − n pᵀ, the likelihood's gradient at Θ = 0, slightly wider than `rank`.
fn decompose_initial_gradient(counts: &Counts, rank: usize, progress: StageProgress) -> Result<ThinSvd> {
    let Counts { matrix, totals, rates } = counts;
    // R differs from Y by rank one, so Y's singular vectors are a close starting point.
    let initial = compute_truncated_svd(matrix, rank + PARAMS.extra_column_count, SvdParams::FAST, progress)?;
    let floor = PARAMS.singular_value_tolerance * initial.singular_values.first().unwrap_or(&0.0);
    let project =
        |v: &Array2<f32>| compute_thin_svd(&multiply_residual(&matrix.rows, totals, rates, v), floor);
    let mut v = initial.right_vectors;
    for _ in 0..PARAMS.power_iterations {
        let u = project(&v).left;
        v = compute_thin_svd(&multiply_residual(&matrix.columns, rates, totals, &u), floor).left;
    }
    let svd = project(&v);
    Ok(ThinSvd { right: dense::multiply_matrices(&v, svd.right.view()), ..svd })
}

/// (matrix − a bᵀ) · factor.
fn multiply_residual(matrix: &Csr, a: &[f32], b: &[f32], factor: &Array2<f32>) -> Array2<f32> {
    let mut product = sparse::multiply_matrices(matrix, factor);
    let b_factor = aview1(b).dot(factor).to_vec();
    let rows = dense::par_rows_mut(&mut product).zip(a);
    rows.for_each(|(row, a)| vector::add_scaled_vector(row, -a, &b_factor));
    product
}

/// Omits the singular values that are at most `floor`, or rounding noise.
fn compute_thin_svd(matrix: &Array2<f32>, floor: f32) -> ThinSvd {
    let eigen = dense::decompose_symmetric(&dense::compute_gram_matrix(matrix));
    let squares =
        eigen.values.iter().take_while(|&&value| value > PARAMS.eigenvalue_tolerance * eigen.values[0]);
    let values = Vec::from_iter(squares.map(|square| square.sqrt() as f32).filter(|&value| value > floor));
    let right = take_columns(&eigen.vectors, values.len());
    ThinSvd { left: dense::multiply_matrices(matrix, (&right / &aview1(&values)).view()), values, right }
}

fn take_columns(matrix: &Array2<f32>, column_count: usize) -> Array2<f32> {
    matrix.slice(s![.., ..column_count]).as_standard_layout().into_owned()
}

#[cfg(test)]
#[path = "../../../../tests/unit/topic_length.rs"]
mod tests;
