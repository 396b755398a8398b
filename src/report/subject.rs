//! What a report is about: a model, and topics with their scores on it.

use std::sync::Arc;

use rayon::prelude::*;

use crate::Result;
use crate::analysis::TopicMatches;
use crate::codebook::Coding;
use crate::eval::check::Check;
use crate::ids::DocumentIndex;
use crate::model::Model;
use crate::session::{Session, SessionTopic};
use crate::source::Source;
use crate::topic::{Definition, Distillation, Ranker, ScoredDocuments, Scorer, Topic};

/// The number of texts that a thread scores at a time.
const SCORING_CHUNK_SIZE: usize = 4096;

/// The input of a report.
#[derive(Clone)]
pub struct ReportSubject {
    /// The corpus and its options, which the report's method states.
    pub source: Source,
    /// The source's model.
    pub model: Arc<Model>,
    /// In the order of the report.
    pub topics: Vec<ReportTopic>,
    /// Whether some topics compete, so that only the best of them can match a document.
    pub is_exclusive: bool,
}

impl ReportSubject {
    /// The topics of `session` that have a keyword or a mark, with `coding` as their distillations.
    pub fn from_coding(source: Source, session: &Session, coding: &Coding) -> Result<Self> {
        let entries =
            coding.get_distillations().par_iter().zip(&session.topics).filter(|(_, topic)| !topic.is_empty());
        let topics = entries.map(|(distillation, topic)| ReportTopic::from_distillation(distillation, topic));
        let topics = topics.collect::<Result<_>>()?;
        Ok(Self { source, model: coding.get_model().clone(), topics, is_exclusive: coding.is_exclusive() })
    }

    /// The corpus's file name, without the directories, which a reader need not see.
    pub(super) fn get_corpus_name(&self) -> String {
        let path = self.source.input.to_string();
        std::path::Path::new(&path)
            .file_name()
            .map_or(path.clone(), |name| name.to_string_lossy().into_owned())
    }
}

#[derive(Clone)]
pub(super) struct DistilledTopic {
    pub distillation: Distillation,
    pub ranker: Ranker,
    pub check: Check,
    pub label: Option<String>,
}

#[derive(Clone)]
pub(super) enum TopicOrigin {
    Distilled(Arc<DistilledTopic>),
    Saved(Arc<Topic>),
}

/// A topic, scored on every document of a model.
#[derive(Clone)]
pub struct ReportTopic {
    pub(super) origin: TopicOrigin,
    pub(super) scored: ScoredDocuments,
    pub(super) matches: TopicMatches,
}

impl ReportTopic {
    /// `distillation` is that of `topic`, whose check gives the estimates.
    fn from_distillation(distillation: &Distillation, topic: &SessionTopic) -> Result<Self> {
        let model = distillation.get_model();
        let ranker = distillation.build_final_ranker()?;
        let scored = ranker.score_documents(model.get_documents().get_all())?;
        let matches =
            TopicMatches::new(model, &topic.definition.name, &scored, topic.check.estimate_counts(&ranker)?);
        let distilled = DistilledTopic {
            distillation: distillation.clone(),
            ranker,
            check: topic.check.clone(),
            label: topic.label.clone(),
        };
        Ok(Self { origin: TopicOrigin::Distilled(distilled.into()), scored, matches })
    }

    /// Scores the texts of `model` once for all `topics`, which may come from other corpora.
    pub fn from_saved_topics(model: &Model, topics: Vec<Topic>) -> Result<Vec<Self>> {
        let documents = model.get_documents();
        let scorer = Scorer::new(&topics);
        // In corpus order, in which the texts are stored.
        let mut order = Vec::from_iter(documents.get_all().iter());
        order.sort_unstable_by_key(|&document| documents.get_corpus_position(document));
        let chunks = order.par_chunks(SCORING_CHUNK_SIZE).map_init(
            || scorer.start(),
            |context, chunk| {
                let mut outcomes = Vec::with_capacity(chunk.len() * topics.len());
                for &document in chunk {
                    let sources = model.get_sources();
                    context.score_passage(
                        Some(sources.get_id(sources.get_source(document))),
                        documents.get_text(document)?,
                    );
                    outcomes.extend((0..topics.len()).map(|index| Outcome {
                        ranking_key: context.get_score(index).to_ranking_key(),
                        is_match: context.is_match(index),
                    }));
                }
                Ok(outcomes)
            },
        );
        let chunks = chunks.collect::<Result<Vec<_>>>()?;
        let topic_count = topics.len();
        let build_topic = |(index, topic): (usize, Topic)| {
            let mut ranking_keys = vec![0.0; order.len()];
            let mut match_flags = vec![false; order.len()];
            let outcomes = chunks.iter().flat_map(|chunk| chunk[index..].iter().step_by(topic_count));
            for (&document, outcome) in order.iter().zip(outcomes) {
                ranking_keys[document] = outcome.ranking_key;
                match_flags[document] = outcome.is_match;
            }
            let scored = ScoredDocuments::new(documents.get_all(), ranking_keys, topic.get_decision());
            let units = documents.get_all().iter().filter(|&document| match_flags[document]).collect();
            let matches = TopicMatches::from_units(model, &topic.definition.name, units, None);
            Self { origin: TopicOrigin::Saved(topic.into()), scored, matches }
        };
        drop(scorer);
        Ok(topics.into_par_iter().enumerate().map(build_topic).collect())
    }

    /// What the user specified.
    pub fn get_definition(&self) -> &Definition {
        match &self.origin {
            TopicOrigin::Distilled(topic) => &topic.distillation.definition,
            TopicOrigin::Saved(topic) => &topic.definition,
        }
    }

    /// The name in the report.
    pub fn get_name(&self) -> &str {
        &self.matches.name
    }

    /// The probability that `unit` is relevant: calibrated on the blind check, if there is one.
    pub(super) fn get_probability(&self, unit: DocumentIndex) -> f32 {
        match &self.matches.estimator {
            Some(estimator) => estimator.get_probability(unit),
            None => self.scored.get_probability(unit),
        }
    }
}

struct Outcome {
    ranking_key: f32,
    is_match: bool,
}
