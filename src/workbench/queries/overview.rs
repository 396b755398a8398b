//! Comparisons among a session's topics, and between a topic and its pinned definition.

use super::label_metrics::compute_test_auc;
use crate::Result;
use crate::codebook::Coding;
use crate::eval::check::Check;
use crate::eval::{self, Comparison, Overlap};
use crate::ids::{DocumentIndex, LabelId};
use crate::topic::{Definition, Distillation, TopicGeometry};
use crate::workbench::jobs::JobContext;

/// Each list has an entry for each topic.
pub struct Overview {
    pub concept_counts: Vec<usize>,
    pub shapes: Vec<TopicGeometry>,
    pub overlap: Overlap,
}

impl Overview {
    pub fn new(coding: &Coding, job: &JobContext) -> Result<Self> {
        let mut concept_counts = Vec::new();
        let mut shapes = Vec::new();
        let mut rankers = Vec::new();
        for distillation in coding.get_distillations() {
            job.check_cancelled()?;
            let ranker = distillation.build_final_ranker()?;
            concept_counts.push(distillation.get_last_round().count_active_concepts());
            shapes.push(TopicGeometry::from_ranker(&ranker)?);
            rankers.push(ranker);
        }
        Ok(Self { concept_counts, shapes, overlap: eval::compute_overlap(&rankers)? })
    }
}

#[derive(Clone, PartialEq)]
pub struct PinComparisonKey {
    pub pinned: Definition,
    pub rival_revision: u64,
    pub current: Definition,
    pub label: Option<LabelId>,
    pub check: Check,
}

pub struct TopicSummary {
    pub concept_count: usize,
    /// Against the label or, without one, estimated from the blind judgements.
    pub auc: Option<f64>,
}

pub struct ChangedDocument {
    pub document: DocumentIndex,
    pub is_gained: bool,
}

pub struct PinComparison {
    pub comparison: Comparison,
    pub pinned: TopicSummary,
    pub current: TopicSummary,
}

impl PinComparison {
    pub fn new(pinned: &Distillation, current: &Distillation, key: &PinComparisonKey) -> Result<Self> {
        let summarize_topic = |distillation: &Distillation| -> Result<_> {
            let ranker = distillation.build_final_ranker()?;
            let auc = match key.label {
                Some(label) => compute_test_auc(&ranker, label)?,
                None => key.check.estimate_metrics(&ranker)?.map(|estimate| estimate.auc.value),
            };
            Ok(TopicSummary { concept_count: distillation.get_last_round().count_active_concepts(), auc })
        };
        let comparison = eval::compare_topics(pinned, current)?;
        Ok(Self { comparison, pinned: summarize_topic(pinned)?, current: summarize_topic(current)? })
    }

    /// The gained documents, then the lost ones.
    pub fn iter_documents(&self) -> impl Iterator<Item = ChangedDocument> {
        let to_change = |is_gained| move |&document| ChangedDocument { document, is_gained };
        let gained = self.comparison.documents_gained.iter().map(to_change(true));
        gained.chain(self.comparison.documents_lost.iter().map(to_change(false)))
    }

    pub fn count_documents(&self) -> usize {
        self.comparison.documents_gained.len() + self.comparison.documents_lost.len()
    }
}
