//! Logistic regression around the keywords' score:
//!
//! log-odds = gain · (keyword score − threshold) + intercept + Σ over views (coefficients · view).
//!
//! Every coefficient has a normal prior, whose mean is the keywords' topic.

use super::features::{TrainingExample, TrainingSet, compute_term_scale};
use crate::Result;
use crate::ids::{DocumentIndex, TermId};
use crate::linalg::sdca::{Coefficients, SparseExample, fit_sparse_logistic_regression};
use crate::linalg::sparse::{self, SparseRow};
use crate::linalg::vector::normalize_vector;
use crate::model::Model;
use crate::topic::decision::Score;
use crate::topic::params::{CALIBRATION, LearnerParams, SCREENING_LEARNER};
use crate::topic::ranking::function::{LinearModel, ScoreFunction, Weighted};
use crate::topic::ranking::ranker::Ranker;
use crate::topic::ranking::word_model::WordModel;

/// The dense features are the intercept's, the gain's and the length's, followed by the two vectors.
const SCALAR_FEATURE_COUNT: usize = 3;

/// What marks change in the keywords' topic.
pub struct MarkUpdate {
    /// Multiplies the keywords' standardized score.
    pub gain: f32,
    length_weight: f32,
    /// The three views, as a direction and term weights.
    pub linear: LinearModel,
    /// The mean fitted log-odds of the examples.
    pub mean_logit: f32,
}

pub struct Learner<'a> {
    /// The keywords' topic.
    pub prior: &'a Ranker,
    pub training_set: &'a TrainingSet,
    pub params: &'a LearnerParams,
}

impl Learner<'_> {
    pub fn fit_update(&self) -> Result<MarkUpdate> {
        let Self { prior, training_set, params } = *self;
        let words = prior.get_word_model()?;
        let scores = score_examples(prior.get_model(), words, training_set)?.into_iter();
        let distances = scores.map(|score| prior.standardize_score(score) - prior.get_suggested_threshold());
        let build_example =
            |(example, distance)| self.build_example(example, distance, &words.linear.banned_terms);
        let examples = Vec::from_iter(training_set.examples.iter().zip(distances).map(build_example));
        let coefficients = fit_sparse_logistic_regression(&examples);
        let logit_sum: f32 = examples.iter().map(|example| coefficients.compute_logit(example)).sum();
        let [_, gain, length_weight] = *coefficients.dense.first_chunk().expect("there is an example");
        Ok(MarkUpdate {
            gain: compute_slope(prior, params) * (1.0 + params.gain_std_dev * gain).max(0.0),
            length_weight: params.length_std_dev * length_weight,
            linear: self.build_linear_model(coefficients)?,
            mean_logit: logit_sum / examples.len() as f32,
        })
    }

    /// Features are multiplied by their prior's standard deviation, so that every prior is standard normal.
    fn build_example<'a>(
        &self,
        example: &'a TrainingExample,
        distance: f32,
        banned: &[TermId],
    ) -> SparseExample<'a> {
        let TrainingExample { mark, features } = example;
        let params = self.params;
        let scales = &self.training_set.scales;
        let keyword_logit = compute_slope(self.prior, params) * distance;
        let mut dense = vec![
            params.intercept_std_dev,
            params.gain_std_dev * keyword_logit,
            params.length_std_dev * compute_relative_length(self.prior.get_model(), mark.document),
        ];
        let concept_factor = params.concept_std_dev * scales.concept_factor;
        dense.extend(features.concept_vector.iter().map(|value| concept_factor * value));
        let pretrained_factor = params.pretrained_std_dev * scales.pretrained_factor;
        if pretrained_factor > 0.0 {
            let pairs = features.pretrained_vector.iter().zip(&scales.pretrained_mean);
            dense.extend(pairs.map(|(value, mean)| pretrained_factor * (value - mean)));
        }
        let term_factor = params.term_std_dev * scales.term_factor;
        let pairs = features.tf_weights.iter().zip(&features.term_scales);
        let mut values = Vec::from_iter(pairs.map(|(tf_weight, scale)| term_factor * tf_weight * scale));
        for (value, &term) in values.iter_mut().zip(&features.terms) {
            if banned.binary_search(&TermId::new(term as usize)).is_ok() {
                *value = 0.0;
            }
        }
        let offset = keyword_logit + CALIBRATION.threshold_logit;
        SparseExample { columns: &features.terms, values, dense, offset, is_positive: mark.is_relevant }
    }

    fn build_linear_model(
        &self,
        Coefficients { sparse: mut weights, dense }: Coefficients,
    ) -> Result<LinearModel> {
        let model = self.prior.get_model();
        let scales = &self.training_set.scales;
        let (direction, pretrained_direction) =
            dense[SCALAR_FEATURE_COUNT..].split_at(model.get_concepts().get_dimension_count());
        weights.iter_mut().for_each(|weight| *weight *= self.params.term_std_dev * scales.term_factor);
        let mut pretrained_direction = pretrained_direction.to_vec();
        let norm = normalize_vector(&mut pretrained_direction);
        if let Some(pretrained) = model.get_pretrained().filter(|_| norm > 0.0) {
            let cosines = pretrained.compute_term_cosines(&pretrained_direction)?;
            weights.resize(weights.len().max(cosines.len()), 0.0);
            let factor = norm * self.params.pretrained_std_dev * scales.pretrained_factor;
            weights.iter_mut().zip(cosines).for_each(|(weight, cosine)| *weight += factor * cosine);
        }
        let nonzero = (0..weights.len()).map(TermId::new).filter(|&term| weights[term] != 0.0);
        let weigh_term = |item| Weighted { item, weight: weights[item] * compute_term_scale(model, item) };
        let concept_factor = self.params.concept_std_dev * scales.concept_factor;
        Ok(LinearModel {
            direction: direction.iter().map(|weight| concept_factor * weight).collect(),
            term_weights: nonzero.map(weigh_term).collect(),
            ..LinearModel::default()
        })
    }
}

/// The prior mean of the gain.
fn compute_slope(prior: &Ranker, params: &LearnerParams) -> f32 {
    params.slope_factor * prior.get_decision().get_calibration().slope
}

/// 0 for a document of average length, and −1 for an empty one.
fn compute_relative_length(model: &Model, document: DocumentIndex) -> f32 {
    let length = model.get_documents().get_lengths()[document].distinct_count as f32;
    (length / model.get_average_length().distinct_count).sqrt() - 1.0
}

/// The score of each example under `words`, in time proportional to the examples' lengths.
pub fn score_examples(model: &Model, words: &WordModel, training_set: &TrainingSet) -> Result<Vec<f32>> {
    let mut weights = vec![0.0; model.get_vocabulary().get_term_count()];
    words.terms.iter().for_each(|term| weights[term.item] = term.weight);
    let score_example = |TrainingExample { mark, features }: &TrainingExample| {
        let row = SparseRow { columns: &features.terms, values: &features.tf_weights };
        let mut score = [sparse::dot(row, &weights)];
        words.linear.add_bm25_scores(model, mark.document.into(), &mut score).map(|()| score[0])
    };
    training_set.examples.iter().map(score_example).collect()
}

/// The ranking keys for most-likely-first reading: every document's log-odds, up to a constant.
pub fn compute_screening_keys(prior: &Ranker, training_set: Option<&TrainingSet>) -> Result<Vec<f32>> {
    let model = prior.get_model();
    let range = model.get_documents().get_all();
    let scored = prior.score_documents(range)?;
    let Some(training_set) = training_set else { return Ok(scored.get_ranking_keys().to_vec()) };
    let update = Learner { prior, training_set, params: &SCREENING_LEARNER }.fit_update()?;
    let mut keys = update.linear.compute_scores(model, range)?;
    for ((key, document), score) in keys.iter_mut().zip(range.iter()).zip(scored.iter_scores()) {
        let length_logit = update.length_weight * compute_relative_length(model, document);
        *key = Score { value: *key + update.gain * score.value + length_logit, ..score }.to_ranking_key();
    }
    Ok(keys)
}
