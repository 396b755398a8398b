//! L-BFGS with a backtracking line search.

use std::collections::VecDeque;

use super::vector::{add_scaled_vector, dot};
use crate::Result;
use crate::progress::StageProgress;

const HISTORY_SIZE: usize = 6;
/// A step must achieve this fraction of the decrease that the slope predicts.
const ARMIJO_C1: f64 = 1e-4;
/// If this many halvings find no decrease, rounding error dominates.
const MAX_HALVINGS: i32 = 12;

pub trait Objective {
    /// The value at `x`. Overwrites `gradient` with the gradient there.
    fn evaluate(&self, x: &[f32], gradient: &mut [f32]) -> f64;

    /// The preconditioner: positive, and correct only up to a factor.
    fn estimate_hessian_diagonal(&self, x: &[f32]) -> Vec<f32> {
        vec![1.0; x.len()]
    }
}

/// s, y and s · y of one iteration.
struct Correction {
    step: Vec<f32>,
    gradient_delta: Vec<f32>,
    curvature: f32,
}

/// Updates `x` until the relative decrease of an iteration is at most `tolerance`.
pub fn minimize_objective(
    objective: &impl Objective,
    x: &mut Vec<f32>,
    max_iterations: usize,
    tolerance: f64,
    progress: StageProgress,
) -> Result<()> {
    let mut gradient = x.clone();
    let mut next_x = x.clone();
    let mut next_gradient = x.clone();
    let mut value = objective.evaluate(x, &mut gradient);
    let mut history = VecDeque::new();
    for iteration in 1..=max_iterations {
        let direction = apply_inverse_hessian(&history, &gradient, &objective.estimate_hessian_diagonal(x));
        let slope = f64::from(dot(&gradient, &direction));
        let accepted_value = (0..MAX_HALVINGS).map(|count| 0.5f32.powi(count)).find_map(|step_size| {
            next_x.copy_from_slice(x);
            add_scaled_vector(&mut next_x, -step_size, &direction);
            let next_value = objective.evaluate(&next_x, &mut next_gradient);
            (next_value < value - ARMIJO_C1 * f64::from(step_size) * slope.max(0.0)).then_some(next_value)
        });
        let Some(next_value) = accepted_value else { break };
        let subtract = |a: &[f32], b: &[f32]| Vec::from_iter(a.iter().zip(b).map(|(a, b)| a - b));
        let step = subtract(&next_x, x);
        let gradient_delta = subtract(&next_gradient, &gradient);
        let curvature = dot(&step, &gradient_delta);
        // Where the objective is not convex, the curvature condition may fail.
        if curvature > f32::MIN_POSITIVE {
            history.truncate(HISTORY_SIZE - 1);
            history.push_front(Correction { step, gradient_delta, curvature });
        }
        std::mem::swap(x, &mut next_x);
        std::mem::swap(&mut gradient, &mut next_gradient);
        progress(iteration as f32 / max_iterations as f32)?;
        if std::mem::replace(&mut value, next_value) - next_value <= tolerance * next_value.abs() {
            break;
        }
    }
    Ok(())
}

/// The two-loop recursion. `history` is newest first.
fn apply_inverse_hessian(history: &VecDeque<Correction>, gradient: &[f32], diagonal: &[f32]) -> Vec<f32> {
    let mut direction = gradient.to_vec();
    let mut alphas = Vec::new();
    for correction in history {
        let alpha = dot(&correction.step, &direction) / correction.curvature;
        add_scaled_vector(&mut direction, -alpha, &correction.gradient_delta);
        alphas.push(alpha);
    }
    let scale = history.front().map_or(1.0, |Correction { gradient_delta, curvature, .. }| {
        let scaled = Vec::from_iter(gradient_delta.iter().zip(diagonal).map(|(delta, entry)| delta / entry));
        curvature / dot(gradient_delta, &scaled)
    });
    direction.iter_mut().zip(diagonal).for_each(|(value, entry)| *value *= scale / entry);
    for (correction, alpha) in history.iter().zip(alphas).rev() {
        let beta = dot(&correction.gradient_delta, &direction) / correction.curvature;
        add_scaled_vector(&mut direction, alpha - beta, &correction.step);
    }
    direction
}
