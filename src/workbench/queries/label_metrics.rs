//! A topic's metrics against a label.

use crate::Result;
use crate::corpus::Split;
use crate::eval::{self, Evaluation, LabeledScores};
use crate::ids::LabelId;
use crate::session::SessionTopic;
use crate::stats::RankingMetrics;
use crate::topic::{Definition, Distillation, Distiller, Ranker};
use crate::workbench::jobs::JobContext;

/// The label settings of a [`SessionTopic`].
#[derive(Clone, PartialEq)]
pub enum LabelKey {
    Named(String),
    /// The label that fits best on the dev split.
    BestFit,
    None,
}

impl LabelKey {
    pub fn from_topic(topic: &SessionTopic) -> Self {
        if topic.ignore_labels { Self::None } else { topic.label.clone().map_or(Self::BestFit, Self::Named) }
    }
}

#[derive(Clone, Copy)]
pub struct RoundMetrics {
    pub dev_auc: Option<f64>,
    pub test: Option<Evaluation>,
}

pub struct LabelMetrics {
    pub label: LabelId,
    pub rounds: Vec<RoundMetrics>,
    /// The number of test documents, and of those with the label.
    pub test_count: usize,
    pub test_positive_count: usize,
    /// The last round's dev scores, on which a threshold may be chosen.
    pub dev: LabeledScores,
    pub dev_ranking: Option<RankingMetrics>,
}

impl LabelMetrics {
    /// `None` if `key` selects no label.
    pub fn new(distillation: &Distillation, key: &LabelKey, job: &JobContext) -> Result<Option<Self>> {
        let label = match key {
            LabelKey::Named(name) => distillation.get_model().get_documents().find_label(name).ok(),
            LabelKey::BestFit => eval::find_best_label(&distillation.build_final_ranker()?)?,
            LabelKey::None => None,
        };
        let Some(label) = label else { return Ok(None) };
        let documents = distillation.get_model().get_documents();
        let test_range = documents.get_split_range(Split::Test);
        let positives =
            documents.get_label_documents(label).iter().filter(|&&document| test_range.contains(document));
        let mut metrics = Self {
            label,
            rounds: Vec::new(),
            test_count: test_range.len(),
            test_positive_count: positives.count(),
            dev: LabeledScores::default(),
            dev_ranking: None,
        };
        for round_index in 0..distillation.rounds.len() {
            job.check_cancelled()?;
            let ranker = distillation.build_ranker(round_index)?;
            metrics.dev = LabeledScores::from_dev_split(&ranker, &distillation.definition, label)?;
            metrics.dev_ranking = metrics.dev.compute_metrics();
            let dev_auc = metrics.dev_ranking.as_ref().map(RankingMetrics::compute_auc);
            metrics
                .rounds
                .push(RoundMetrics { dev_auc, test: eval::evaluate_ranker(&ranker, label, Split::Test)? });
        }
        Ok(Some(metrics))
    }
}

/// The test AUCs that a topic is compared with.
pub struct BaselineAucs {
    /// The same topic with λ = 0.
    pub dense: Option<f64>,
    pub keyword_search: Option<f64>,
}

impl BaselineAucs {
    pub fn new(distiller: &Distiller, distillation: &Distillation, label: LabelId) -> Result<Self> {
        let dense =
            distiller.distill(&Definition { lambda: Some(0.0), ..distillation.definition.clone() })?;
        Ok(Self {
            dense: compute_test_auc(&dense.build_final_ranker()?, label)?,
            keyword_search: compute_test_auc(&distillation.build_keyword_ranker()?, label)?,
        })
    }
}

pub fn compute_test_auc(ranker: &Ranker, label: LabelId) -> Result<Option<f64>> {
    Ok(eval::evaluate_ranker(ranker, label, Split::Test)?.map(|evaluation| evaluation.auc))
}
