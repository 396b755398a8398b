//! The options of a model build.

use serde::{Deserialize, Serialize};

use super::passages::PassageChoice;
use super::space::params::{DictionaryParams, SpaceParams};
use crate::embeddings::EmbeddingChoice;
use crate::error::ParameterError;
use crate::metadata::DateOrder;
use crate::text::Language;

/// How the concepts are computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
pub enum Space {
    /// A dictionary of themes, over LSI smoothed across each document's nearest neighbors
    #[default]
    Smooth,
    /// Plain latent semantic indexing
    Lsi,
    /// Rennie's Topic Length Model: slower to build, and suited to long texts that differ in tone or genre
    TopicLength,
}

/// How a model is built. The defaults suit any corpus.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelOptions {
    /// How the concepts are computed.
    pub space: Space,
    /// The number of concepts, limited by the corpus. The default is in [`SpaceParams`], and lower for a small corpus.
    pub concepts: Option<usize>,
    /// The trace-norm penalty of [`Space::TopicLength`]: 0 leaves about K concepts, and 0.99 leaves one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub penalty: Option<f32>,
    /// Detected from the first documents if `None`.
    pub language: Option<Language>,
    /// Words to exclude from the space, in addition to the language's stop words.
    pub stop_words: Vec<String>,
    /// The order of day and month in a column whose dates do not settle it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date_order: Option<DateOrder>,
    /// Read only a seeded sample of this many documents.
    pub sample: Option<usize>,
    /// Pretrained word vectors for the smooth space. [`Source::at`](crate::Source::at) selects them automatically.
    pub embeddings: EmbeddingChoice,
    /// Whether documents are split into passages. [`Source::at`](crate::Source::at) decides by their lengths.
    pub passages: PassageChoice,
}

impl ModelOptions {
    /// The largest accepted `concepts`.
    pub const MAX_CONCEPT_COUNT: usize = 2000;
    /// The default `penalty`.
    pub const DEFAULT_PENALTY: f32 = 0.05;
    /// The largest accepted `penalty`.
    pub const MAX_PENALTY: f32 = 0.99;

    pub(super) fn validate_ranges(&self) -> Result<(), ParameterError> {
        let penalty = self.get_penalty();
        Err(match self.concepts {
            Some(count) if !(1..=Self::MAX_CONCEPT_COUNT).contains(&count) => {
                ParameterError::new("concepts", count, format!("1 to {}", Self::MAX_CONCEPT_COUNT))
            }
            _ if !(0.0..=Self::MAX_PENALTY).contains(&penalty) => {
                ParameterError::new("penalty", penalty, format!("0 to {}", Self::MAX_PENALTY))
            }
            _ if self.penalty.is_some() && self.space != Space::TopicLength => {
                ParameterError::new("penalty", penalty, "none, except with the topic-length space")
            }
            _ if matches!(self.embeddings, EmbeddingChoice::Named(_)) && self.space != Space::Smooth => {
                ParameterError::new(
                    "embeddings",
                    &self.embeddings,
                    "auto or none, except with the smooth space",
                )
            }
            _ if self.sample == Some(0) => ParameterError::new("sample", 0, "at least 1 document"),
            _ => return Ok(()),
        })
    }

    /// `penalty`, or its default.
    pub fn get_penalty(&self) -> f32 {
        self.penalty.unwrap_or(Self::DEFAULT_PENALTY)
    }

    pub(super) fn choose_dictionary_size(&self, document_count: usize) -> usize {
        let count = document_count / DictionaryParams::DEFAULT.documents_per_concept;
        self.concepts
            .unwrap_or(count.clamp(SpaceParams::DEFAULT.min_concept_count, SpaceParams::SMOOTH_CONCEPT_COUNT))
    }

    pub(crate) fn choose_dimension_count(&self, document_count: usize) -> usize {
        const PARAMS: SpaceParams = SpaceParams::DEFAULT;
        let max_count = match self.space {
            Space::Smooth => ((PARAMS.concepts_per_sqrt_document * (document_count as f32).sqrt()) as usize)
                .next_multiple_of(PARAMS.concept_count_step)
                .clamp(PARAMS.concept_count_step, PARAMS.max_smooth_dimensions),
            Space::TopicLength => SpaceParams::TOPIC_LENGTH_CONCEPT_COUNT,
            Space::Lsi => SpaceParams::LSI_CONCEPT_COUNT,
        };
        let supported_count = document_count / PARAMS.documents_per_concept;
        let default = supported_count.clamp(PARAMS.min_concept_count, max_count);
        // In the smooth space, `concepts` is the size of the dictionary.
        self.concepts.filter(|_| self.space != Space::Smooth).unwrap_or(default)
    }
}
