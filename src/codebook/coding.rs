//! A codebook's topics, distilled on one model.

use std::sync::Arc;

use rayon::prelude::*;

use super::competition::{fit_competing_rankers, list_relevant_documents};
use super::definition::validate_topic_count;
use super::file::Codebook;
use super::params::COMPETITION;
use super::scores::{ScoreBlock, iter_block_ranges};
use crate::ids::{DocumentIndex, DocumentRange};
use crate::model::Model;
use crate::topic::{Definition, Distillation, Distiller, Mark, Ranker, ScoredDocuments};
use crate::{Error, Result};

/// The topics of a session or codebook on a model. In an exclusive coding, the final ranker of each
/// [`Distillation`] is the competing one, so its scores, matches, explanations and saved topic all agree.
#[derive(Clone)]
pub struct Coding {
    model: Arc<Model>,
    is_exclusive: bool,
    distillations: Vec<Distillation>,
    /// The results of the distiller, which the next coding reuses.
    cache: Vec<Distillation>,
}

/// How the documents of a model are coded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatchCounts {
    /// The number of matches of each topic.
    pub match_counts: Vec<usize>,
    /// The number of documents that match no topic.
    pub unmatched_count: usize,
}

impl Coding {
    /// Distills `definitions` in parallel. Topics that `previous` has unchanged are not distilled again.
    pub fn new(
        distiller: &Distiller,
        definitions: &[Definition],
        is_exclusive: bool,
        previous: Option<&Self>,
    ) -> Result<Self> {
        let model = distiller.get_model().clone();
        let previous = previous.filter(|coding| Arc::ptr_eq(&coding.model, &model));
        let mut coding = match previous {
            Some(coding) if coding.is_exclusive == is_exclusive && coding.has_same_scores(definitions) => {
                coding.clone()
            }
            _ => {
                let reusable = previous.map_or_default(|coding| &coding.cache[..]);
                let cache = distill_all(distiller, definitions, reusable)?;
                let mut coding = Self { model, is_exclusive, distillations: cache.clone(), cache };
                if is_exclusive {
                    coding.fit_competition(distiller, reusable)?;
                }
                coding
            }
        };
        for (topic, definition) in coding.distillations.iter_mut().zip(definitions) {
            definition.validate_parameters().map_err(add_topic_name(definition))?;
            topic.definition.clone_from(definition);
        }
        Ok(coding)
    }

    /// Replaces the independent distillations. Empty topics take no part, so adding one changes no score.
    fn fit_competition(&mut self, distiller: &Distiller, reusable: &[Distillation]) -> Result<()> {
        let mut topics =
            Vec::from_iter(self.distillations.iter_mut().filter(|topic| !topic.definition.is_empty()));
        validate_topic_count(topics.len())?;
        if topics.len() < 2 {
            return Ok(());
        }
        let documents = self.model.get_documents();
        let marks: Vec<Vec<Mark>> =
            topics.iter().map(|topic| topic.definition.resolve_marks(documents).collect()).collect();
        let relevant_documents = list_relevant_documents(&marks);
        let extended = topics.par_iter().map(|topic| add_implied_marks(topic, &relevant_documents));
        let extended = extended.collect::<Result<Vec<_>>>()?;
        let independent = distill_all(distiller, &extended, self.cache.iter().chain(reusable))?;
        let rankers = fit_competing_rankers(&self.model, &build_rankers(&independent)?, &marks)?;
        for ((topic, independent), ranker) in topics.iter_mut().zip(&independent).zip(rankers) {
            **topic = independent.with_final_ranker(ranker);
        }
        self.cache.extend(independent);
        Ok(())
    }

    fn has_same_scores(&self, definitions: &[Definition]) -> bool {
        self.distillations.len() == definitions.len()
            && self
                .distillations
                .iter()
                .zip(definitions)
                .all(|(topic, other)| gives_same_scores(&topic.definition, other))
    }

    /// The model whose documents it codes.
    pub fn get_model(&self) -> &Arc<Model> {
        &self.model
    }

    /// Whether a document matches at most one topic.
    pub fn is_exclusive(&self) -> bool {
        self.is_exclusive
    }

    /// One for each definition, in order.
    pub fn get_distillations(&self) -> &[Distillation] {
        &self.distillations
    }

    /// The scores and matches of one topic.
    pub fn score_topic(&self, topic_index: usize, range: DocumentRange) -> Result<ScoredDocuments> {
        self.distillations[topic_index].build_final_ranker()?.score_documents(range)
    }

    /// The final ranker of each topic.
    pub fn build_rankers(&self) -> Result<Vec<Ranker>> {
        build_rankers(&self.distillations)
    }

    /// Counts the matches among all documents.
    pub fn count_matches(&self) -> Result<MatchCounts> {
        let rankers = self.build_rankers()?;
        let mut counts = MatchCounts { match_counts: vec![0; rankers.len()], unmatched_count: 0 };
        for range in iter_block_ranges(&self.model) {
            let block = ScoreBlock::new(&rankers, range)?;
            counts.unmatched_count += range.len() - block.count_matched_documents();
            let pairs = counts.match_counts.iter_mut().zip(&block.topics);
            pairs.for_each(|(count, scored)| *count += scored.count_matches());
        }
        Ok(counts)
    }

    /// The topics in the form that needs no model.
    pub fn to_codebook(&self) -> Result<Codebook> {
        let build_topic = |topic: &Distillation| topic.topic().map_err(add_topic_name(&topic.definition));
        let topics = Vec::from_par_iter(self.distillations.par_iter().map(build_topic));
        Codebook::new(topics.into_iter().collect::<Result<_>>()?, self.is_exclusive)
    }
}

fn add_topic_name(definition: &Definition) -> impl Fn(Error) -> Error {
    |cause| Error::located(format!("topic {:?}", definition.name), cause)
}

/// The error, if any, is that of the first definition that fails.
fn distill_all<'a>(
    distiller: &Distiller,
    definitions: &[Definition],
    reusable: impl IntoIterator<Item = &'a Distillation>,
) -> Result<Vec<Distillation>> {
    definitions.iter().try_for_each(|definition| distiller.prepare_method(definition))?;
    let reusable = Vec::from_iter(reusable);
    let distill = |definition: &Definition| {
        let Some(topic) = reusable.iter().find(|topic| gives_same_scores(&topic.definition, definition))
        else {
            return distiller.distill(definition);
        };
        let mut topic = Distillation::clone(topic);
        topic.definition.clone_from(definition);
        Ok(topic)
    };
    let results =
        definitions.par_iter().map(|definition| distill(definition).map_err(add_topic_name(definition)));
    Vec::from_par_iter(results).into_iter().collect()
}

/// Whether two definitions differ in at most their names and thresholds.
fn gives_same_scores(first: &Definition, second: &Definition) -> bool {
    first.keywords == second.keywords
        && *first == Definition { name: first.name.clone(), threshold: first.threshold, ..second.clone() }
}

fn build_rankers(distillations: &[Distillation]) -> Result<Vec<Ranker>> {
    distillations.par_iter().map(Distillation::build_final_ranker).collect()
}

/// The definition of `topic`, with a negative mark on each of the other topics' documents that it nearly matches.
fn add_implied_marks(topic: &Distillation, relevant_documents: &[DocumentIndex]) -> Result<Definition> {
    let mut definition = topic.definition.clone();
    let (Some(first), Some(last)) = (relevant_documents.first(), relevant_documents.last()) else {
        return Ok(definition);
    };
    let documents = topic.get_model().get_documents();
    let ranker = topic.build_final_ranker()?;
    let scored = ranker.score_documents(DocumentRange::new(first.to_usize()..last.to_usize() + 1))?;
    let scored = scored.with_threshold(ranker.get_suggested_threshold() - COMPETITION.implied_mark_margin);
    for &document in relevant_documents {
        if scored.is_match(document) && !definition.marks.contains_key(documents.get_id(document)) {
            definition.set_mark(documents, document, Some(false))?;
        }
    }
    Ok(definition)
}
