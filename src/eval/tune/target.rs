//! The validation data on which a parameter setting is evaluated.

use crate::Result;
use crate::eval::labeled_scores::LabeledScores;
use crate::ids::LabelId;
use crate::stats::DelongComponents;
use crate::topic::{Definition, Distillation, Distiller};

/// Each cross-validation fold needs a mark of each class.
const FOLD_COUNT: usize = 3;

/// What settings are evaluated against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A label, on the dev split.
    Label(LabelId),
    /// The topic's marks, by cross-validation. It needs three of each class.
    Marks,
    /// Nothing: only concepts are counted.
    Sparsity,
}

impl Target {
    /// `label` if there is one, else the marks of `definition` if there are any.
    pub fn new(label: Option<LabelId>, definition: &Definition) -> Self {
        label.map_or(if definition.marks.is_empty() { Self::Sparsity } else { Self::Marks }, Self::Label)
    }

    /// `None` without enough documents of both classes.
    pub(super) fn evaluate_topic(
        self,
        distiller: &Distiller,
        topic: &Distillation,
    ) -> Result<Option<DelongComponents>> {
        let definition = &topic.definition;
        let labeled = match self {
            Self::Label(label) => {
                LabeledScores::from_dev_split(&topic.build_final_ranker()?, definition, label)?
            }
            Self::Marks => cross_validate_marks(distiller, definition)?,
            Self::Sparsity => return Ok(None),
        };
        Ok(DelongComponents::new(&labeled.scores, &labeled.relevance_labels))
    }
}

fn cross_validate_marks(distiller: &Distiller, definition: &Definition) -> Result<LabeledScores> {
    let documents = distiller.get_model().get_documents();
    let marks =
        definition.resolve_marks(documents).filter(|&mark| definition.is_training_mark(documents, mark));
    let mut marks = Vec::from_iter(marks.map(|mark| (mark.is_relevant, mark.document)));
    // Round-robin assignment in this order stratifies the folds by class.
    marks.sort_unstable();
    let positive_count = marks.iter().filter(|(is_relevant, _)| *is_relevant).count();
    let mut labeled = LabeledScores::default();
    if positive_count.min(marks.len() - positive_count) < FOLD_COUNT {
        return Ok(labeled);
    }
    for fold in 0..FOLD_COUNT {
        let held_out = marks.iter().skip(fold).step_by(FOLD_COUNT);
        let mut training = definition.clone();
        held_out.clone().for_each(|&(_, document)| _ = training.marks.remove(documents.get_id(document)));
        let ranker = distiller.distill(&training)?.build_final_ranker()?;
        let scored = ranker.score_documents(documents.get_all())?;
        for &(is_relevant, document) in held_out {
            labeled.scores.push(scored.get_ranking_key(document));
            labeled.relevance_labels.push(is_relevant);
        }
    }
    Ok(labeled)
}
