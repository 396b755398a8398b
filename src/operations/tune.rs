//! Chooses λ and δ on the dev split, and evaluates the choice on the test split.

use serde::Serialize;

use super::context::{OperationContext, Warning};
use super::distill::warn_about_patterns;
use crate::corpus::Split;
use crate::error::OperationError::{NoKnownKeywords, SingleClassDevSplit, TooFewMarks, UntunableMethod};
use crate::eval::tune::{Cell, Grid, Target, search_grid, search_grid_for_trials};
use crate::eval::{Trial, evaluate_ranker, find_best_label, run_trials};
use crate::topic::{Definition, Distiller, Method};
use crate::{Error, Result};

/// The input of [`tune_parameters`].
pub struct TuneRequest {
    /// The topic or, for trials, the settings that they share.
    pub definition: Definition,
    /// What the AUC is measured against.
    pub target: TuneTarget,
}

impl TuneRequest {
    /// Rejects a method without λ and δ. It needs no model, so a caller can fail before building one.
    pub fn validate_method(&self) -> Result<()> {
        let is_tunable = matches!(self.definition.method, Method::Tdcs | Method::Paper);
        if is_tunable { Ok(()) } else { Err(UntunableMethod.into()) }
    }
}

/// The relevance labels to tune on.
pub enum TuneTarget {
    /// Each trial's label, with one setting for all trials.
    Trials(Vec<Trial>),
    /// The named label or, if `None`, the definition's marks.
    Label(Option<String>),
    /// The definition's marks or, if they are too few, the label that fits best on the dev split.
    MarksOrBestLabel,
}

/// The result of [`tune_parameters`].
#[derive(Serialize)]
#[allow(missing_docs, reason = "docs/commands.md describes each key")]
pub struct TuneReport {
    pub lambda: f32,
    pub delta: usize,
    #[serde(rename = "concepts")]
    pub mean_concept_count: f64,
    /// `None` when tuned on marks, whose AUC is in the grid.
    pub dev_auc: Option<f64>,
    pub auc: Option<f64>,
    pub grid: Grid,
}

/// Finds the sparsest setting whose AUC is within noise of the best.
pub fn tune_parameters(
    distiller: &Distiller,
    request: &TuneRequest,
    context: &mut OperationContext,
) -> Result<TuneReport> {
    request.validate_method()?;
    let definition = &request.definition;
    let create_report = |Cell { lambda, delta, .. }, mean_concept_count, dev_auc, auc, grid| {
        Ok(TuneReport { lambda, delta, mean_concept_count, dev_auc, auc, grid })
    };
    match &request.target {
        TuneTarget::Trials(trials) => {
            let grid = search_grid_for_trials(distiller, trials, definition, context.progress)?;
            let cell = *grid.recommend_cell().ok_or(SingleClassDevSplit)?;
            let tuned = cell.apply_to(definition);
            // The grid may have used only a sample of the trials.
            let dev = run_trials(distiller, trials, &tuned, 0, Split::Dev, context.progress)?;
            let test = run_trials(distiller, trials, &tuned, 0, Split::Test, context.progress)?;
            create_report(cell, dev.mean_concept_count, Some(dev.auc), Some(test.auc), grid)
        }
        TuneTarget::MarksOrBestLabel => {
            let create_request =
                |label| TuneRequest { definition: definition.clone(), target: TuneTarget::Label(label) };
            let warning_count = context.warnings.len();
            let result = tune_parameters(distiller, &create_request(None), context);
            if matches!(result, Err(Error::Operation(TooFewMarks)))
                && let Some(label) = find_best_label(&distiller.distill(definition)?.build_final_ranker()?)?
            {
                let label = distiller.get_model().get_documents().get_labels()[label].clone();
                context.warnings.truncate(warning_count);
                context.warnings.push(Warning::BestFitLabel { label: label.clone() });
                return tune_parameters(distiller, &create_request(Some(label)), context);
            }
            result
        }
        TuneTarget::Label(name) => {
            let documents = distiller.get_model().get_documents();
            let label = name.as_deref().map(|name| documents.find_label(name)).transpose()?;
            let untuned = distiller.distill(definition)?;
            let unknown_count = untuned.iter_unknown_keywords().count();
            if unknown_count == definition.keywords.len() && definition.marks.is_empty() {
                return Err(NoKnownKeywords.into());
            }
            context.warnings.extend(warn_about_patterns(&untuned));
            let grid = search_grid(distiller, definition, Target::new(label, definition), context.progress)?;
            let cell = *grid.recommend_cell().ok_or(label.map_or(TooFewMarks, |_| SingleClassDevSplit))?;
            let ranker = distiller.distill(&cell.apply_to(definition))?.build_final_ranker()?;
            let test = label.map(|label| evaluate_ranker(&ranker, label, Split::Test)).transpose()?.flatten();
            create_report(cell, cell.mean_concept_count, label.and(cell.auc), test.map(|test| test.auc), grid)
        }
    }
}
