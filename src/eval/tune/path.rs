//! The regularization path: the concepts that enter a topic as λ decreases.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::grid::build_axis;
use crate::Result;
use crate::progress::{Progress, ProgressResult};
use crate::topic::{ConceptWeight, Definition, Distiller};

const LAMBDAS: [f32; 20] = [
    0.0, 0.01, 0.02, 0.03, 0.04, 0.06, 0.08, 0.1, 0.12, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.7, 0.8,
    0.9,
];

/// The topic at one λ.
#[derive(Clone, Debug, PartialEq)]
pub struct PathStep {
    /// The λ.
    pub lambda: f32,
    /// The active concepts with their weights in the unit-length topic, by descending magnitude.
    pub active_concepts: Vec<ConceptWeight>,
    /// Those of them that are active at no larger λ.
    pub entering_concepts: Vec<ConceptWeight>,
}

/// The topic from nearly empty to dense, by descending λ. The steps include the λ of `definition`.
pub fn compute_lambda_path<R: ProgressResult>(
    distiller: &Distiller,
    definition: &Definition,
    progress: Progress<R>,
) -> Result<Vec<PathStep>> {
    definition.validate_parameters()?;
    distiller.prepare_method(definition)?;
    let lambdas = build_axis(&LAMBDAS, definition.get_lambda());
    let completed_count = AtomicUsize::new(0);
    let compute_step = |&lambda: &f32| {
        let topic = distiller.distill(&Definition { lambda: Some(lambda), ..definition.clone() })?;
        let fraction = completed_count.fetch_add(1, Ordering::Relaxed) as f32 / lambdas.len() as f32;
        progress("Computing the λ path", fraction).into_result()?;
        let active_concepts = topic.get_last_round().list_active_concepts();
        Ok(PathStep { lambda, entering_concepts: active_concepts.clone(), active_concepts })
    };
    let mut path = lambdas.par_iter().rev().map(compute_step).collect::<Result<Vec<_>>>()?;
    let mut seen = BTreeSet::new();
    path.iter_mut().for_each(|step| step.entering_concepts.retain(|active| seen.insert(active.concept)));
    Ok(path)
}
