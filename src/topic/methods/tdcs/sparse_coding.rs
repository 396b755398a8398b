//! Measurements → sparse concept weights α.

use ndarray::{Array2, ArrayView2, aview1};

use crate::linalg::dense;
use crate::linalg::elastic_net::{ElasticNet, Measurement};
use crate::linalg::lasso::GramLasso;
use crate::linalg::vector::add_scaled_vector;
use crate::model::Concepts;
use crate::topic::params::{DICTIONARY, MEASUREMENT};

/// The ℓ₁ penalty, at `lambda` times the value that empties the topic, selects the concepts. They are then
/// refitted without it, which removes the shrinkage.
pub fn solve_concept_weights(concepts: Concepts, measurements: &[Measurement], lambda: f32) -> Vec<f32> {
    if let Some((dictionary, cosines)) = concepts.get_dictionary().zip(concepts.get_cosines()) {
        return solve_over_dictionary(dictionary, cosines, measurements, lambda);
    }
    let problem = ElasticNet::new(concepts.len(), measurements);
    let sparse = problem.solve(lambda * problem.compute_max_penalty(), MEASUREMENT.l2_penalty);
    problem.refit_support(&sparse, MEASUREMENT.l2_penalty)
}

/// argmin ½‖ADᵀα − y‖² + ½ρ((1 − β)‖Dᵀα‖² + β‖α‖²) + λ‖α‖₁ for the dictionary D. Penalizing the direction
/// Dᵀα, and hardly α, keeps near-duplicate concepts from sharing one weight.
fn solve_over_dictionary(
    dictionary: ArrayView2<f32>,
    cosines: &Array2<f32>,
    measurements: &[Measurement],
    lambda: f32,
) -> Vec<f32> {
    let concept_count = dictionary.nrows();
    let mut rows = dense::allocate_zeros(measurements.len(), dictionary.ncols());
    for (mut row, measurement) in rows.rows_mut().into_iter().zip(measurements) {
        row.scaled_add(measurement.weight.sqrt(), &aview1(measurement.row));
    }
    let mut design = dense::allocate_zeros(measurements.len(), concept_count);
    dense::multiply_into(design.view_mut(), rows.view(), dictionary.t());
    let mut correlations = vec![0.0; concept_count];
    for (row, measurement) in dense::as_slice(&design).chunks(concept_count).zip(measurements) {
        add_scaled_vector(&mut correlations, measurement.target * measurement.weight.sqrt(), row);
    }
    let mut hessian = dense::allocate_zeros(concept_count, concept_count);
    dense::multiply_into(hessian.view_mut(), design.t(), design.view());
    let weight_penalty = MEASUREMENT.l2_penalty * DICTIONARY.weight_penalty_fraction;
    add_scaled_vector(
        dense::as_slice_mut(&mut hessian),
        MEASUREMENT.l2_penalty - weight_penalty,
        dense::as_slice(cosines),
    );
    hessian.diag_mut().mapv_inplace(|value| value + weight_penalty);

    let is_nonnegative = lambda > 0.0 && measurements.iter().all(|measurement| measurement.target > 0.0);
    let problem = GramLasso { hessian, correlations, is_nonnegative };
    let penalty = lambda * problem.compute_max_penalty();
    let mut alpha = vec![0.0; concept_count];
    problem.minimize(&vec![penalty; concept_count], &mut alpha);
    if lambda > 0.0 {
        // One step of reweighted ℓ₁ (Candès, Wakin and Boyd, 2008) drops the weakest concepts.
        let max_weight = alpha.iter().fold(0f32, |max, weight| max.max(weight.abs()));
        for scale in [penalty * DICTIONARY.reweighting_scale * max_weight, 0.0] {
            let reweigh = |weight: &f32| if *weight == 0.0 { f32::INFINITY } else { scale / weight.abs() };
            problem.minimize(&Vec::from_iter(alpha.iter().map(reweigh)), &mut alpha);
        }
    }
    alpha
}
