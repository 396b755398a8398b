//! Most-likely-first reading with a label as the oracle.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use serde::Serialize;

use super::params::{BATCH_GROWTH_DIVISOR, CHECKPOINT_COUNT, EARLY_READ_FRACTION, TARGET_RECALL};
use super::queue::ReadingQueue;
use super::stopping::ReadingProgress;
use crate::Result;
use crate::error::EvaluationError;
use crate::eval::Trial;
use crate::ids::LabelId;
use crate::progress::{Progress, ProgressResult, StageProgress};
use crate::topic::{Definition, Distiller};

/// Means over trials of most-likely-first reading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct ScreeningSummary {
    /// The number of evaluated trials.
    #[serde(rename = "trials")]
    pub trial_count: usize,
    /// The number of trials whose label is on every document.
    #[serde(rename = "skipped")]
    pub skipped_count: usize,
    /// Work saved over sampling: 0.95 minus the fraction of the corpus that was read at a recall of 0.95.
    pub wss95: f64,
    /// The recall after a tenth of the corpus.
    pub recall_at_10_percent: f64,
    /// The fraction of the corpus that was read when the stopping test first passed.
    pub stop_fraction: f64,
    /// The true recall at that moment.
    pub stop_recall: f64,
    /// The fraction of trials in which that recall was below the target.
    pub stop_error_rate: f64,
    /// The mean absolute error of the estimated recall, after each tenth of the corpus but the last.
    pub estimate_error: f64,
    /// The number of times that the documents were ranked.
    #[serde(rename = "rankings")]
    pub ranking_count: f64,
}

/// Reads every labeled document most likely first, from the keywords of `definition`, with `label` as the
/// oracle. `None` if every document has the label.
pub fn simulate_screening(
    distiller: &Distiller,
    mut definition: Definition,
    label: LabelId,
    progress: StageProgress,
) -> Result<Option<ScreeningSummary>> {
    let documents = distiller.get_model().get_documents();
    let labels = documents.compute_relevance_labels(label, documents.get_all());
    let relevant_count = documents.get_label_documents(label).len();
    let unlabeled =
        Vec::from_iter(documents.get_all().iter().filter(|&document| !documents.is_labeled(document)));
    let labeled_count = documents.len() - unlabeled.len();
    if relevant_count == 0 || relevant_count == labeled_count {
        return Ok(None);
    }
    definition.marks.clear();
    definition.use_test_marks = true;
    let mut outcomes = Vec::new();
    let mut found_count = 0;
    let mut ranking_count = 0.0;
    while found_count < relevant_count {
        let mut queue = ReadingQueue::new(&distiller.distill(&definition)?)?;
        unlabeled.iter().for_each(|&document| queue.remove_document(document));
        for document in queue.select_documents(1 + outcomes.len() / BATCH_GROWTH_DIVISOR) {
            definition.set_mark(documents, document, Some(labels[document]))?;
            outcomes.push(labels[document]);
            found_count += usize::from(labels[document]);
        }
        ranking_count += 1.0;
        progress(found_count as f32 / relevant_count as f32)?;
    }
    // The order of the remaining documents changes no outcome.
    outcomes.resize(labeled_count, false);
    Ok(Some(ScreeningSummary { ranking_count, ..summarize_outcomes(&outcomes, relevant_count) }))
}

fn summarize_outcomes(outcomes: &[bool], relevant_count: usize) -> ScreeningSummary {
    let compute_fraction = |read_count: usize| read_count as f64 / outcomes.len() as f64;
    let compute_recall = |read_count| {
        ReadingProgress::from_prefix(outcomes, read_count).found_count as f64 / relevant_count as f64
    };
    let estimate_errors = (1..CHECKPOINT_COUNT).map(|checkpoint| {
        let read_count = checkpoint * outcomes.len() / CHECKPOINT_COUNT;
        let estimate = ReadingProgress::from_prefix(outcomes, read_count).estimate_recall();
        (estimate.recall.unwrap_or(0.0) - compute_recall(read_count)).abs()
    });
    let read_counts = Vec::from_iter(0..=outcomes.len());
    let target_count = read_counts.partition_point(|&read_count| compute_recall(read_count) < TARGET_RECALL);
    let stop_count = ReadingProgress::find_stop(outcomes);
    ScreeningSummary {
        trial_count: 1,
        wss95: TARGET_RECALL - compute_fraction(target_count),
        recall_at_10_percent: compute_recall((EARLY_READ_FRACTION * outcomes.len() as f64) as usize),
        stop_fraction: compute_fraction(stop_count),
        stop_recall: compute_recall(stop_count),
        stop_error_rate: f64::from(stop_count < target_count),
        estimate_error: estimate_errors.sum::<f64>() / (CHECKPOINT_COUNT - 1) as f64,
        ..ScreeningSummary::default()
    }
}

/// [`simulate_screening`] for every trial in parallel, with `settings`.
pub fn run_screening_trials<R: ProgressResult>(
    distiller: &Distiller,
    trials: &[Trial],
    settings: &Definition,
    progress: Progress<R>,
) -> Result<ScreeningSummary> {
    let documents = distiller.get_model().get_documents();
    let labels = trials.iter().map(|trial| documents.find_label(&trial.label)).collect::<Result<Vec<_>>>()?;
    distiller.prepare_method(settings)?;
    let completed_count = AtomicUsize::new(0);
    let report_progress = |fraction: f32| {
        let completed_count = completed_count.load(Ordering::Relaxed) as f32;
        progress("Reading", (completed_count + fraction) / trials.len() as f32).into_result()
    };
    let run_trial = |(trial, label): (&Trial, LabelId)| {
        let result = simulate_screening(distiller, trial.build_definition(settings), label, &report_progress);
        completed_count.fetch_add(1, Ordering::Relaxed);
        result.transpose()
    };
    let results: Vec<_> = trials.par_iter().zip(labels).filter_map(run_trial).collect::<Result<_>>()?;
    if results.is_empty() {
        return Err(EvaluationError::NoIrrelevantDocument.into());
    }
    let compute_mean = |get_metric: fn(&ScreeningSummary) -> f64| {
        results.iter().map(get_metric).sum::<f64>() / results.len() as f64
    };
    Ok(ScreeningSummary {
        trial_count: results.len(),
        skipped_count: trials.len() - results.len(),
        wss95: compute_mean(|result| result.wss95),
        recall_at_10_percent: compute_mean(|result| result.recall_at_10_percent),
        stop_fraction: compute_mean(|result| result.stop_fraction),
        stop_recall: compute_mean(|result| result.stop_recall),
        stop_error_rate: compute_mean(|result| result.stop_error_rate),
        estimate_error: compute_mean(|result| result.estimate_error),
        ranking_count: compute_mean(|result| result.ranking_count),
    })
}
