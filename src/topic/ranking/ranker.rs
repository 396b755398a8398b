//! Standardized, filtered scores of a model's documents.

use std::sync::Arc;

use super::function::{ScoreFunction, Weighted, get_sample_range};
use super::threshold::{estimate_baseline_threshold, estimate_linear_threshold};
use super::word_model::WordModel;
use crate::Result;
use crate::corpus::strip_copy_suffix;
use crate::error::TopicError;
use crate::ids::{DocumentIndex, DocumentRange, TermId};
use crate::linalg::vector::{MeanStdDev, add_scaled_vector, compute_mean_std_dev};
use crate::model::Model;
use crate::topic::calibration::Calibration;
use crate::topic::decision::{Competitor, Decision, Filters, Score, ScoredDocuments};
use crate::topic::definition::Mark;
use crate::topic::params::{LEARNING, MAX_SAMPLE_SIZE};
use crate::topic::query::keyword_stats::KeywordStats;

/// Scores that vary less than this fraction of their mean are constant up to rounding.
const MIN_RELATIVE_STD_DEV: f32 = 1e-6;

/// A change of a ranker's scores: `output_scale` · (score + the centered sum of these weights).
pub(crate) struct Adjustment {
    pub direction: Vec<f32>,
    pub terms: Arc<[TermId]>,
    /// A weight for each of `terms`.
    pub term_weights: Vec<f32>,
    pub output_scale: f32,
}

/// A topic bound to its model. Over the fit documents, scores have mean 0 and standard deviation 1.
#[derive(Clone)]
pub struct Ranker {
    model: Arc<Model>,
    decision: Decision,
    suggested_threshold: f32,
    function: Arc<dyn ScoreFunction>,
    /// The same function, if it is a sum over words.
    words: Option<Arc<WordModel>>,
    /// Its values for the first documents, which are all of a small corpus.
    prefix_scores: Arc<Vec<f32>>,
    pub(super) filters: Filters<Arc<KeywordStats>>,
    marks: Arc<[Mark]>,
    /// score = (function − mean) · scale.
    mean: f32,
    pub(in crate::topic) scale: f32,
    competitor: Option<Competitor>,
}

impl Ranker {
    pub(in crate::topic) fn new(
        model: Arc<Model>,
        function: Arc<dyn ScoreFunction>,
        filters: Filters<Arc<KeywordStats>>,
    ) -> Result<Self> {
        let words =
            function.as_linear().map(|linear| WordModel::new(&model, linear).map(Arc::new)).transpose()?;
        let function = words.clone().map_or(function, |words| words as Arc<dyn ScoreFunction>);
        let ranker = Self::standardize_function(model, function, words, filters)?;
        let scores = ranker.get_sample_scores();
        let threshold = ranker.standardize_score(match &ranker.words {
            Some(words) => estimate_linear_threshold(&ranker.model, &words.linear, scores)?,
            None => estimate_baseline_threshold(scores),
        });
        let cubes = scores.iter().map(|&score| ranker.standardize_score(score).powi(3));
        let skewness = cubes.sum::<f32>() / scores.len().max(1) as f32;
        Ok(ranker.calibrate_scores(threshold, Calibration::from_threshold(threshold, skewness)))
    }

    /// A ranker with the same model and filters, for `words` whose score plus `intercept` is the log-odds.
    /// `threshold` is a score of `words`, and is lowered if no document would reach it.
    pub(in crate::topic) fn with_logit_model(
        &self,
        words: Arc<WordModel>,
        intercept: f32,
        threshold: f32,
    ) -> Result<Self> {
        let ranker =
            Self::standardize_function(self.model.clone(), words.clone(), Some(words), self.filters.clone())?;
        let max_score = ranker.get_sample_scores().iter().copied().fold(f32::MIN, f32::max);
        let threshold = ranker.standardize_score(threshold.min(max_score - LEARNING.threshold_margin));
        let calibration = Calibration { slope: ranker.scale.recip(), intercept: intercept + ranker.mean };
        Ok(ranker.calibrate_scores(threshold, calibration))
    }

    /// A ranker whose threshold is still the mean score.
    fn standardize_function(
        model: Arc<Model>,
        function: Arc<dyn ScoreFunction>,
        words: Option<Arc<WordModel>>,
        filters: Filters<Arc<KeywordStats>>,
    ) -> Result<Self> {
        let prefix = model.get_documents().get_all().take_prefix(MAX_SAMPLE_SIZE);
        let prefix_scores = Arc::new(function.compute_scores(&model, prefix)?);
        let MeanStdDev { mean, std_dev } =
            compute_mean_std_dev(&prefix_scores[get_sample_range(&model).to_range()]);
        let scale = if std_dev > MIN_RELATIVE_STD_DEV * mean.abs() { 1.0 / std_dev } else { 1.0 };
        Ok(Self {
            model,
            decision: Decision::new(0.0).with_empty_score(-mean * scale),
            suggested_threshold: 0.0,
            function,
            words,
            prefix_scores,
            filters,
            marks: Arc::default(),
            mean,
            scale,
            competitor: None,
        })
    }

    fn calibrate_scores(self, suggested_threshold: f32, calibration: Calibration) -> Self {
        let decision = self.decision.with_threshold(suggested_threshold).with_calibration(calibration);
        Self { decision, suggested_threshold, ..self }
    }

    fn get_sample_scores(&self) -> &[f32] {
        &self.prefix_scores[get_sample_range(&self.model).to_range()]
    }

    /// The score for one value of the function.
    pub(in crate::topic) fn standardize_score(&self, value: f32) -> f32 {
        (value - self.mean) * self.scale
    }

    /// The same ranker for a topic with `marks`, which are in ascending order of document.
    pub(in crate::topic) fn with_marks(self, marks: Arc<[Mark]>) -> Self {
        Self { marks, ..self }
    }

    /// The topic's marks in every split, in ascending order of document.
    pub fn get_marks(&self) -> &[Mark] {
        &self.marks
    }

    /// Whether `document` has a mark. If so, no held-out measure may use it.
    pub fn is_marked(&self, document: DocumentIndex) -> bool {
        self.marks.binary_search_by_key(&document, |mark| mark.document).is_ok()
    }

    /// A ranker that is not a sum over words stays as it is.
    pub(crate) fn apply_adjustment(&self, adjustment: &Adjustment) -> Result<Self> {
        let Some(words) = &self.words else { return Ok(self.clone()) };
        let mut linear = words.linear.clone();
        linear.direction.resize(adjustment.direction.len(), 0.0);
        add_scaled_vector(&mut linear.direction, 1.0 / self.scale, &adjustment.direction);
        let weigh_term = |(&item, weight)| Weighted { item, weight: weight / self.scale };
        linear.term_weights.extend(adjustment.terms.iter().zip(&adjustment.term_weights).map(weigh_term));
        let words = Arc::new(WordModel::new(&self.model, &linear)?);
        let prefix = DocumentRange::new(0..self.prefix_scores.len());
        let prefix_scores = Arc::new(words.compute_scores(&self.model, prefix)?);
        let mean = compute_mean_std_dev(&prefix_scores[get_sample_range(&self.model).to_range()]).mean;
        let scale = self.scale * adjustment.output_scale;
        let decision = self.decision.with_empty_score(-mean * scale);
        Ok(Self {
            function: words.clone(),
            words: Some(words),
            prefix_scores,
            mean,
            scale,
            decision,
            ..self.clone()
        })
    }

    /// The same scores as one topic of an exclusive codebook.
    pub(crate) fn enter_competition(&self, competitor: Competitor, suggested_threshold: f32) -> Self {
        Self { competitor: Some(competitor), suggested_threshold, ..self.clone() }.with_threshold(None)
    }

    pub(in crate::topic) fn get_word_model(&self) -> Result<&WordModel> {
        Ok(self.words.as_deref().ok_or(TopicError::NoWordWeights)?)
    }

    /// The score of a document without any weighted word.
    pub(super) fn get_offset(&self) -> f32 {
        -self.mean * self.scale
    }

    /// The same ranker at `threshold`, or at the suggested threshold for `None`.
    pub fn with_threshold(&self, threshold: Option<f32>) -> Self {
        Self {
            decision: self.decision.with_threshold(threshold.unwrap_or(self.suggested_threshold)),
            ..self.clone()
        }
    }

    /// For each document, the mark that decides its match, or no entries without marks. The copies of a text
    /// without an id share its mark, as they do under a saved topic.
    fn tabulate_marks(&self) -> Vec<Option<bool>> {
        let documents = self.model.get_documents();
        let mut table = vec![None; if self.marks.is_empty() { 0 } else { documents.len() }];
        for &Mark { document, is_relevant } in self.marks.iter() {
            if let (None, Some(id)) = (table[document], strip_copy_suffix(documents.get_id(document))) {
                let ids = std::iter::once(id.to_owned()).chain((2..).map(|number| format!("{id}-{number}")));
                let get_hash = |document| documents.compute_text_hash(document).ok();
                let copies = ids.map_while(|id| documents.find_document(&id));
                copies
                    .filter(|&copy| get_hash(copy) == get_hash(document))
                    .for_each(|copy| table[copy] = Some(is_relevant));
            }
            table[document] = Some(is_relevant);
        }
        table
    }

    /// The model whose documents it scores.
    pub fn get_model(&self) -> &Arc<Model> {
        &self.model
    }

    /// The rule for bare scores.
    pub fn get_decision(&self) -> Decision {
        self.decision
    }

    /// The minimum score of a match: the definition's, or else the suggested one.
    pub fn get_threshold(&self) -> f32 {
        self.decision.get_threshold()
    }

    /// The threshold estimated from the scores and marks.
    pub fn get_suggested_threshold(&self) -> f32 {
        self.suggested_threshold
    }

    /// The scores of `range` before standardization and filters. Always computed anew, so it can be timed.
    pub fn compute_raw_scores(&self, range: DocumentRange) -> Result<Vec<f32>> {
        self.function.compute_scores(&self.model, range)
    }

    /// Scores a range of documents, such as one split.
    pub fn score_documents(&self, range: DocumentRange) -> Result<ScoredDocuments> {
        let indices = range.to_range();
        let mut keys = match self.prefix_scores.get(indices) {
            Some(scores) => scores.to_vec(),
            None => self.compute_raw_scores(range)?,
        };
        keys.iter_mut().for_each(|key| *key = self.standardize_score(*key));
        let Filters { required, excluded } = &self.filters;
        if !required.is_empty() || !excluded.is_empty() {
            let mut violation_counts = vec![required.len() as i32; keys.len()];
            for (patterns, increment) in [(required, -1), (excluded, 1)] {
                for posting in patterns.iter().flat_map(|stats| stats.postings.iter_range(range)) {
                    violation_counts[range.get_offset(posting.document)] += increment;
                }
            }
            for (key, violation_count) in keys.iter_mut().zip(violation_counts) {
                *key = Score { value: *key, is_filtered_out: violation_count > 0 }.to_ranking_key();
            }
        }
        Ok(ScoredDocuments::new(range, keys, self.decision)
            .with_competitor(self.competitor.clone())
            .with_marks(Arc::new(self.tabulate_marks())))
    }
}
