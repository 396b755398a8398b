//! The Topic Length Model's objective in factored form, evaluated by blocks of documents.

use multiversion::multiversion;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, s};
use rayon::prelude::*;

use crate::linalg::lbfgs::Objective;
use crate::linalg::sparse::{self, Csr, CsrCscPair};
use crate::linalg::{dense, vector};

/// The rows of Θ that a thread holds at a time.
const BLOCK_ROW_COUNT: usize = 256;
/// Each group of documents sums its own gradient of V. The count is fixed, so results do not depend on the cores.
const GROUP_COUNT: usize = 16;

/// Term counts Y, with their marginals.
pub struct Counts<'a> {
    pub matrix: &'a CsrCscPair,
    /// Each document's total count, n.
    pub totals: Vec<f32>,
    /// Each term's fraction of all counts, p.
    pub rates: Vec<f32>,
}

impl<'a> Counts<'a> {
    pub fn new(matrix: &'a CsrCscPair) -> Self {
        let sum_rows = |y: &Csr| Vec::<f32>::from_iter(y.outer_iterator().map(|row| row.data().iter().sum()));
        let mut rates = sum_rows(&matrix.columns);
        let total = rates.iter().map(|&count| f64::from(count)).sum::<f64>().max(f64::MIN_POSITIVE);
        rates.iter_mut().for_each(|rate| *rate = (f64::from(*rate) / total) as f32);
        Self { matrix, totals: sum_rows(&matrix.rows), rates }
    }
}

/// Σᵢ marginalᵢ · factorᵢₖ² for each column k. Near Θ = 0, these give the likelihood's curvature.
pub fn compute_energies(marginals: &[f32], factor: ArrayView2<f32>) -> Vec<f32> {
    let mut sums = vec![0.0; factor.ncols()];
    for (marginal, row) in marginals.iter().zip(factor.rows()) {
        sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += marginal * value * value);
    }
    sums
}

pub struct Factors<'a> {
    pub u: ArrayView2<'a, f32>,
    pub v: ArrayView2<'a, f32>,
}

/// ½λ(‖U‖² + ‖V‖²) − log likelihood of Θ = UVᵀ, minus its value at Θ = 0. The variables are U, and then V.
pub struct Likelihood<'a> {
    pub counts: &'a Counts<'a>,
    pub lambda: f32,
    pub width: usize,
}

impl Likelihood<'_> {
    pub fn split_factors<'x>(&self, x: &'x [f32]) -> Factors<'x> {
        let stacked = ArrayView2::from_shape((x.len() / self.width, self.width), x);
        let (u, v) = stacked.expect("x has whole rows").split_at(Axis(0), self.counts.totals.len());
        Factors { u, v }
    }

    /// Replaces a document's row of Θ with the gradient of that row, and returns the document's loss.
    fn differentiate_row(&self, document: usize, row: &mut [f32]) -> f64 {
        let counts = sparse::get_row(&self.counts.matrix.rows, document);
        let entries = counts.columns.iter().zip(counts.values);
        let total = self.counts.totals[document];
        let linear_term: f32 = entries.clone().map(|(&term, count)| count * row[term as usize]).sum();
        let log_normalizer = apply_softmax(row, &self.counts.rates, total);
        entries.for_each(|(&term, count)| row[term as usize] -= count);
        f64::from(total) * log_normalizer - f64::from(linear_term)
    }
}

impl Objective for Likelihood<'_> {
    fn evaluate(&self, x: &[f32], gradient: &mut [f32]) -> f64 {
        let Factors { u, v } = self.split_factors(x);
        let (u_gradient, v_gradient) = gradient.split_at_mut(u.len());
        let mut u_gradient = ArrayViewMut2::from_shape(u.dim(), u_gradient).expect("it has the length of U");
        let group_size = u.nrows().div_ceil(GROUP_COUNT).max(BLOCK_ROW_COUNT);
        let allocate_scratch = || {
            (dense::allocate_zeros(BLOCK_ROW_COUNT, v.nrows()), dense::allocate_zeros(v.nrows(), self.width))
        };
        let groups = u_gradient.axis_chunks_iter_mut(Axis(0), group_size).into_par_iter().enumerate();
        let partial_sums = groups.map_init(allocate_scratch, |(rows, product), (group, mut u_gradient)| {
            let mut loss = 0.0;
            let mut v_gradient = Array2::<f32>::zeros(v.dim());
            let starts = (group * group_size..).step_by(BLOCK_ROW_COUNT);
            for (start, u_gradient) in starts.zip(u_gradient.axis_chunks_iter_mut(Axis(0), BLOCK_ROW_COUNT)) {
                let u = u.slice(s![start..start + u_gradient.nrows(), ..]);
                let mut theta = rows.slice_mut(s![..u.nrows(), ..]);
                dense::multiply_into(theta.view_mut(), u, v.t());
                for (document, row) in (start..).zip(theta.rows_mut()) {
                    loss += self.differentiate_row(document, row.into_slice().expect("rows are contiguous"));
                }
                dense::multiply_into(u_gradient, theta.view(), v);
                dense::multiply_into(product.view_mut(), theta.t(), u);
                v_gradient += &*product;
            }
            (loss, v_gradient)
        });
        let (losses, v_gradients): (Vec<f64>, Vec<_>) = partial_sums.unzip();
        v_gradient.fill(0.0);
        v_gradients.iter().for_each(|part| vector::add_scaled_vector(v_gradient, 1.0, dense::as_slice(part)));
        vector::add_scaled_vector(gradient, self.lambda, x);
        let squared_norm: f64 = x.chunks(self.width).map(|row| f64::from(vector::dot(row, row))).sum();
        losses.iter().sum::<f64>() + f64::from(self.lambda) * squared_norm / 2.0
    }

    fn estimate_hessian_diagonal(&self, x: &[f32]) -> Vec<f32> {
        let Factors { u, v } = self.split_factors(x);
        let Counts { totals, rates, .. } = self.counts;
        let mut diagonal = Vec::with_capacity(x.len());
        for (marginals, energies) in
            [(totals, compute_energies(rates, v)), (rates, compute_energies(totals, u))]
        {
            for marginal in marginals {
                diagonal.extend(energies.iter().map(|energy| self.lambda + marginal * energy));
            }
        }
        diagonal
    }
}

/// Replaces θ with total · softmax(θ + log rates), and returns log Σ rate · exp θ.
#[multiversion(targets = "simd")]
fn apply_softmax(theta: &mut [f32], rates: &[f32], total: f32) -> f64 {
    let mut maxima = [f32::MIN; 32];
    let (chunks, rest) = theta.as_chunks::<32>();
    for chunk in chunks {
        maxima = std::array::from_fn(|i| if chunk[i] > maxima[i] { chunk[i] } else { maxima[i] });
    }
    let max = maxima.iter().chain(rest).copied().fold(f32::MIN, f32::max);
    theta.iter_mut().for_each(|value| *value = approximate_exp(*value - max));
    let sum = vector::dot(theta, rates);
    let scale = total / sum;
    theta.iter_mut().zip(rates).for_each(|(value, rate)| *value *= rate * scale);
    f64::from(max) + f64::from(sum).ln()
}

/// eˣ for x ≤ 0, as 2ᵏ · eʳ, in operations that vectorize. It is clamped at e⁻⁴⁰, so no product is subnormal.
#[inline(always)]
fn approximate_exp(x: f32) -> f32 {
    /// Adding it rounds to an integer, which is then in the lowest bits.
    const ROUNDING_BIAS: f32 = 1.5 * (1 << 23) as f32;
    /// 1/n! from n = 7 down.
    const TAYLOR: [f32; 8] = [1.0 / 5040.0, 1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    let x = if x < -40.0 { -40.0 } else { x };
    let k = x * std::f32::consts::LOG2_E + ROUNDING_BIAS;
    let r = x - (k - ROUNDING_BIAS) * std::f32::consts::LN_2;
    let series = TAYLOR[1..].iter().fold(TAYLOR[0], |sum, coefficient| sum * r + coefficient);
    series * f32::from_bits(k.to_bits().wrapping_add(127) << 23)
}
