//! The compressive-sensing solver: argmin ½‖Aα − y‖² + ½·l2·‖α‖² + l1·‖α‖₁, by coordinate descent.

use ndarray::{Array1, Array2};
use ndarray_linalg::Norm;

use super::{dense, vector};

const MAX_SWEEPS: usize = 2000;
/// A sweep that changes no coordinate by more than this fraction of the largest has converged.
const TOLERANCE: f32 = 1e-5;

/// A row of A, its entry of y, and the weight of its squared error.
#[derive(Clone, Copy)]
pub struct Measurement<'a> {
    pub row: &'a [f32],
    pub target: f32,
    pub weight: f32,
}

pub struct ElasticNet {
    /// Aᵀ, so that each coordinate's column is contiguous.
    columns: Array2<f32>,
    targets: Vec<f32>,
}

impl ElasticNet {
    pub fn new(dimension: usize, measurements: &[Measurement]) -> Self {
        let mut columns = Array2::zeros((dimension, measurements.len()));
        let mut targets = Vec::new();
        for (mut column, measurement) in columns.columns_mut().into_iter().zip(measurements) {
            let scale = measurement.weight.sqrt();
            column.iter_mut().zip(measurement.row).for_each(|(output, value)| *output = value * scale);
            targets.push(measurement.target * scale);
        }
        Self { columns, targets }
    }

    fn iter_columns(&self) -> impl Iterator<Item = &[f32]> {
        dense::as_slice(&self.columns).chunks(self.targets.len().max(1))
    }

    /// ‖Aᵀy‖∞: the smallest `l1` that makes α zero.
    pub fn compute_max_penalty(&self) -> f32 {
        Array1::from_iter(self.iter_columns().map(|column| vector::dot(column, &self.targets))).norm_max()
    }

    pub fn solve(&self, l1: f32, l2: f32) -> Vec<f32> {
        self.run_coordinate_descent(|_| l1, l2)
    }

    /// The solution without an ℓ₁ penalty, restricted to the nonzero coordinates of `alpha`.
    pub fn refit_support(&self, alpha: &[f32], l2: f32) -> Vec<f32> {
        self.run_coordinate_descent(|index| if alpha[index] == 0.0 { f32::INFINITY } else { 0.0 }, l2)
    }

    fn run_coordinate_descent(&self, get_l1: impl Fn(usize) -> f32, l2: f32) -> Vec<f32> {
        let mut alpha = vec![0.0; self.columns.nrows()];
        let squared_norms = Vec::from_iter(self.iter_columns().map(|column| vector::dot(column, column)));
        let mut residual = self.targets.clone();
        // Sweeps skip the zero coordinates until the active set has converged.
        let mut is_full_sweep = true;
        for _ in 0..MAX_SWEEPS {
            let mut max_change = 0f32;
            let mut max_magnitude = 0f32;
            for (index, (value, column)) in alpha.iter_mut().zip(self.iter_columns()).enumerate() {
                let curvature = squared_norms[index] + l2;
                if (*value == 0.0 && !is_full_sweep) || curvature <= 0.0 {
                    continue;
                }
                let l1 = get_l1(index);
                let correlation = vector::dot(column, &residual) + squared_norms[index] * *value;
                let is_active = correlation.abs() > l1;
                let next = if is_active { (correlation - l1.copysign(correlation)) / curvature } else { 0.0 };
                if next != *value {
                    vector::add_scaled_vector(&mut residual, *value - next, column);
                }
                max_change = max_change.max((next - *value).abs());
                max_magnitude = max_magnitude.max(next.abs());
                *value = next;
            }
            let has_converged = max_change <= TOLERANCE * max_magnitude;
            if has_converged && is_full_sweep {
                break;
            }
            is_full_sweep = has_converged;
        }
        alpha
    }
}
