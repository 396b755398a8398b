//! The topic file: all that is needed to score new text, with no corpus or model.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::compiled::{CompiledTopic, WeightedMatcher};
use super::group::{GroupContext, TopicGroup};
use super::passages::split_optional_passages;
use super::weights::{LexicalWeights, WeightedTerm, WordWeights};
use crate::corpus::TextHash;
use crate::error::TopicError;
use crate::storage::ron_file::{self, Version};
use crate::text::{Analyzer, AverageDocumentLength, PassageLength, Pattern};
use crate::topic::calibration::Calibration;
use crate::topic::decision::{Decision, Filters};
use crate::topic::definition::Definition;
use crate::{Error, Result};

/// Characters of the keyword syntax and of RON, which a user may expect to work in `word_weights`.
const KEYWORD_SYNTAX: [char; 9] = ['*', '?', ':', '=', '-', '+', ',', ';', '"'];

/// A self-contained distilled topic. A document's score is `offset` plus a contribution for each weighted
/// word and keyword that it contains.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Topic {
    pub(in crate::topic) version: Version<2>,
    /// What it was distilled from. Its required and excluded words apply when scoring.
    pub definition: Definition,
    /// Detects an edit to a part of `definition` that only distillation reads.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::topic) definition_hash: Option<TextHash>,
    /// The minimum score of a match.
    #[serde(deserialize_with = "ron_file::deserialize_finite")]
    pub threshold: f32,
    /// The score of a document without any weighted word.
    #[serde(deserialize_with = "ron_file::deserialize_finite")]
    pub offset: f32,
    /// Whether the user chose `threshold`, so that distilling the definition again keeps it.
    #[serde(default, rename = "fixed", skip_serializing_if = "std::ops::Not::not")]
    pub(in crate::topic) is_threshold_fixed: bool,
    /// The map from scores to probabilities. A version 1 file has none, and derives one from `threshold`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calibration: Option<Calibration>,
    /// How text is split into terms.
    #[serde(rename = "text")]
    pub analyzer: Analyzer,
    /// If set, a text is split into passages of this length, and has the score of its best one.
    #[serde(rename = "passage_words", default, skip_serializing_if = "Option::is_none")]
    pub passage_length: Option<PassageLength>,
    /// The reference for the length normalization of `lexical_weights`.
    #[serde(rename = "typical_length")]
    pub average_length: AverageDocumentLength,
    /// The weights of the keywords, which may be phrases or prefixes, and of the pseudo-relevance-feedback
    /// terms. Term frequency saturates much later here than in `word_weights`.
    #[serde(rename = "literal_weights")]
    pub lexical_weights: LexicalWeights,
    /// The weights derived from the concepts, highest first. Each word stands for all its inflections.
    pub word_weights: WordWeights,
    /// Of the topics in one [`Scorer`](crate::topic::Scorer) that have the same group, only the one with the
    /// highest score can match a text. An exclusive codebook sets it.
    #[serde(skip)]
    pub exclusive_group: Option<usize>,
}

impl Topic {
    /// Reads a topic file, and rejects an edit that would have no effect.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let topic: Self = ron_file::load(path.as_ref())?;
        topic.validate_edits().map_err(|cause| Error::located(path.as_ref().display(), cause))?;
        Ok(topic)
    }

    /// The definition to distill again. Its marks need [`Definition::import_marks`].
    pub fn to_definition(&self) -> Definition {
        let threshold = self.is_threshold_fixed.then_some(self.threshold).or(self.definition.threshold);
        Definition { threshold, ..self.definition.clone() }
    }

    pub(crate) fn validate_edits(&self) -> Result<(), TopicError> {
        let Definition { marks, text_hashes, .. } = &self.definition;
        let has_added_mark = marks.keys().any(|key| !text_hashes.0.contains_key(key));
        if self
            .definition_hash
            .is_some_and(|hash| has_added_mark || hash != hash_definition(&self.definition))
        {
            return Err(TopicError::EditedDefinition);
        }
        // A version 1 file has both thresholds, and users were told to edit the second.
        if let Some(ignored) = self.definition.threshold.filter(|_| self.definition_hash.is_some())
            && ignored != self.threshold
        {
            return Err(TopicError::ConflictingThresholds { ignored, effective: self.threshold });
        }
        let mut words = self.word_weights.iter().map(|(word, _)| word);
        let is_pattern = |word: &&str| {
            word.contains(KEYWORD_SYNTAX)
                && self.analyzer.find_token_spans(word).first() != Some(&(0..word.len()))
        };
        words.find(is_pattern).map_or(Ok(()), |word| Err(TopicError::NotOneWord { text: word.to_owned() }))
    }

    /// Writes a topic file atomically. Fails if `path` holds another kind of file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        ron_file::save(path.as_ref(), self)
    }

    /// The score of one text, minus 1000 if it is filtered out. For many texts, a
    /// [`Scorer`](crate::topic::Scorer) is far faster.
    pub fn score(&self, text: &str) -> f32 {
        let group = compile_topics(&self.analyzer, &[self]);
        let mut context = GroupContext::new(&group);
        let ranges = split_optional_passages(text, self.passage_length);
        let keys = ranges
            .into_iter()
            .filter_map(|range| Some(context.score_text(&text[range]).next()?.to_ranking_key()));
        keys.fold(f32::NEG_INFINITY, f32::max)
    }

    /// The rule that turns its scores into matches.
    pub fn get_decision(&self) -> Decision {
        let decision = Decision::new(self.threshold).with_empty_score(self.offset);
        self.calibration.map_or(decision, |calibration| decision.with_calibration(calibration))
    }

    /// Every word and keyword with the contribution of one occurrence at the average length, highest first.
    pub fn list_term_weights(&self) -> Vec<WeightedTerm> {
        let tf_weight = self.average_length.compute_unit_tf_weight();
        let words = self.word_weights.iter().map(|(word, weight)| (word, weight * tf_weight));
        let mut terms = Vec::new();
        let mut indices = foldhash::HashMap::default();
        for (text, weight) in
            words.chain(self.lexical_weights.0.iter().map(|term| (&*term.text, term.weight)))
        {
            let index = *indices.entry(Pattern::new(text, &self.analyzer)).or_insert_with(|| {
                terms.push(WeightedTerm { text: text.to_owned(), weight: 0.0 });
                terms.len() - 1
            });
            terms[index].weight += weight;
        }
        terms.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        terms
    }
}

/// A hash of the settings that determine the weights.
pub fn hash_definition(definition: &Definition) -> TextHash {
    let Definition { keywords, banned, method, lambda, delta, disabled_concepts, .. } = definition;
    let settings = (keywords, banned, method, lambda, delta, disabled_concepts);
    TextHash::from_text(&serde_json::to_string(&settings).expect("the settings contain no map"))
}

/// All `topics` must have `analyzer`.
pub fn compile_topics<'a>(analyzer: &'a Analyzer, topics: &[&Topic]) -> TopicGroup<'a> {
    let columns: Vec<_> = topics.iter().map(|topic| &topic.word_weights).collect();
    let mut group = TopicGroup::new(analyzer, &columns);
    for &&Topic { offset, average_length, ref lexical_weights, ref definition, .. } in topics {
        let mut compile_pattern =
            |text: &str| Pattern::new(text, analyzer).compile_matcher(&mut group.lexicon);
        let compile_term = |term: &WeightedTerm| WeightedMatcher {
            matcher: compile_pattern(&term.text),
            weight: term.weight,
        };
        let matchers = lexical_weights.0.iter().map(compile_term).collect();
        let required =
            analyzer.split_rules(&definition.required).into_iter().map(&mut compile_pattern).collect();
        let filters = Filters {
            required,
            excluded: analyzer.split_rules(&definition.excluded).into_iter().map(compile_pattern).collect(),
        };
        group.topics.push(CompiledTopic { offset, average_length, matchers, filters });
    }
    group
}
