//! The keywords' topic and the marks' update as one list of word weights, with its calibration and threshold.

use std::sync::Arc;

use foldhash::HashMap;
use serde::Serialize;

use super::features::TrainingSet;
use super::learner::{Learner, score_examples};
use crate::Result;
use crate::ids::TermId;
use crate::linalg::vector::{add_scaled_vector, compute_mean_std_dev};
use crate::topic::params::{CALIBRATION, LEARNING, TOPIC_LEARNER};
use crate::topic::ranking::ranker::Ranker;
use crate::topic::ranking::word_model::WordModel;
use crate::topic::saved::weights::WeightedTerm;

pub struct LearnedTopic {
    pub ranker: Ranker,
    /// The factor of the keywords' word weights in those of `ranker`, before standardization.
    keyword_factor: f32,
}

/// The words of marked documents whose weights the marks changed most. Each weight is the change in score for one
/// occurrence in a document of average length.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct LearnedTerms {
    /// Words of relevant documents that gained weight, the most influential first.
    pub added: Vec<WeightedTerm>,
    /// Words of other documents that lost weight.
    pub removed: Vec<WeightedTerm>,
}

impl LearnedTopic {
    pub fn new(prior: &Ranker, training_set: &TrainingSet) -> Result<Self> {
        let model = prior.get_model();
        let update = Learner { prior, training_set, params: &TOPIC_LEARNER }.fit_update()?;
        let keyword_factor = update.gain * prior.scale;
        let mut linear = prior.get_word_model()?.linear.clone();
        linear.scale_lexical_weights(keyword_factor);
        let keyword_direction = std::mem::replace(&mut linear.direction, update.linear.direction);
        add_scaled_vector(&mut linear.direction, keyword_factor, &keyword_direction);
        linear.term_weights.extend(update.linear.term_weights);
        let words = WordModel::new(model, &linear)?;

        // Pruning shifts the scores, so the intercept is measured again on the marks.
        let scores = score_examples(model, &words, training_set)?;
        let intercept = update.mean_logit - compute_mean_std_dev(&scores).mean;
        let pairs = training_set.examples.iter().zip(scores);
        let relevant_scores = pairs.filter(|(example, _)| example.mark.is_relevant).map(|(_, score)| score);
        let max_threshold =
            compute_median(relevant_scores.collect()).map(|score| score - LEARNING.threshold_margin);
        let threshold = (CALIBRATION.threshold_logit - intercept).min(max_threshold.unwrap_or(f32::INFINITY));
        Ok(Self { ranker: prior.with_logit_model(Arc::new(words), intercept, threshold)?, keyword_factor })
    }

    /// `prior` and `training_set` are the arguments of `new`.
    pub fn list_terms(
        &self,
        prior: &Ranker,
        training_set: &TrainingSet,
        max_count: usize,
    ) -> Result<LearnedTerms> {
        let model = prior.get_model();
        let vocabulary = model.get_vocabulary();
        let prior_words = prior.get_word_model()?;
        let words = self.ranker.get_word_model()?;
        let unit = self.ranker.scale * model.get_average_length().compute_unit_tf_weight();
        let list_class_terms = |is_relevant: bool| {
            let mut counts = HashMap::<TermId, f32>::default();
            let examples =
                training_set.examples.iter().filter(|example| example.mark.is_relevant == is_relevant);
            for &term in examples.flat_map(|example| &example.features.terms) {
                *counts.entry(TermId::new(term as usize)).or_default() += 1.0;
            }
            let sign = if is_relevant { 1.0 } else { -1.0 };
            let changes = counts.into_iter().filter_map(|(term, count)| {
                let prior_weight = self.keyword_factor * prior_words.find_weight(term).unwrap_or(0.0);
                let change = unit * (words.find_weight(term)? - prior_weight);
                Some(WeightChange { term, change, influence: sign * change * count.sqrt().sqrt() })
            });
            let mut changes = Vec::from_iter(
                changes.filter(|entry| entry.influence > 0.0 && !vocabulary.is_stop_word(entry.term)),
            );
            changes.sort_unstable_by(|a, b| b.influence.total_cmp(&a.influence).then(a.term.cmp(&b.term)));
            Vec::from_iter(changes.iter().take(max_count).map(|entry| WeightedTerm {
                text: vocabulary.get_surface_form(entry.term).to_owned(),
                weight: entry.change,
            }))
        };
        Ok(LearnedTerms { added: list_class_terms(true), removed: list_class_terms(false) })
    }
}

struct WeightChange {
    term: TermId,
    change: f32,
    /// Prefers a term that several marks support.
    influence: f32,
}

fn compute_median(mut values: Vec<f32>) -> Option<f32> {
    let index = values.len() / 2;
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(index, f32::total_cmp).1)
}
