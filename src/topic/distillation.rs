//! The result of distilling one definition, with every round.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::decision::ScoredDocuments;
use super::definition::Definition;
use super::keyword::Keyword;
use super::lazy::get_or_build;
use super::learning::features::FeatureCache;
use super::learning::feedback::MarkFeedback;
use super::learning::learned_topic::{LearnedTerms, LearnedTopic};
use super::learning::learner::compute_screening_keys;
use super::learning::selection::select_uncertain_document;
use super::methods::tdcs::lexical::LexicalModel;
use super::methods::tdcs::measurements::MeasurementSystem;
use super::methods::tdcs::sparse_coding::solve_concept_weights;
use super::params::{ON_TOPIC_COSINE, SPELLING_SUGGESTION_COUNT, WEAK_KEYWORD};
use super::query::notices::{PatternNotice, list_pattern_notices};
use super::query::resolved::{Mark, ResolvedQuery};
use super::ranking::function::{LinearModel, ScoreFunction};
use super::ranking::ranker::Ranker;
use super::ranking::to_topic::{WordSet, build_topic};
use super::round::{Expansion, Round, StopReason};
use super::saved::file::Topic;
use super::saved::weights::WeightedTerm;
use crate::Result;
use crate::ids::{DocumentIndex, TermId};
use crate::linalg::elastic_net::Measurement;
use crate::linalg::vector::{dot, normalize_vector};
use crate::model::Model;
use crate::text::Pattern;

/// A definition, distilled on a model.
#[derive(Clone)]
pub struct Distillation {
    /// What was distilled.
    pub definition: Definition,
    /// At least one. Round 0 is the solve from the keywords alone.
    pub rounds: Vec<Round>,
    /// Why there are no more rounds.
    pub stop_reason: StopReason,
    pub(super) model: Arc<Model>,
    pub(super) query: ResolvedQuery,
    /// One for each round, built when first needed.
    pub(super) rankers: Arc<[OnceLock<Ranker>]>,
    /// The same before marks.
    pub(super) keyword_rankers: Arc<[OnceLock<Ranker>]>,
    /// `None` if no mark teaches the topic.
    pub(super) feedback: Option<Arc<MarkFeedback>>,
    pub(super) features: Arc<FeatureCache>,
}

/// The diagnostics of one keyword.
#[derive(Clone, Debug, PartialEq)]
pub struct KeywordReport {
    /// The number of documents that it matches. With none, it acts only through `similar_words`.
    pub document_count: usize,
    /// Its fraction of the total keyword weight.
    pub weight: f32,
    /// Whether its direction disagrees with the other keywords'.
    pub is_outlier: bool,
    /// Empty unless it matches nothing.
    pub spelling_suggestions: Vec<String>,
    /// The corpus's nearest words by pretrained vectors.
    pub similar_words: Vec<String>,
}

/// A positive keyword whose documents mostly do not match.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WeakKeyword {
    /// Its index in the definition.
    pub keyword_index: usize,
    /// The number of documents that contain it.
    pub document_count: usize,
    /// How many of them match.
    pub match_count: usize,
}

impl Distillation {
    /// The index of the last round, whose solve is the topic.
    pub fn get_last_round_index(&self) -> usize {
        self.rounds.len() - 1
    }

    /// The last round.
    pub fn get_last_round(&self) -> &Round {
        &self.rounds[self.get_last_round_index()]
    }

    /// The model it was distilled on.
    pub fn get_model(&self) -> &Arc<Model> {
        &self.model
    }

    /// The last round's topic, in the form that needs no model.
    pub fn topic(&self) -> Result<Topic> {
        build_topic(&self.build_final_ranker()?, &self.definition, WordSet::WithAbsentWords)
    }

    /// The corpus's words and the keywords, as [`Topic::list_term_weights`] gives them.
    pub fn list_term_weights(&self) -> Result<Vec<WeightedTerm>> {
        Ok(build_topic(&self.build_final_ranker()?, &self.definition, WordSet::Corpus)?.list_term_weights())
    }

    /// The ranker of one round.
    pub fn build_ranker(&self, round_index: usize) -> Result<Ranker> {
        let ranker = get_or_build(&self.rankers[round_index], || {
            let prior = self.load_prior(round_index)?;
            let learned = self.feedback.as_ref().map(|feedback| feedback.load_topic(round_index, prior));
            Ok(learned.transpose()?.map_or(prior, |topic| &topic.ranker).clone())
        })?;
        Ok(self.apply_definition(ranker))
    }

    /// The ranker of one round before marks.
    fn load_prior(&self, round_index: usize) -> Result<&Ranker> {
        get_or_build(&self.keyword_rankers[round_index], || {
            self.bind_function(self.rounds[round_index].function.clone())
        })
    }

    fn apply_definition(&self, ranker: &Ranker) -> Ranker {
        ranker.with_threshold(self.definition.threshold).with_marks(self.query.marks.clone())
    }

    /// Gives a topic without keywords the concepts that are nearest to what its marks taught.
    pub(super) fn describe_learned_direction(&mut self) -> Result<()> {
        let mut row = self.build_final_ranker()?.get_word_model()?.linear.direction.clone();
        if normalize_vector(&mut row) > 0.0 {
            let measurements = [Measurement { row: &row, target: 1.0, weight: 1.0 }];
            let round_index = self.get_last_round_index();
            self.rounds[round_index].alpha =
                solve_concept_weights(self.model.get_concepts(), &measurements, self.definition.get_lambda());
        }
        Ok(())
    }

    /// Up to `max_count` words that the marks added, and as many that they removed.
    pub fn list_learned_terms(&self, max_count: usize) -> Result<LearnedTerms> {
        let Some(feedback) = &self.feedback else { return Ok(LearnedTerms::default()) };
        let prior = self.load_prior(self.get_last_round_index())?;
        feedback.load_topic(self.get_last_round_index(), prior)?.list_terms(
            prior,
            &feedback.training_set,
            max_count,
        )
    }

    /// The ranking key of every document for most-likely-first reading.
    pub fn compute_screening_keys(&self) -> Result<Vec<f32>> {
        let training_set = self.feedback.as_ref().map(|feedback| &feedback.training_set);
        compute_screening_keys(self.load_prior(self.get_last_round_index())?, training_set)
    }

    /// The ranker of the last round.
    pub fn build_final_ranker(&self) -> Result<Ranker> {
        self.build_ranker(self.get_last_round_index())
    }

    /// The same rounds, of which the last scores with `ranker`.
    pub(crate) fn with_final_ranker(&self, ranker: Ranker) -> Self {
        let earlier = self.rankers[..self.get_last_round_index()].iter().cloned();
        Self { rankers: earlier.chain([OnceLock::from(ranker)]).collect(), ..self.clone() }
    }

    /// A BM25 search for the keywords: the baseline that the topic should beat.
    pub fn build_keyword_ranker(&self) -> Result<Ranker> {
        let keywords = LexicalModel::new(&self.model, &self.query).keywords;
        Ok(self.apply_definition(
            &self.bind_function(Arc::new(LinearModel { keywords, ..LinearModel::default() }))?,
        ))
    }

    fn bind_function(&self, function: Arc<dyn ScoreFunction>) -> Result<Ranker> {
        Ranker::new(self.model.clone(), function, self.query.filters.clone())
    }

    /// A round's pseudo-relevance-feedback terms other than keywords, by descending weight. Their
    /// `weight` is relative to the highest.
    pub fn list_prf_terms(&self, round_index: usize) -> Vec<Expansion> {
        let Some(linear) = self.rounds[round_index].function.as_linear() else { return Vec::new() };
        let is_keyword =
            |term| self.query.keywords.iter().any(|other| other.stats.matched_term_ids.contains(term));
        (linear.prf_terms.iter().filter(|term| !is_keyword(&term.item) && term.weight > 0.0))
            .map(|term| Expansion::new(&self.model, term.item, term.weight / linear.prf_terms[0].weight))
            .collect()
    }

    /// For each feature, whether it is similar to a round's topic. `None` for a method with its own space.
    pub fn flag_on_topic_terms(&self, round_index: usize) -> Result<Option<Vec<bool>>> {
        let Some(linear) = self.rounds[round_index].function.as_linear() else { return Ok(None) };
        let min_similarity = ON_TOPIC_COSINE * dot(&linear.direction, &linear.direction).sqrt();
        let similarities = self.model.get_concepts().compute_similarities(&linear.direction)?;
        Ok(Some(similarities.into_iter().map(|similarity| similarity > min_similarity).collect()))
    }

    /// The keywords that match nothing.
    pub fn iter_unknown_keywords(&self) -> impl Iterator<Item = &Keyword> {
        let pairs = self.definition.keywords.iter().zip(&self.query.keywords);
        pairs.filter_map(|(keyword, resolved)| (!resolved.stats.is_known()).then_some(keyword))
    }

    /// The pattern of each keyword, in which a word in capitals that is no acronym matches in any case.
    pub fn iter_keyword_patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.query.keywords.iter().map(|keyword| &keyword.stats.pattern)
    }

    /// Rules that match nothing, keywords that merge, and how words in capitals were read.
    pub fn list_pattern_notices(&self) -> Vec<PatternNotice> {
        list_pattern_notices(&self.query, self.model.get_analyzer())
    }

    /// For each document, whether it contains a positive keyword.
    pub fn flag_keyword_documents(&self) -> Vec<bool> {
        let mut flags = vec![false; self.model.get_documents().len()];
        for keyword in self.query.keywords.iter().filter(|keyword| !keyword.is_negative()) {
            keyword.stats.postings.documents.iter().for_each(|&document| flags[document] = true);
        }
        flags
    }

    /// A report for each keyword in one round.
    pub fn build_keyword_reports(&self, round_index: usize) -> Vec<KeywordReport> {
        let get_word = |&term: &TermId| self.model.get_vocabulary().get_surface_form(term).to_owned();
        let outlier_flags = MeasurementSystem::new(&self.model, &self.query.keywords).find_outlier_keywords();
        let pairs = self.definition.keywords.iter().zip(&self.query.keywords).enumerate();
        Vec::from_iter(pairs.map(|(index, (keyword, resolved))| KeywordReport {
            document_count: resolved.stats.postings.documents.len(),
            weight: self.rounds[round_index].keyword_weights[index],
            is_outlier: outlier_flags[index],
            spelling_suggestions: resolved.stats.suggest_spellings(&self.model, &keyword.text).to_vec(),
            similar_words:
                resolved.stats.similar_terms.iter().take(SPELLING_SUGGESTION_COUNT).map(get_word).collect(),
        }))
    }

    /// The keywords that the other keywords outweigh, judging by the matches in `scored`.
    pub fn find_weak_keywords(&self, scored: &ScoredDocuments) -> Vec<WeakKeyword> {
        let positive = self.query.keywords.iter().enumerate().filter(|(_, keyword)| !keyword.is_negative());
        let mut keywords = Vec::from_iter(positive.map(|(keyword_index, keyword)| {
            let documents =
                keyword.stats.postings.iter_range(scored.get_range()).map(|posting| posting.document);
            let documents = documents.filter(|&document| !scored.get_score(document).is_filtered_out);
            let match_count = documents.clone().filter(|&document| scored.is_match(document)).count();
            WeakKeyword { keyword_index, document_count: documents.count(), match_count }
        }));
        keywords.retain(|keyword| keyword.document_count > 0);
        let get_fraction = |keyword: &WeakKeyword| keyword.match_count as f32 / keyword.document_count as f32;
        let max_fraction = keywords.iter().map(get_fraction).fold(0.0, f32::max);
        let limit = WEAK_KEYWORD.max_match_fraction.min(max_fraction / WEAK_KEYWORD.min_fraction_ratio);
        keywords.retain(|keyword| get_fraction(keyword) < limit);
        keywords
    }

    /// The marks from `mark_count` steps of uncertainty sampling on this unmarked topic, with the oracle
    /// `is_relevant`. Equivalent to distilling again after each mark, without repeating the rounds.
    pub fn simulate_active_learning(
        &self,
        mark_count: usize,
        is_relevant: impl Fn(DocumentIndex) -> bool,
    ) -> Result<BTreeMap<String, bool>> {
        let prior = self.load_prior(self.get_last_round_index())?;
        let documents = self.model.get_documents();
        let is_unlabeled = |document| !documents.is_labeled(document);
        let mut marks: Vec<Mark> = Vec::new();
        while marks.len() < mark_count {
            let ranker = match marks.is_empty() {
                true => prior.clone(),
                false => {
                    LearnedTopic::new(prior, &self.features.build_training_set(&self.model, &marks)?)?.ranker
                }
            };
            let Some(document) =
                select_uncertain_document(&ranker.with_marks(marks[..].into()), is_unlabeled)?
            else {
                break;
            };
            let index = marks.partition_point(|mark| mark.document < document);
            marks.insert(index, Mark { document, is_relevant: is_relevant(document) });
        }
        Ok(marks.iter().map(|mark| (documents.get_id(mark.document).to_owned(), mark.is_relevant)).collect())
    }
}
