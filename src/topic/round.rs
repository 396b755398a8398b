//! One iteration of a method.

use std::fmt;
use std::sync::Arc;

use super::ranking::function::ScoreFunction;
use crate::ids::{ConceptId, TermId};
use crate::linalg::vector::normalize_vector;
use crate::model::Model;

/// A solve, and the query expansion that followed it.
#[derive(Clone)]
pub struct Round {
    /// The sparse concept weights. Empty for a method without concepts.
    pub alpha: Vec<f32>,
    /// The terms added after this solve. The last round adds none.
    pub added: Vec<Expansion>,
    /// The next best terms.
    pub candidates: Vec<Expansion>,
    /// Each keyword's fraction of the total keyword weight in this solve.
    pub(super) keyword_weights: Vec<f32>,
    pub(super) function: Arc<dyn ScoreFunction>,
}

/// An active concept of a topic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ConceptWeight {
    /// The concept.
    pub concept: ConceptId,
    /// Its component in the unit-length topic.
    pub weight: f32,
}

impl Round {
    /// The number of nonzero concept weights.
    pub fn count_active_concepts(&self) -> usize {
        self.alpha.iter().filter(|weight| **weight != 0.0).count()
    }

    /// The active concepts by descending absolute weight.
    pub fn list_active_concepts(&self) -> Vec<ConceptWeight> {
        let mut direction = self.alpha.clone();
        normalize_vector(&mut direction);
        let weigh_concept = |(index, weight)| ConceptWeight { concept: ConceptId::new(index), weight };
        let mut concepts = Vec::from_iter(direction.into_iter().enumerate().map(weigh_concept));
        concepts.retain(|concept| concept.weight != 0.0);
        concepts.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
        concepts
    }
}

/// A term that feedback found.
#[derive(Clone, Debug, PartialEq)]
pub struct Expansion {
    /// Its most frequent surface form.
    pub word: String,
    /// Its measurement y: its similarity to the topic, relative to the best term's.
    pub weight: f32,
    /// Its document frequency.
    pub document_count: usize,
    pub(super) term: TermId,
}

impl Expansion {
    pub(super) fn new(model: &Model, term: TermId, weight: f32) -> Self {
        let vocabulary = model.get_vocabulary();
        let word = vocabulary.get_surface_form(term).to_owned();
        Self { word, weight, document_count: vocabulary.get_document_frequency(term), term }
    }
}

/// Why the iteration ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopReason {
    /// The topic's direction barely changed in the last round.
    Converged,
    /// Feedback found no term outside the query.
    NoNewWord,
    /// The maximum number of rounds was reached.
    RoundLimit,
    /// δ is 0, or the method has no feedback.
    NoFeedback,
    /// No concept is active.
    Empty,
}

impl fmt::Display for StopReason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Converged => "the topic settled",
            Self::NoNewWord => "no new word",
            Self::RoundLimit => "round limit reached",
            Self::NoFeedback => "feedback is off",
            Self::Empty => "no concept is active",
        })
    }
}

/// The result of a method.
#[derive(Clone)]
pub(super) struct Solution {
    pub rounds: Vec<Round>,
    pub stop_reason: StopReason,
}
