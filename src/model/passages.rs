//! Whether a model splits its documents into passages.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::corpus::Corpus;
use crate::error::ParameterError;
use crate::text::{PassageLength, has_more_words};

/// The number of documents, from the start of the corpus, that decide [`PassageChoice::Auto`].
const SAMPLE_DOCUMENT_COUNT: usize = 200;
/// Reviews, articles and posts rarely exceed this many words, and have one subject.
const LONG_DOCUMENT_WORDS: usize = 1500;
const MIN_LONG_DOCUMENT_SHARE: f32 = 0.25;

/// Whether to split documents into passages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PassageChoice {
    /// If many documents are long.
    Auto,
    /// Never. Sessions and models without the option have this value.
    #[default]
    Off,
    /// Always, at about this length.
    Words(PassageLength),
}

impl PassageChoice {
    pub(super) fn resolve_length(self, corpus: &mut Corpus) -> Result<Option<PassageLength>> {
        Ok(match self {
            Self::Auto => {
                let sample = corpus.peek_documents(SAMPLE_DOCUMENT_COUNT)?;
                let long_documents =
                    sample.iter().filter(|document| has_more_words(&document.text, LONG_DOCUMENT_WORDS));
                let share = long_documents.count() as f32 / sample.len() as f32;
                (share >= MIN_LONG_DOCUMENT_SHARE).then_some(PassageLength::DEFAULT)
            }
            Self::Off => None,
            Self::Words(length) => Some(length),
        })
    }
}

impl fmt::Display for PassageChoice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Auto => formatter.write_str("auto"),
            Self::Off => formatter.write_str("none"),
            Self::Words(length) => usize::from(length).fmt(formatter),
        }
    }
}

impl FromStr for PassageChoice {
    type Err = ParameterError;

    fn from_str(text: &str) -> Result<Self, ParameterError> {
        match &*text.trim().to_lowercase() {
            "auto" | "" => Ok(Self::Auto),
            "none" | "off" | "0" => Ok(Self::Off),
            number => {
                let create_error =
                    |_| ParameterError::new("passage_words", text, "auto, none or a number of words");
                number.parse::<usize>().map_err(create_error)?.try_into().map(Self::Words)
            }
        }
    }
}
