//! Simulated blind checks, in which labels replace the analyst.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use serde::Serialize;

use super::counts::CountEstimator;
use super::design::{JudgedDocument, SamplingDesign, generate_quantile};
use crate::Result;
use crate::corpus::Split;
use crate::error::{EvaluationError, ParameterError};
use crate::eval::trials::{Trial, distill_with_simulated_marks};
use crate::ids::DocumentRange;
use crate::progress::{Progress, ProgressResult};
use crate::stats::compute_wilson_width;
use crate::topic::{Definition, Distiller, ScoredDocuments};

/// Trials are repeated with other seeds until there are this many checks: a standard error of 1 point of coverage.
const MIN_CHECK_COUNT: usize = 900;

/// The settings of [`run_count_trials`].
#[derive(Clone, Copy, Debug)]
pub struct CountSimulation {
    /// The number of judgements in each check.
    pub judgement_count: usize,
    /// The number of simulated marks that each topic learns from.
    pub mark_count: usize,
    /// The split that is sampled. The counted documents are those of this split and the earlier ones.
    pub split: Split,
}

/// Means over simulated checks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct CountSummary {
    /// The fraction of 90% intervals that contain the true count.
    #[serde(rename = "count_coverage")]
    pub coverage: f64,
    /// An interval's width over that of the Wilson interval of a simple random sample of the same size, at the
    /// true prevalence.
    #[serde(rename = "count_width_ratio")]
    pub width_ratio: f64,
}

struct CheckOutcome {
    is_covered: bool,
    width_ratio: f64,
}

/// Distills every trial with `settings`, and compares the count intervals of simulated checks with the labels.
pub fn run_count_trials<R: ProgressResult>(
    distiller: &Distiller,
    trials: &[Trial],
    settings: &Definition,
    CountSimulation { judgement_count, mark_count, split }: CountSimulation,
    progress: Progress<R>,
) -> Result<CountSummary> {
    if judgement_count == 0 {
        return Err(ParameterError::new("judgements", 0, "at least 1").into());
    }
    let documents = distiller.get_model().get_documents();
    let frame_range = documents.get_split_range(split);
    let corpus_range = DocumentRange::new(0..frame_range.to_range().end);
    let frame_size = frame_range.iter().filter(|&document| documents.is_labeled(document)).count();
    let repeat_count = MIN_CHECK_COUNT.div_ceil(trials.len().max(1));
    let completed_count = AtomicUsize::new(0);
    distiller.prepare_method(settings)?;
    let run_trial = |(trial_index, trial): (usize, &Trial)| {
        let label = documents.find_label(&trial.label)?;
        let definition = trial.build_definition(settings);
        let ranker =
            distill_with_simulated_marks(distiller, definition, label, mark_count)?.build_final_ranker()?;
        // Unlabeled documents are neither sampled nor counted.
        let keys = documents
            .select_labeled(corpus_range, ranker.score_documents(corpus_range)?.get_ranking_keys().to_vec());
        let labels =
            documents.select_labeled(corpus_range, documents.compute_relevance_labels(label, corpus_range));
        let select_suffix = |start: usize| {
            ScoredDocuments::new(
                DocumentRange::new(start..keys.len()),
                keys[start..].to_vec(),
                ranker.get_decision(),
            )
        };
        let corpus = select_suffix(0);
        let frame = select_suffix(keys.len() - frame_size);
        let true_count = labels.iter().filter(|&&is_relevant| is_relevant).count();
        let run_check = |repeat_index| {
            let seed = (trial_index * repeat_count + repeat_index) as u64;
            let judged = sample_judgements(&frame, &labels, seed, judgement_count);
            let estimate = CountEstimator::new(&corpus, &frame, &judged, &[])?.get_total();
            let wilson_width = compute_wilson_width(true_count as f64 / labels.len() as f64, judged.len());
            let width_ratio = estimate.get_width() as f64 / labels.len() as f64 / wilson_width;
            Some(CheckOutcome { is_covered: estimate.contains(true_count), width_ratio })
        };
        let outcomes: Vec<_> = (0..repeat_count).into_par_iter().filter_map(run_check).collect();
        let fraction = completed_count.fetch_add(1, Ordering::Relaxed) as f32 / trials.len() as f32;
        progress("Simulating checks", fraction).into_result().map(|()| outcomes)
    };
    let outcomes_by_trial: Vec<_> = trials.par_iter().enumerate().map(run_trial).collect::<Result<_>>()?;
    let outcomes = Vec::from_iter(outcomes_by_trial.into_iter().flatten());
    if outcomes.is_empty() {
        return Err(EvaluationError::NoMeasurableTrial { split: split.as_str() }.into());
    }
    let check_count = outcomes.len() as f64;
    Ok(CountSummary {
        coverage: outcomes.iter().filter(|outcome| outcome.is_covered).count() as f64 / check_count,
        width_ratio: outcomes.iter().map(|outcome| outcome.width_ratio).sum::<f64>() / check_count,
    })
}

/// The judgements that a `Check` with `seed` would collect.
fn sample_judgements(
    frame: &ScoredDocuments,
    labels: &[bool],
    seed: u64,
    max_count: usize,
) -> Vec<JudgedDocument> {
    let mut judged = Vec::new();
    for index in 0..max_count {
        let design = SamplingDesign::new(frame, &judged);
        let Some(document) = design.select_document(frame, &judged, generate_quantile(seed, index)) else {
            break;
        };
        judged.push(JudgedDocument {
            document,
            judgement: design.create_judgement(frame, document, Some(labels[document])),
        });
    }
    judged
}
