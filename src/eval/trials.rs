//! Trials: keyword lists, each evaluated against its label.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::labeled_scores::{MAX_SAMPLE_SIZE, select_measurable};
use crate::corpus::Split;
use crate::error::EvaluationError;
use crate::ids::{DocumentIndex, LabelId};
use crate::progress::{Progress, ProgressResult};
use crate::stats::{OperatingPoint, RankingMetrics};
use crate::storage::ron_file;
use crate::topic::{Definition, Distillation, Distiller, Keyword, Method, Ranker, select_best_units};
use crate::{Error, Result};

/// A smaller gain in average precision over a random ranking is rounding error.
const MIN_LABEL_GAIN: f64 = 1e-9;

/// Keywords and the label that they should retrieve.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Trial {
    /// The label's name.
    #[serde(deserialize_with = "deserialize_label", alias = "Label", alias = "LABEL")]
    pub label: String,
    /// The keywords.
    #[serde(alias = "Keywords", alias = "KEYWORDS", deserialize_with = "Keyword::deserialize_lists")]
    pub keywords: Vec<Keyword>,
}

fn deserialize_label<'de, D: serde::Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let value = serde_json::Value::deserialize(input)?;
    Ok(value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

impl Trial {
    /// Reads JSON Lines of `{"label": "…", "keywords": ["…"]}`, or a JSON array of the same.
    pub fn load_all(path: &Path) -> Result<Vec<Self>> {
        let text = ron_file::read_text(path)?;
        let trials: Result<Vec<Self>, _> = if text.trim_start().starts_with('[') {
            serde_json::from_str(&text)
        } else {
            serde_json::Deserializer::from_str(&text).into_iter().collect()
        };
        let cause = match trials {
            Ok(trials) if !trials.is_empty() => return Ok(trials),
            Ok(_) => EvaluationError::NoTrials,
            Err(error) => EvaluationError::InvalidTrials { message: error.to_string() },
        };
        Err(Error::located(path.display(), cause))
    }

    /// `settings` with this trial's keywords.
    pub fn build_definition(&self, settings: &Definition) -> Definition {
        Definition { keywords: self.keywords.clone(), ..settings.clone() }
    }
}

/// A topic's metrics on one split.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    /// The area under the ROC curve.
    pub auc: f64,
    /// Average precision.
    #[serde(rename = "ap")]
    pub average_precision: f64,
    /// F1 at the topic's threshold.
    pub f1: f64,
    /// The maximum F1 over all thresholds.
    pub best_f1: f64,
}

/// The labeled, unmarked whole documents of one split under a topic, in parallel arrays.
struct SplitOutcomes {
    best_units: Vec<DocumentIndex>,
    ranking_keys: Vec<f32>,
    match_flags: Vec<bool>,
    labels: Vec<bool>,
}

impl SplitOutcomes {
    fn new(ranker: &Ranker, label: LabelId, split: Split) -> Result<Self> {
        let documents = ranker.get_model().get_documents();
        let range = documents.get_split_range(split);
        let scored = ranker.score_documents(range)?;
        let labels = documents.compute_relevance_labels(label, range);
        let mut best_units = select_best_units(ranker.get_model().get_sources(), &scored);
        let measurable = select_measurable(ranker, range, range.iter());
        best_units.retain(|unit| measurable.binary_search(unit).is_ok());
        Ok(Self {
            ranking_keys: best_units.iter().map(|&unit| scored.get_ranking_key(unit)).collect(),
            match_flags: best_units.iter().map(|&unit| scored.is_match(unit)).collect(),
            labels: best_units.iter().map(|&unit| labels[range.get_offset(unit)]).collect(),
            best_units,
        })
    }

    fn compute_f1(&self, match_flags: impl IntoIterator<Item = bool>) -> f64 {
        OperatingPoint::from_matches(0.0, match_flags, &self.labels).compute_f1()
    }

    fn compute_evaluation(&self) -> Option<Evaluation> {
        RankingMetrics::new(&self.ranking_keys, &self.labels).map(|metrics| Evaluation {
            auc: metrics.compute_auc(),
            average_precision: metrics.compute_average_precision(),
            f1: self.compute_f1(self.match_flags.iter().copied()),
            best_f1: metrics.compute_best_f1(),
        })
    }
}

/// Evaluates `ranker` against `label`, with each document scored by its best passage. `None` unless `split` has
/// documents both with and without the label.
pub fn evaluate_ranker(ranker: &Ranker, label: LabelId, split: Split) -> Result<Option<Evaluation>> {
    Ok(SplitOutcomes::new(ranker, label, split)?.compute_evaluation())
}

/// The label with the largest gain in average precision over a random ranking, on the dev split. AUC would
/// favor a rare label whose few documents rank high by accident.
pub fn find_best_label(ranker: &Ranker) -> Result<Option<LabelId>> {
    let documents = ranker.get_model().get_documents();
    let sample = documents.get_split_range(Split::Dev).take_prefix(MAX_SAMPLE_SIZE);
    let scored = ranker.score_documents(sample)?;
    let keys = documents.select_labeled(sample, scored.get_ranking_keys().iter().copied());
    let gains = (0..documents.get_labels().len()).map(LabelId::new).filter_map(|label| {
        let labels = documents.select_labeled(sample, documents.compute_relevance_labels(label, sample));
        let metrics = RankingMetrics::new(&keys, &labels)?;
        let positive_count = metrics.positive_count as f64;
        let prevalence = positive_count / labels.len() as f64;
        let gain = (metrics.compute_average_precision() - prevalence) / (1.0 - prevalence);
        Some((label, gain * positive_count / (positive_count + 1.0)))
    });
    let best = gains.filter(|(_, gain)| *gain > MIN_LABEL_GAIN).max_by(|a, b| a.1.total_cmp(&b.1));
    Ok(best.map(|(label, _)| label))
}

/// Distills `definition` after `mark_count` steps of active learning, with `label` as the oracle.
pub fn distill_with_simulated_marks(
    distiller: &Distiller,
    mut definition: Definition,
    label: LabelId,
    mark_count: usize,
) -> Result<Distillation> {
    let distillation = distiller.distill(&definition)?;
    if mark_count == 0 {
        return Ok(distillation);
    }
    if definition.method != Method::Tdcs {
        let method = format!("{:?}", definition.method).to_lowercase();
        return Err(EvaluationError::MarksUnsupported { method }.into());
    }
    let documents = distiller.get_model().get_documents();
    let is_relevant = |document: DocumentIndex| documents.compute_relevance_labels(label, document.into())[0];
    definition.marks = distillation.simulate_active_learning(mark_count, is_relevant)?;
    distiller.distill(&definition)
}

/// Means over trials.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct TrialSummary {
    /// The number of evaluated trials.
    #[serde(rename = "trials")]
    pub trial_count: usize,
    /// The number of trials whose label is on no document of the split, or on all of them.
    #[serde(rename = "skipped")]
    pub skipped_count: usize,
    /// AUC after the last round. A trial with no known keyword counts as 0.5.
    pub auc: f64,
    /// AUC before any feedback.
    #[serde(rename = "auc_first")]
    pub first_round_auc: f64,
    /// The number of active concepts.
    #[serde(rename = "concepts")]
    pub mean_concept_count: f64,
    /// Average precision.
    #[serde(rename = "ap")]
    pub average_precision: f64,
    /// F1 at the topic's threshold.
    pub f1: f64,
    /// The maximum F1 over all thresholds.
    pub best_f1: f64,
    /// F1 of matching the documents that contain a keyword.
    pub search_f1: f64,
    /// The median factor between the numbers of matches and of relevant documents, at least 1.
    pub count_ratio: f64,
}

struct TrialResult {
    search_f1: f64,
    count_ratio: f64,
    first: Evaluation,
    last: Evaluation,
    concept_count: usize,
}

/// Distills every trial in parallel with `settings` and `mark_count` simulated marks, and evaluates it on `split`.
pub fn run_trials<R: ProgressResult>(
    distiller: &Distiller,
    trials: &[Trial],
    settings: &Definition,
    mark_count: usize,
    split: Split,
    progress: Progress<R>,
) -> Result<TrialSummary> {
    let documents = distiller.get_model().get_documents();
    let labels = trials.iter().map(|trial| documents.find_label(&trial.label)).collect::<Result<Vec<_>>>()?;
    distiller.prepare_method(settings)?;
    let completed_count = AtomicUsize::new(0);
    let run_trial = |(trial, label): (&Trial, LabelId)| {
        let topic =
            distill_with_simulated_marks(distiller, trial.build_definition(settings), label, mark_count)?;
        let evaluate_round = |round_index| evaluate_ranker(&topic.build_ranker(round_index)?, label, split);
        let outcomes = SplitOutcomes::new(&topic.build_final_ranker()?, label, split)?;
        let last = outcomes.compute_evaluation();
        let first = if topic.get_last_round_index() == 0 { last } else { evaluate_round(0)? };
        let fraction = completed_count.fetch_add(1, Ordering::Relaxed) as f32 / trials.len() as f32;
        progress("Running trials", fraction).into_result()?;
        let concept_count = topic.get_last_round().count_active_concepts();
        let sources = distiller.get_model().get_sources();
        let has_keyword = topic.flag_keyword_documents();
        let is_hit =
            |&best| sources.get_units(sources.get_source(best)).iter().any(|&unit| has_keyword[unit]);
        let search_f1 = outcomes.compute_f1(outcomes.best_units.iter().map(is_hit));
        let count_set = |flags: &[bool]| flags.iter().filter(|&&flag| flag).count() as f64;
        let ratio = count_set(&outcomes.match_flags).max(1.0) / count_set(&outcomes.labels);
        let count_ratio = ratio.max(ratio.recip());
        Ok(first.zip(last).map(|(first, last)| TrialResult {
            search_f1,
            count_ratio,
            first,
            last,
            concept_count,
        }))
    };
    let results = trials.par_iter().zip(labels).map(run_trial).filter_map(Result::transpose);
    let results: Vec<TrialResult> = results.collect::<Result<_>>()?;
    if results.is_empty() {
        return Err(EvaluationError::NoMeasurableTrial { split: split.as_str() }.into());
    }
    let count = results.len() as f64;
    let compute_mean =
        |get_metric: fn(&TrialResult) -> f64| results.iter().map(get_metric).sum::<f64>() / count;
    let mut ratios = Vec::from_iter(results.iter().map(|result| result.count_ratio));
    ratios.sort_unstable_by(f64::total_cmp);
    Ok(TrialSummary {
        search_f1: compute_mean(|result| result.search_f1),
        count_ratio: ratios[ratios.len() / 2].midpoint(ratios[(ratios.len() - 1) / 2]),
        trial_count: results.len(),
        skipped_count: trials.len() - results.len(),
        auc: compute_mean(|result| result.last.auc),
        first_round_auc: compute_mean(|result| result.first.auc),
        mean_concept_count: compute_mean(|result| result.concept_count as f64),
        average_precision: compute_mean(|result| result.last.average_precision),
        f1: compute_mean(|result| result.last.f1),
        best_f1: compute_mean(|result| result.last.best_f1),
    })
}
