//! What a result shows of a topic, kept so that the next result can show what came and went.

use crate::topic::{ConceptWeight, Distillation, Method, ScoredDocuments};

#[derive(Clone)]
pub struct TopicState {
    pub method: Method,
    pub lambda: f32,
    pub delta: usize,
    pub round_index: usize,
    /// By descending magnitude.
    pub concepts: Vec<ConceptWeight>,
    /// The terms that feedback added before this round.
    pub terms: Vec<String>,
    /// With the automatic threshold.
    pub scores: ScoredDocuments,
}

impl TopicState {
    pub fn new(distillation: &Distillation, round_index: usize, scores: ScoredDocuments) -> Self {
        let Distillation { definition, rounds, .. } = distillation;
        let added = rounds[..round_index].iter().flat_map(|round| &round.added);
        Self {
            method: definition.method,
            lambda: definition.get_lambda(),
            delta: definition.get_delta(),
            round_index,
            concepts: rounds[round_index].list_active_concepts(),
            terms: added.map(|term| term.word.clone()).collect(),
            scores,
        }
    }

    /// The active concepts that `other` lacks.
    pub fn subtract_concepts(&self, other: &Self) -> Vec<ConceptWeight> {
        let is_missing =
            |own: &ConceptWeight| other.concepts.iter().all(|active| active.concept != own.concept);
        self.concepts.iter().copied().filter(is_missing).collect()
    }

    /// The expanded terms that `other` lacks.
    pub fn subtract_terms(&self, other: &Self) -> Vec<&str> {
        self.terms.iter().filter(|term| !other.terms.contains(term)).map(String::as_str).collect()
    }

    /// `threshold` is the user's, if any.
    pub fn count_matches(&self, threshold: Option<f32>) -> usize {
        self.scores.with_threshold(threshold.unwrap_or(self.scores.get_threshold())).count_matches()
    }
}

/// The state of the same topic before the last edit or step.
#[derive(Clone)]
pub struct PreviousState {
    pub state: TopicState,
    /// The test AUC that was on screen.
    pub auc: Option<f64>,
}
