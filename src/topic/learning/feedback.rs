//! The marks of one distillation, and what each of its rounds learns from them.

use std::sync::OnceLock;

use super::features::TrainingSet;
use super::learned_topic::LearnedTopic;
use crate::Result;
use crate::topic::lazy::get_or_build;
use crate::topic::ranking::ranker::Ranker;

pub struct MarkFeedback {
    pub training_set: TrainingSet,
    /// One for each round. Most callers need only the last.
    topics: Vec<OnceLock<LearnedTopic>>,
}

impl MarkFeedback {
    pub fn new(training_set: TrainingSet, round_count: usize) -> Self {
        Self { training_set, topics: (0..round_count).map(|_| OnceLock::new()).collect() }
    }

    /// `prior` is the round's ranker without marks.
    pub fn load_topic(&self, round_index: usize, prior: &Ranker) -> Result<&LearnedTopic> {
        get_or_build(&self.topics[round_index], || LearnedTopic::new(prior, &self.training_set))
    }
}
