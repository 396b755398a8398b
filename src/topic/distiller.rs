//! Distilling definitions on one model.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;

use super::decision::Filters;
use super::definition::{Definition, Method};
use super::distillation::Distillation;
use super::explore::Occurrences;
use super::lazy::get_or_build;
use super::learning::features::FeatureCache;
use super::learning::feedback::MarkFeedback;
use super::methods::baselines::index::BaselineIndex;
use super::methods::baselines::run::run_baseline;
use super::methods::tdcs::iterate::run_tdcs;
use super::query::concept_names::find_concept;
use super::query::keyword_stats::KeywordStats;
use super::query::resolved::{ResolvedKeyword, ResolvedQuery};
use super::query::rules::{split_independent_rules, split_required_rules};
use super::round::{Solution, StopReason};
use super::solution_cache::{KeywordSolution, SolutionCache};
use crate::Result;
use crate::error::TopicError;
use crate::ids::{ConceptId, TermId};
use crate::model::{ConceptPole, Model};

const CACHE_CAPACITY: usize = 4096;

/// Distills topics on a model. It caches keywords' postings and marked documents' features, so keep one for as long as the
/// model is open. Threads may share it.
pub struct Distiller {
    model: Arc<Model>,
    stats_cache: Mutex<HashMap<String, Arc<KeywordStats>>>,
    features: Arc<FeatureCache>,
    solutions: SolutionCache,
    tf_idf_index: OnceLock<Arc<BaselineIndex>>,
    binary_index: OnceLock<Arc<BaselineIndex>>,
}

impl Distiller {
    /// A distiller for `model`.
    pub fn new(model: impl Into<Arc<Model>>) -> Self {
        let stats_cache = Mutex::default();
        Self {
            model: model.into(),
            stats_cache,
            features: Arc::default(),
            solutions: SolutionCache::default(),
            tf_idf_index: OnceLock::new(),
            binary_index: OnceLock::new(),
        }
    }

    /// The model.
    pub fn get_model(&self) -> &Arc<Model> {
        &self.model
    }

    /// Runs the solve and the feedback rounds.
    pub fn distill(&self, definition: &Definition) -> Result<Distillation> {
        definition.validate_parameters()?;
        let model = self.model.clone();
        let query = self.resolve_query(definition)?;
        let training_marks = Vec::from_iter(
            query
                .marks
                .iter()
                .copied()
                .filter(|mark| definition.is_training_mark(model.get_documents(), *mark)),
        );
        let has_effect = |is_negative| {
            query
                .keywords
                .iter()
                .any(|keyword| keyword.is_negative() == is_negative && keyword.stats.has_effect())
        };
        if has_effect(true) && !has_effect(false) && !training_marks.iter().any(|mark| mark.is_relevant) {
            return Err(TopicError::OnlyNegativeKeywords.into());
        }
        let solve = || match definition.method {
            Method::Tdcs => run_tdcs(&model, definition, &query),
            _ => run_baseline(&model, self.load_baseline_index(definition)?, definition, &query),
        };
        let is_learning = definition.method == Method::Tdcs && !training_marks.is_empty();
        let KeywordSolution { solution: Solution { rounds, stop_reason }, rankers: keyword_rankers } =
            if is_learning { self.solutions.load_solution(definition, solve)? } else { solve()?.into() };
        let training_set = is_learning.then(|| self.features.build_training_set(&model, &training_marks));
        let mut distillation = Distillation {
            definition: definition.clone(),
            rankers: rounds.iter().map(|_| OnceLock::new()).collect(),
            keyword_rankers,
            feedback: training_set.transpose()?.map(|set| Arc::new(MarkFeedback::new(set, rounds.len()))),
            features: self.features.clone(),
            rounds,
            stop_reason,
            model,
            query,
        };
        if is_learning && distillation.stop_reason == StopReason::Empty {
            distillation.describe_learned_direction()?;
        }
        Ok(distillation)
    }

    /// Builds the index that a definition's method needs. Call it before distilling on many threads,
    /// or each would build its own.
    pub fn prepare_method(&self, definition: &Definition) -> Result<()> {
        if definition.method == Method::Tdcs {
            Ok(())
        } else {
            self.load_baseline_index(definition).map(drop)
        }
    }

    /// The top terms of one pole of a concept in the space of `definition`'s method, best first.
    pub fn list_concept_terms(
        &self,
        definition: &Definition,
        concept: ConceptId,
        pole: ConceptPole,
        max_count: usize,
    ) -> Result<Vec<TermId>> {
        match definition.method {
            Method::Tdcs => self.model.get_concepts().select_top_terms(concept, pole, max_count),
            _ => Ok(self.load_baseline_index(definition)?.select_top_terms(concept, pole, max_count)),
        }
    }

    /// The occurrences of the pattern `text`.
    pub fn find_occurrences(&self, text: &str) -> Result<Occurrences> {
        Ok(Occurrences { model: self.model.clone(), stats: self.load_stats(&[text])?.remove(0) })
    }

    fn load_baseline_index(&self, definition: &Definition) -> Result<&Arc<BaselineIndex>> {
        let cell = if definition.binary { &self.binary_index } else { &self.tf_idf_index };
        let index = get_or_build(cell, || BaselineIndex::new(&self.model, definition.binary).map(Arc::new))?;
        if matches!(definition.method, Method::Lsi | Method::Paper) {
            index.prepare_space(&self.model)?;
        }
        Ok(index)
    }

    /// The statistics of each of `texts`. Those that are not cached are computed together.
    fn load_stats(&self, texts: &[&str]) -> Result<Vec<Arc<KeywordStats>>> {
        let lock_cache = || self.stats_cache.lock().unwrap_or_else(PoisonError::into_inner);
        let cache = lock_cache();
        let mut loaded: HashMap<_, _> =
            texts.iter().filter_map(|&text| Some((text, cache.get(text)?.clone()))).collect();
        drop(cache);
        let mut missing = Vec::from_iter(texts.iter().copied().filter(|text| !loaded.contains_key(text)));
        if !missing.is_empty() {
            missing.sort_unstable();
            missing.dedup();
            let computed = KeywordStats::compute_all(&self.model, &missing)?;
            loaded.extend(missing.into_iter().zip(computed.into_iter().map(Arc::new)));
            let mut cache = lock_cache();
            if cache.len() >= CACHE_CAPACITY {
                cache.clear();
            }
            cache.extend(loaded.iter().map(|(&text, stats)| (text.to_owned(), stats.clone())));
        }
        Ok(texts.iter().map(|text| loaded[text].clone()).collect())
    }

    fn resolve_query(&self, definition: &Definition) -> Result<ResolvedQuery> {
        let analyzer = self.model.get_analyzer();
        let lists = [
            definition.keywords.iter().map(|keyword| &*keyword.text).collect(),
            split_independent_rules(&definition.banned, analyzer)?,
            split_required_rules(&definition.required, analyzer)?,
            split_independent_rules(&definition.excluded, analyzer)?,
        ];
        let mut stats = self.load_stats(&lists.concat())?.into_iter();
        let [keyword_stats, banned, required, excluded] =
            lists.map(|list| Vec::from_iter(stats.by_ref().take(list.len())));
        let keywords =
            Vec::from_iter(definition.keywords.iter().zip(keyword_stats).map(|(keyword, stats)| {
                ResolvedKeyword { sign: keyword.get_sign(), confidence: keyword.confidence, stats }
            }));
        let mut marks = Vec::from_iter(definition.resolve_marks(self.model.get_documents()));
        marks.sort_unstable_by_key(|mark| mark.document);
        let filters = Filters { required, excluded };
        let disabled_concepts = definition
            .disabled_concepts
            .iter()
            .filter_map(|name| find_concept(&self.model, name).transpose());
        let disabled_concepts = disabled_concepts.collect::<Result<_>>()?;
        Ok(ResolvedQuery { keywords, disabled_concepts, banned, filters, marks: marks.into() })
    }
}
