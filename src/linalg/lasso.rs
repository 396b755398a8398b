//! The lasso in Gram form, argmin ½αᵀHα − cᵀα + Σ penaltyₖ·|αₖ|, by coordinate descent.

use ndarray::Array2;

use super::{dense, vector};

const MAX_SWEEPS: usize = 1000;
/// A sweep that changes no coordinate by more than this fraction of the largest has converged.
const TOLERANCE: f32 = 2e-4;

pub struct GramLasso {
    /// H, which must be positive definite.
    pub hessian: Array2<f32>,
    /// c.
    pub correlations: Vec<f32>,
    /// Whether α ≥ 0 is required.
    pub is_nonnegative: bool,
}

impl GramLasso {
    /// The smallest uniform penalty that makes α zero.
    pub fn compute_max_penalty(&self) -> f32 {
        self.correlations.iter().fold(0.0, |max, &value| self.get_magnitude(value).max(max))
    }

    /// Moves `alpha` to the minimum. An infinite penalty fixes a coordinate at zero.
    pub fn minimize(&self, penalties: &[f32], alpha: &mut [f32]) {
        let get_row =
            |index: usize| &dense::as_slice(&self.hessian)[index * penalties.len()..][..penalties.len()];
        let mut residual = self.correlations.clone();
        for (index, &weight) in alpha.iter().enumerate().filter(|(_, weight)| **weight != 0.0) {
            vector::add_scaled_vector(&mut residual, -weight, get_row(index));
        }
        for _ in 0..MAX_SWEEPS {
            let mut max_change = 0f32;
            let mut max_magnitude = 0f32;
            for (index, (weight, &penalty)) in alpha.iter_mut().zip(penalties).enumerate() {
                if *weight == 0.0 && self.get_magnitude(residual[index]) <= penalty {
                    continue;
                }
                let curvature = get_row(index)[index];
                let correlation = residual[index] + curvature * *weight;
                let next =
                    (self.get_magnitude(correlation) - penalty).max(0.0).copysign(correlation) / curvature;
                vector::add_scaled_vector(&mut residual, *weight - next, get_row(index));
                max_change = max_change.max((next - *weight).abs());
                max_magnitude = max_magnitude.max(next.abs());
                *weight = next;
            }
            if max_change <= TOLERANCE * max_magnitude {
                break;
            }
        }
    }

    fn get_magnitude(&self, correlation: f32) -> f32 {
        if self.is_nonnegative { correlation } else { correlation.abs() }
    }
}
