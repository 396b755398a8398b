//! Logistic regression on sparse and dense features, by stochastic dual coordinate ascent (Shalev-Shwartz and
//! Zhang, 2013). The number of epochs depends on the features' norms and not on the number of examples.

use super::logistic::compute_sigmoid;
use super::sparse::{self, SparseRow};
use super::vector::{add_scaled_vector, dot};

const MAX_EPOCHS: usize = 60;
/// The solve ends when an epoch changes the dual variables by less than this root mean square.
const DUAL_TOLERANCE: f32 = 1e-3;
const MAX_NEWTON_STEPS: usize = 20;
const LOGIT_TOLERANCE: f32 = 1e-3;

/// One outcome, whose log-odds are `offset` plus the dot product of its features with the coefficients.
pub struct SparseExample<'a> {
    pub columns: &'a [u32],
    pub values: Vec<f32>,
    pub dense: Vec<f32>,
    pub offset: f32,
    pub is_positive: bool,
}

/// The coefficients of the sparse and of the dense features.
pub struct Coefficients {
    pub sparse: Vec<f32>,
    pub dense: Vec<f32>,
}

impl Coefficients {
    pub fn compute_logit(&self, example: &SparseExample) -> f32 {
        let row = SparseRow { columns: example.columns, values: &example.values };
        example.offset + sparse::dot(row, &self.sparse) + dot(&example.dense, &self.dense)
    }

    fn add_example(&mut self, scale: f32, example: &SparseExample) {
        add_scaled_vector(&mut self.dense, scale, &example.dense);
        for (&column, value) in example.columns.iter().zip(&example.values) {
            self.sparse[column as usize] += scale * value;
        }
    }
}

/// argmin ½‖θ‖² + Σ log-loss. The result depends only on `examples` and their order.
pub fn fit_sparse_logistic_regression(examples: &[SparseExample]) -> Coefficients {
    let max_column = examples.iter().flat_map(|example| example.columns).max();
    let mut coefficients = Coefficients {
        sparse: vec![0.0; max_column.map_or(0, |&column| column as usize + 1)],
        dense: vec![0.0; examples.first().map_or(0, |example| example.dense.len())],
    };
    let compute_squared_norm =
        |example: &SparseExample| dot(&example.values, &example.values) + dot(&example.dense, &example.dense);
    let squared_norms = Vec::from_iter(examples.iter().map(compute_squared_norm));
    // θ = Σ dual · features. At the optimum, each dual variable is its example's residual.
    let mut duals = vec![0.0; examples.len()];
    let mut order = Vec::from_iter(0..examples.len());
    let mut rng = fastrand::Rng::with_seed(0);
    for _ in 0..MAX_EPOCHS {
        rng.shuffle(&mut order);
        let mut squared_change = 0.0;
        for &index in &order {
            let example = &examples[index];
            let max_change = f32::from(example.is_positive) - duals[index];
            let max_logit = coefficients.compute_logit(example) + squared_norms[index] * max_change;
            let change = max_change - solve_probability(max_logit, squared_norms[index]);
            duals[index] += change;
            coefficients.add_example(change, example);
            squared_change += change * change;
        }
        if squared_change <= DUAL_TOLERANCE * DUAL_TOLERANCE * examples.len() as f32 {
            break;
        }
    }
    coefficients
}

/// σ(x) for the root of x + `squared_norm` · σ(x) = `target`. Newton's method starts at the inflection point,
/// from which it converges monotonically.
fn solve_probability(target: f32, squared_norm: f32) -> f32 {
    let mut logit = 0.0;
    for _ in 0..MAX_NEWTON_STEPS {
        let probability = compute_sigmoid(logit);
        let slope = 1.0 + squared_norm * probability * (1.0 - probability);
        let step = (logit + squared_norm * probability - target) / slope;
        logit -= step;
        if step.abs() < LOGIT_TOLERANCE {
            break;
        }
    }
    compute_sigmoid(logit)
}

#[cfg(test)]
#[path = "../../tests/unit/sdca.rs"]
mod tests;
