//! Grid search over λ × δ.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use serde::Serialize;

use super::target::Target;
use crate::Result;
use crate::eval::trials::Trial;
use crate::progress::{Progress, ProgressResult};
use crate::stats::DelongComponents;
use crate::topic::{Definition, Distiller};

const LAMBDAS: [f32; 9] = [0.0, 0.02, 0.04, 0.08, 0.12, 0.2, 0.3, 0.5, 0.8];
const DELTAS: [usize; 5] = [0, 2, 5, 10, 20];
/// Of more trials than this, a seeded sample is used.
const MAX_TRIAL_COUNT: usize = 200;
/// The maximum over many cells is biased upward, so one standard error would be too strict.
const MAX_STANDARD_ERRORS: f64 = 2.0;
/// A larger loss of AUC is never attributed to noise, whatever the standard error.
const MAX_AUC_LOSS: f64 = 0.005;

/// The result of each setting.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Grid {
    /// The ascending λs, including the current one.
    pub lambdas: Vec<f32>,
    /// The ascending δs, including the current one.
    pub deltas: Vec<usize>,
    /// In row-major order, with a row for each λ.
    pub cells: Vec<Cell>,
    /// The number of topics that each cell averages.
    #[serde(rename = "topics")]
    pub topic_count: usize,
}

/// The coordinates of a [`Cell`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GridPosition {
    /// An index into [`Grid::lambdas`].
    pub lambda_index: usize,
    /// An index into [`Grid::deltas`].
    pub delta_index: usize,
}

/// One setting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Cell {
    /// Its λ.
    pub lambda: f32,
    /// Its δ.
    pub delta: usize,
    /// The mean number of active concepts.
    #[serde(rename = "concepts")]
    pub mean_concept_count: f64,
    /// The mean AUC against the target. `None` if there is nothing to evaluate.
    pub auc: Option<f64>,
    /// The standard error of the difference from the best cell's AUC.
    #[serde(rename = "error")]
    pub standard_error: f64,
    /// Whether it or a cell with a lower AUC is within both two standard errors and .005 of the best AUC.
    #[serde(rename = "near_best")]
    pub is_near_best: bool,
}

impl Cell {
    /// `definition` with this setting.
    pub fn apply_to(&self, definition: &Definition) -> Definition {
        Definition { lambda: Some(self.lambda), delta: Some(self.delta), ..definition.clone() }
    }
}

impl Grid {
    /// The cell at `position`.
    pub fn get_cell(&self, position: GridPosition) -> &Cell {
        &self.cells[position.lambda_index * self.deltas.len() + position.delta_index]
    }

    /// The position of a setting, if the grid has it.
    pub fn find_position(&self, lambda: f32, delta: usize) -> Option<GridPosition> {
        let lambda_index = self.lambdas.iter().position(|value| *value == lambda)?;
        Some(GridPosition {
            lambda_index,
            delta_index: self.deltas.iter().position(|value| *value == delta)?,
        })
    }

    /// The cell with the highest AUC. `None` if nothing was evaluated.
    pub fn find_best_cell(&self) -> Option<&Cell> {
        let evaluated = self.cells.iter().filter_map(|cell| Some((cell, cell.auc?)));
        evaluated.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(cell, _)| cell)
    }

    /// The sparsest cell within noise of the best. `None` if nothing was evaluated.
    pub fn recommend_cell(&self) -> Option<&Cell> {
        let get_key = |cell: &Cell| (cell.mean_concept_count, cell.auc.map(|auc| -auc));
        let candidates = self.cells.iter().filter(|cell| cell.is_near_best);
        candidates.reduce(|a, b| if get_key(b) < get_key(a) { b } else { a })
    }
}

/// Distills `definition` at every setting, in parallel.
pub fn search_grid<R: ProgressResult>(
    distiller: &Distiller,
    definition: &Definition,
    target: Target,
    progress: Progress<R>,
) -> Result<Grid> {
    evaluate_grid(distiller, &[Task { definition: definition.clone(), target }], progress)
}

/// [`search_grid`] for the mean over `trials`, each against its label on the dev split.
pub fn search_grid_for_trials<R: ProgressResult>(
    distiller: &Distiller,
    trials: &[Trial],
    settings: &Definition,
    progress: Progress<R>,
) -> Result<Grid> {
    let mut tasks = Vec::new();
    for trial in trials {
        let target = Target::Label(distiller.get_model().get_documents().find_label(&trial.label)?);
        tasks.push(Task { definition: trial.build_definition(settings), target });
    }
    if tasks.len() > MAX_TRIAL_COUNT {
        fastrand::Rng::with_seed(0).shuffle(&mut tasks);
        tasks.truncate(MAX_TRIAL_COUNT);
    }
    evaluate_grid(distiller, &tasks, progress)
}

struct Task {
    definition: Definition,
    target: Target,
}

fn evaluate_grid<R: ProgressResult>(
    distiller: &Distiller,
    tasks: &[Task],
    progress: Progress<R>,
) -> Result<Grid> {
    let current = tasks.first().map(|task| task.definition.clone()).unwrap_or_default();
    current.validate_parameters()?;
    distiller.prepare_method(&current)?;
    let lambdas = build_axis(&LAMBDAS, current.get_lambda());
    let deltas = build_axis(&DELTAS, current.get_delta());
    let rows = lambdas
        .iter()
        .map(|&lambda| deltas.iter().map(move |&delta| Cell { lambda, delta, ..Cell::default() }));
    let mut cells: Vec<Cell> = rows.flatten().collect();
    let total_count = (cells.len() * tasks.len()) as f32;
    let completed_count = AtomicUsize::new(0);
    let evaluate_cell = |cell: &mut Cell| {
        let mut components = Vec::new();
        for task in tasks {
            let topic = distiller.distill(&cell.apply_to(&task.definition))?;
            cell.mean_concept_count += topic.get_last_round().count_active_concepts() as f64;
            components.extend(task.target.evaluate_topic(distiller, &topic)?);
            progress("Tuning", completed_count.fetch_add(1, Ordering::Relaxed) as f32 / total_count)
                .into_result()?;
        }
        cell.mean_concept_count /= tasks.len().max(1) as f64;
        Ok(DelongComponents::compute_mean(&components).inspect(|mean| cell.auc = Some(mean.auc)))
    };
    let means: Vec<_> = cells.par_iter_mut().with_max_len(1).map(evaluate_cell).collect::<Result<_>>()?;
    // Whether an AUC exists depends only on the documents, so either every cell has one or none has.
    if let Some(best) = means.iter().flatten().max_by(|a, b| a.auc.total_cmp(&b.auc)) {
        let mut min_auc = best.auc;
        for (cell, mean) in cells.iter_mut().zip(means.iter().flatten()) {
            cell.standard_error = mean.compute_paired_standard_error(best);
            if best.auc - mean.auc <= (MAX_STANDARD_ERRORS * cell.standard_error).min(MAX_AUC_LOSS) {
                min_auc = min_auc.min(mean.auc);
            }
        }
        cells.iter_mut().for_each(|cell| cell.is_near_best = cell.auc >= Some(min_auc));
    }
    Ok(Grid { lambdas, deltas, cells, topic_count: tasks.len() })
}

/// The ascending `defaults` with `current` inserted in order.
pub(super) fn build_axis<T: Copy + PartialOrd>(defaults: &[T], current: T) -> Vec<T> {
    let below = defaults.iter().filter(|value| **value < current);
    below.chain([&current]).chain(defaults.iter().filter(|value| **value > current)).copied().collect()
}
