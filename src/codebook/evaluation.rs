//! Measures a codebook whose topics are named after a corpus's labels.

use serde::Serialize;

use super::coding::Coding;
use super::params::PROPOSAL;
use super::proposals::{Proposal, propose_topics};
use super::scores::{ScoreBlock, iter_rows};
use crate::Result;
use crate::corpus::Split;
use crate::error::EvaluationError;
use crate::eval::{Evaluation, evaluate_ranker};
use crate::ids::{DocumentIndex, LabelId};
use crate::progress::Progress;
use crate::topic::{Distiller, find_best_index};

/// A codebook's metrics on one split.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct CodebookEvaluation {
    /// The number of topics whose label is on some documents of the split, and not on all.
    #[serde(rename = "trials")]
    pub topic_count: usize,
    /// The number of other topics.
    #[serde(rename = "skipped")]
    pub skipped_count: usize,
    /// The number of documents that have a label of the codebook.
    #[serde(rename = "labeled_documents")]
    pub labeled_count: usize,
    /// The fraction of those whose highest-scoring topic is a label of theirs.
    pub accuracy: f64,
    /// The fraction of the split that matches a topic.
    pub matched_fraction: f64,
    /// The fraction of the split that has a label of the codebook.
    pub labeled_fraction: f64,
    /// The means over the topics.
    #[serde(flatten)]
    pub means: Evaluation,
}

/// Evaluates each topic against the label of its name.
pub fn evaluate_coding(coding: &Coding, split: Split) -> Result<CodebookEvaluation> {
    let documents = coding.get_model().get_documents();
    let labels = find_labels(coding)?;
    let rankers = coding.build_rankers()?;
    let evaluations =
        rankers.iter().zip(&labels).map(|(ranker, &label)| evaluate_ranker(ranker, label, split));
    let evaluations: Vec<Evaluation> = evaluations.filter_map(Result::transpose).collect::<Result<_>>()?;
    if evaluations.is_empty() {
        return Err(EvaluationError::NoMeasurableTrial { split: split.as_str() }.into());
    }
    let range = documents.get_split_range(split);
    let relevance =
        Vec::from_iter(labels.iter().map(|&label| documents.compute_relevance_labels(label, range)));
    let block = ScoreBlock::new(&rankers, range)?;
    let mut labeled_count = 0;
    let mut correct_count = 0;
    for (offset, row) in iter_rows(&block.to_matrix()).enumerate() {
        labeled_count += usize::from(relevance.iter().any(|is_relevant| is_relevant[offset]));
        correct_count +=
            usize::from(find_best_index(row.iter().copied()).is_some_and(|best| relevance[best][offset]));
    }
    let matched_count = block.count_matched_documents();
    let compute_mean = |get_metric: fn(&Evaluation) -> f64| {
        evaluations.iter().map(get_metric).sum::<f64>() / evaluations.len() as f64
    };
    Ok(CodebookEvaluation {
        topic_count: evaluations.len(),
        skipped_count: labels.len() - evaluations.len(),
        labeled_count,
        accuracy: correct_count as f64 / labeled_count as f64,
        matched_fraction: matched_count as f64 / range.len() as f64,
        labeled_fraction: labeled_count as f64 / range.len() as f64,
        means: Evaluation {
            auc: compute_mean(|evaluation| evaluation.auc),
            average_precision: compute_mean(|evaluation| evaluation.average_precision),
            f1: compute_mean(|evaluation| evaluation.f1),
            best_f1: compute_mean(|evaluation| evaluation.best_f1),
        },
    })
}

/// Leaves out each topic in turn, and returns how often most documents of one of the first five proposals have
/// its label. Only the labels of `split` and of the splits before it are read.
pub fn measure_proposal_rate(
    distiller: &Distiller,
    coding: &Coding,
    split: Split,
    progress: Progress,
) -> Result<f64> {
    let documents = coding.get_model().get_documents();
    let labels = find_labels(coding)?;
    let mut proposed_count = 0;
    for (topic_index, &label) in labels.iter().enumerate() {
        progress("Leaving out topics", topic_index as f32 / labels.len() as f32)?;
        let mut definitions =
            Vec::from_iter(coding.get_distillations().iter().map(|topic| topic.definition.clone()));
        definitions.remove(topic_index);
        let remaining = Coding::new(distiller, &definitions, coding.is_exclusive(), Some(coding))?;
        let is_readable =
            |document: &&DocumentIndex| documents.get_split(**document) as usize <= split as usize;
        let has_label =
            |document: &&DocumentIndex| documents.get_label_documents(label).binary_search(document).is_ok();
        let is_mostly_label = |proposal: &Proposal| {
            let members = proposal.documents.iter().filter(is_readable);
            2 * members.clone().filter(has_label).count() > members.count()
        };
        proposed_count +=
            usize::from(propose_topics(&remaining, PROPOSAL.evaluated_count)?.iter().any(is_mostly_label));
    }
    Ok(proposed_count as f64 / labels.len().max(1) as f64)
}

fn find_labels(coding: &Coding) -> Result<Vec<LabelId>> {
    let documents = coding.get_model().get_documents();
    coding.get_distillations().iter().map(|topic| documents.find_label(&topic.definition.name)).collect()
}
