//! The user's specification of a topic.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::decision::Score;
use super::keyword::Keyword;
use super::params::{DEFAULT_DELTA, DEFAULT_LAMBDA, MAX_DELTA, MAX_KEYWORD_COUNT, PAPER_DEFAULT_LAMBDA};
use crate::Result;
use crate::corpus::Split;
use crate::error::ParameterError;
use crate::ids::DocumentIndex;
use crate::model::{DocumentLinker, Documents, IdTrust, TextHashes};

/// How keywords become a ranking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Method {
    /// Compressive sensing with feedback, in the model's space
    #[default]
    Tdcs,
    /// The TDCS paper's Algorithm 1 as published
    Paper,
    /// Baseline: the keywords projected into plain LSI
    Lsi,
    /// Baseline: tf-idf word matching
    Vsm,
    /// Baseline: generalized expectation from labeled words
    Ge,
}

/// A topic as the user defines it. Distilling it on a model gives its weights.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Definition {
    /// The name shown in results.
    pub name: String,
    /// The measurements.
    #[serde(deserialize_with = "Keyword::deserialize_lists")]
    pub keywords: Vec<Keyword>,
    /// Words that feedback may not add, and that carry no weight.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub banned: Vec<String>,
    /// Patterns that a document must all contain to match.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<String>,
    /// Patterns that prevent a document from matching.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub excluded: Vec<String>,
    /// Concepts that are switched off, each named by its top words.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub disabled_concepts: Vec<String>,
    /// How the keywords become a ranking.
    pub method: Method,
    /// Whether the baselines weigh words 0/1, as the paper does for film reviews, not by tf-idf.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub binary: bool,
    /// Sparsity, from 0 (dense) to 1 (empty). `None` is the method's default.
    pub lambda: Option<f32>,
    /// The number of words added in each round; 0 turns feedback off. `None` is the method's default.
    pub delta: Option<usize>,
    /// The minimum score of a match. `None` estimates it from the scores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f32>,
    /// Documents marked relevant or not, by id. Set them with [`set_mark`](Self::set_mark).
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub marks: BTreeMap<String, bool>,
    /// Whether marks on test documents teach the topic. Most-likely-first reading and importing marks set it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub use_test_marks: bool,
    /// The hashes of the marked texts.
    #[serde(skip_serializing_if = "TextHashes::is_empty")]
    pub text_hashes: TextHashes,
}

/// A mark on one of a model's documents.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    /// The marked document.
    pub document: DocumentIndex,
    /// Whether it is on the topic.
    pub is_relevant: bool,
}

impl Definition {
    /// A topic with the default settings, from keywords in the [`Keyword`] syntax.
    pub fn new<K: AsRef<str>>(name: &str, keywords: impl IntoIterator<Item = K>) -> Result<Self> {
        let keywords = Keyword::parse_lists(keywords)?;
        Ok(Self { name: name.to_owned(), keywords, ..Self::default() })
    }

    /// Marks `document` and records its text's hash. `None` removes its mark.
    pub fn set_mark(
        &mut self,
        documents: Documents,
        document: DocumentIndex,
        is_relevant: Option<bool>,
    ) -> Result<()> {
        if let Some(is_relevant) = is_relevant {
            self.marks.insert(self.text_hashes.record_document(documents, document)?, is_relevant);
        } else {
            self.marks.remove(documents.get_id(document));
            self.text_hashes.0.remove(documents.get_id(document));
        }
        Ok(())
    }

    /// The marks whose id and text are among `documents`, in the order of their ids.
    pub fn resolve_marks(&self, documents: Documents) -> impl Iterator<Item = Mark> {
        self.marks.iter().filter_map(move |(id, &is_relevant)| {
            Some(Mark { document: self.text_hashes.find_document(documents, id)?, is_relevant })
        })
    }

    /// Whether `mark` teaches the topic.
    pub fn is_training_mark(&self, documents: Documents, mark: Mark) -> bool {
        self.use_test_marks || documents.get_split(mark.document) != Split::Test
    }

    /// Moves the marks to the ids that their texts have in the model of `linker`.
    pub fn link_marks(&mut self, linker: &mut DocumentLinker) -> Result<()> {
        linker.link_entries(&mut self.marks, &mut self.text_hashes)
    }

    /// Whether there is nothing to distill.
    pub fn is_empty(&self) -> bool {
        self.keywords.is_empty() && self.marks.is_empty()
    }

    /// For a definition from another file: moves its marks to their texts in `documents`, and drops the others.
    pub fn import_marks(&mut self, documents: Documents) -> Result<()> {
        self.link_marks(&mut DocumentLinker::new(documents, "", IdTrust::SameCorpus))?;
        self.marks.retain(|id, _| documents.find_document(id).is_some());
        self.text_hashes.0.retain(|id, _| self.marks.contains_key(id));
        Ok(())
    }

    /// The effective λ.
    pub fn get_lambda(&self) -> f32 {
        self.lambda.unwrap_or(if self.method == Method::Paper {
            PAPER_DEFAULT_LAMBDA
        } else {
            DEFAULT_LAMBDA
        })
    }

    /// The effective δ.
    pub fn get_delta(&self) -> usize {
        let paper_delta = (self.keywords.len() / 2).clamp(1, MAX_DELTA);
        self.delta.unwrap_or(if self.method == Method::Paper { paper_delta } else { DEFAULT_DELTA })
    }

    /// Fails with a [`ParameterError`] if a parameter is out of range.
    pub fn validate_parameters(&self) -> Result<()> {
        let error = if !(0.0..=1.0).contains(&self.get_lambda()) {
            ParameterError::new("lambda", self.get_lambda(), "a value from 0 (dense) to 1 (empty)")
        } else if self.get_delta() > MAX_DELTA {
            ParameterError::new("delta", self.get_delta(), format!("0 to {MAX_DELTA}"))
        } else if let Some(threshold) = self.threshold
            && (!threshold.is_finite() || Score::from_ranking_key(threshold).is_filtered_out)
        {
            ParameterError::new("threshold", threshold, "a score such as 1.5")
        } else if self.keywords.len() > MAX_KEYWORD_COUNT {
            ParameterError::new("keyword count", self.keywords.len(), format!("at most {MAX_KEYWORD_COUNT}"))
        } else {
            return Ok(());
        };
        Err(error.into())
    }
}
