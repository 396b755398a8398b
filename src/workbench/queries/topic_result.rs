//! The first result after every edit: the rounds, and one round's scores.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::coding::{CodingCache, Rivals};
use super::evidence::Highlight;
use super::lazy_ranking::LazyRanking;
use super::topic_state::{PreviousState, TopicState};
use crate::error::TopicError;
use crate::ids::DocumentIndex;
use crate::model::{Filter, Model};
use crate::topic::{
    Definition, Distillation, Distiller, Expansion, Explainer, Explanation, KeywordReport, Method, Ranker,
    ScoredDocuments, WeakKeyword,
};
use crate::workbench::jobs::{JobContext, lock_mutex};
use crate::workbench::page::DocumentFilter;
use crate::{Error, Result};

/// A snippet is taken from this prefix of a text.
const SNIPPET_BYTES: usize = 8000;

#[derive(Clone, PartialEq)]
pub struct TopicKey {
    pub topic_index: usize,
    /// Without its threshold, which changes no score. Its name is the revision of `rivals`, so that every key
    /// that is derived from it changes when they do.
    pub definition: Definition,
    pub rivals: Option<Arc<Rivals>>,
    /// `None` is the last round.
    pub round_index: Option<usize>,
    pub filter: DocumentFilter,
    pub column_filter: Filter,
}

pub struct DocumentExplanation {
    pub document: DocumentIndex,
    /// `None` for a method whose score is not a sum over terms.
    pub explanation: Option<Explanation>,
    pub highlights: Vec<Highlight>,
}

/// The result that a new one replaces, and the test AUC that was shown with it.
pub struct PreviousResult {
    pub result: Arc<TopicResult>,
    pub auc: Option<f64>,
}

pub struct TopicResult {
    key: TopicKey,
    /// Why the definition cannot be distilled. The result is then that of an empty topic.
    pub refusal: Option<String>,
    pub state: TopicState,
    pub previous: Option<PreviousState>,
    /// At the automatic threshold.
    pub weak_keywords: Vec<WeakKeyword>,
    pub distillation: Arc<Distillation>,
    pub round_index: usize,
    pub ranker: Ranker,
    pub scores: ScoredDocuments,
    pub ranking: LazyRanking,
    pub keyword_reports: Vec<KeywordReport>,
    pub feedback_terms: Vec<Expansion>,
    pub on_topic_flags: Option<Vec<bool>>,
    snippet_cache: Mutex<HashMap<DocumentIndex, Vec<Highlight>>>,
}

impl PreviousResult {
    /// The state that the result for `key` is compared with, if it shows the same topic by the same method.
    fn select_state(self, key: &TopicKey, round_index: usize) -> Option<PreviousState> {
        let Self { result, auc } = self;
        if result.key.topic_index != key.topic_index || result.state.method != key.definition.method {
            return None;
        }
        if result.key.definition == key.definition && result.round_index == round_index {
            return result.previous.clone();
        }
        (!result.is_empty()).then(|| PreviousState { state: result.state.clone(), auc })
    }
}

impl TopicResult {
    /// Reuses the distillation of `previous` if it has the same definition.
    pub fn new(
        distiller: &Distiller,
        codings: &CodingCache,
        key: TopicKey,
        previous: Option<PreviousResult>,
        job: &JobContext,
    ) -> Result<Self> {
        let reusable = previous.as_ref().map(|previous| &previous.result.distillation);
        let reusable = reusable.filter(|distillation| distillation.definition == key.definition).cloned();
        let mut refusal = None;
        let distillation = match reusable.map_or_else(
            || codings.distill_topic(distiller, &key.definition, key.rivals.as_deref()).map(Arc::new),
            Ok,
        ) {
            Err(error @ Error::Topic(TopicError::OnlyNegativeKeywords)) => {
                refusal = Some(error.to_string());
                Arc::new(distiller.distill(&Definition::default())?)
            }
            result => result?,
        };
        job.check_cancelled()?;
        let documents = distiller.get_model().get_documents();
        let round_index = key.round_index.unwrap_or(usize::MAX).min(distillation.get_last_round_index());
        let ranker = distillation.build_ranker(round_index)?;
        let scores = ranker.score_documents(documents.get_all())?;
        let listed_scores = scores.filter_outranked();
        let ranking_keys = listed_scores.get_ranking_keys();
        let filter = Some(&key.column_filter).filter(|filter| !filter.is_empty());
        let selection =
            filter.map(|filter| filter.select_documents(distiller.get_model().get_metadata())).transpose()?;
        let is_selected =
            |&document: &DocumentIndex| selection.as_ref().is_none_or(|set| set.contains(document));
        let ranking = match key.filter {
            DocumentFilter::All => {
                LazyRanking::new(ranking_keys, documents.get_all().iter().filter(is_selected))
            }
            DocumentFilter::Marked => {
                let marked = key.definition.marks.keys().filter_map(|id| documents.find_document(id));
                LazyRanking::new(ranking_keys, marked.filter(is_selected))
            }
            DocumentFilter::WithoutKeywords => {
                let has_keyword = distillation.flag_keyword_documents();
                LazyRanking::new(
                    ranking_keys,
                    documents.get_all().iter().filter(|&index| !has_keyword[index]).filter(is_selected),
                )
            }
        };
        let state = TopicState::new(&distillation, round_index, scores.clone());
        let has_themes = has_themes(&distillation);
        Ok(Self {
            previous: previous.and_then(|previous| previous.select_state(&key, round_index)),
            weak_keywords: distillation.find_weak_keywords(&listed_scores),
            key,
            refusal,
            state,
            keyword_reports: distillation.build_keyword_reports(round_index),
            feedback_terms: distillation.list_prf_terms(round_index),
            on_topic_flags: if has_themes { None } else { distillation.flag_on_topic_terms(round_index)? },
            snippet_cache: Mutex::default(),
            distillation,
            round_index,
            ranker,
            scores,
            ranking,
        })
    }

    pub fn get_model(&self) -> &Arc<Model> {
        self.distillation.get_model()
    }

    /// Whether the concepts are a dictionary's themes, and not signed axes.
    pub fn has_themes(&self) -> bool {
        has_themes(&self.distillation)
    }

    /// Whether there is nothing to rank documents by.
    pub fn is_empty(&self) -> bool {
        self.keyword_reports
            .iter()
            .all(|report| report.document_count == 0 && report.similar_words.is_empty())
            && self.distillation.definition.marks.is_empty()
    }

    pub fn count_matches(&self, threshold: f32) -> usize {
        self.scores.with_threshold(threshold).count_matches()
    }

    /// Counts only the documents that pass the list's filter.
    pub fn count_ranked_matches(&self, threshold: f32) -> usize {
        let scores = self.scores.with_threshold(threshold);
        if self.ranking.len() == scores.get_range().len() {
            return scores.count_matches();
        }
        self.ranking.count_documents(|document| scores.is_match(document))
    }

    pub fn explain_document(&self, document: DocumentIndex) -> Result<DocumentExplanation> {
        let text = self.get_model().get_documents().get_text(document)?;
        let explanation = Explainer::new(&self.ranker).ok().map(|mut explainer| explainer.explain_text(text));
        let highlights =
            explanation.as_ref().map_or_else(|| self.highlight_keywords(text), collect_highlights);
        Ok(DocumentExplanation { document, explanation, highlights })
    }

    /// Caches the results of the last call.
    pub fn compute_snippet_highlights(&self, documents: &[DocumentIndex]) -> Vec<Vec<Highlight>> {
        let mut cache = lock_mutex(&self.snippet_cache);
        let mut explainer = None;
        let mut compute_highlights = |document| {
            let text = self.get_model().get_documents().get_text(document).unwrap_or_default();
            let prefix = &text[..text.floor_char_boundary(SNIPPET_BYTES)];
            match explainer.get_or_insert_with(|| Explainer::new(&self.ranker)) {
                Ok(explainer) => collect_highlights(&explainer.explain_text(prefix)),
                Err(_) => self.highlight_keywords(prefix),
            }
        };
        let highlights: Vec<_> = documents
            .iter()
            .map(|&document| cache.remove(&document).unwrap_or_else(|| compute_highlights(document)))
            .collect();
        *cache = documents.iter().copied().zip(highlights.iter().cloned()).collect();
        highlights
    }

    /// The fallback for a method whose score is not a sum over terms.
    fn highlight_keywords(&self, text: &str) -> Vec<Highlight> {
        let analyzer = self.get_model().get_analyzer();
        let mut highlights = Vec::new();
        for (keyword, pattern) in
            self.distillation.definition.keywords.iter().zip(self.distillation.iter_keyword_patterns())
        {
            let spans = pattern.find_matches(text, analyzer);
            highlights
                .extend(spans.into_iter().map(|span| Highlight { span, contribution: keyword.get_sign() }));
        }
        highlights.sort_by_key(|highlight| highlight.span.start);
        highlights
    }
}

fn has_themes(distillation: &Distillation) -> bool {
    distillation.definition.method == Method::Tdcs && distillation.get_model().get_concepts().has_dictionary()
}

fn collect_highlights(explanation: &Explanation) -> Vec<Highlight> {
    let mut highlights = Vec::new();
    for term in &explanation.contributions {
        highlights
            .extend(term.spans.iter().cloned().map(|span| Highlight { span, contribution: term.value }));
    }
    highlights.sort_by_key(|highlight| (highlight.span.start, Reverse(highlight.span.end)));
    highlights
}
