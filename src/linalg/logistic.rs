//! Logistic regression with a standard normal prior on the coefficients θ.

use ndarray::{Array1, Array2, Axis, aview1};

use super::dense;
use super::vector::{add_scaled_vector, dot};

const GRADIENT_TOLERANCE: f32 = 1e-3;

#[inline]
pub fn compute_sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// Weighted counts of outcomes whose log-odds are `offset` + `features` · θ.
pub struct Example {
    pub features: Vec<f32>,
    pub offset: f32,
    pub positive_count: f32,
    pub negative_count: f32,
}

impl Example {
    fn get_weight(&self) -> f32 {
        self.positive_count + self.negative_count
    }

    fn predict_probability(&self, theta: &[f32]) -> f32 {
        compute_sigmoid(self.offset + dot(&self.features, theta))
    }
}

/// The posterior mode, argmin ½‖θ‖² + Σ log-loss, by Nesterov's accelerated gradient descent.
pub fn fit_logistic_regression(dimension: usize, examples: &[Example], max_iterations: usize) -> Vec<f32> {
    // The prior's curvature is 1, and the loss adds at most Σ weight · ‖features‖² / 4.
    let squares = examples.iter().map(|row| row.get_weight() * dot(&row.features, &row.features));
    let curvature = 1.0 + squares.sum::<f32>() / 4.0;
    let momentum = (curvature.sqrt() - 1.0) / (curvature.sqrt() + 1.0);
    let mut theta = vec![0.0; dimension];
    let mut lookahead = theta.clone();
    for _ in 0..max_iterations {
        let mut gradient = lookahead.clone();
        for example in examples {
            let expected_count = example.get_weight() * example.predict_probability(&lookahead);
            add_scaled_vector(&mut gradient, expected_count - example.positive_count, &example.features);
        }
        for ((theta, lookahead), slope) in theta.iter_mut().zip(&mut lookahead).zip(&gradient) {
            let next = *lookahead - slope / curvature;
            *lookahead = next + momentum * (next - *theta);
            *theta = next;
        }
        if dot(&gradient, &gradient) < GRADIENT_TOLERANCE * GRADIENT_TOLERANCE {
            break;
        }
    }
    theta
}

/// R such that R · Rᵀ is the inverse Hessian at `mode`: the covariance of the Laplace approximation.
pub fn compute_covariance_root(examples: &[Example], mode: &[f32]) -> Array2<f64> {
    let mut hessian = Array2::eye(mode.len());
    for example in examples {
        let probability = example.predict_probability(mode);
        let variance = f64::from(example.get_weight() * probability * (1.0 - probability));
        let column = aview1(&example.features).mapv(f64::from).insert_axis(Axis(1));
        hessian.scaled_add(variance, &(&column * &column.t()));
    }
    let eigen = dense::decompose_symmetric(&hessian);
    eigen.vectors.mapv(f64::from) / Array1::from(eigen.values).sqrt()
}
