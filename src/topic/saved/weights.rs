//! The two lists of weights in a topic file.

use std::fmt::{self, Write};
use std::ops::Range;

use serde::de::{Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A word, phrase or prefix with its weight.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WeightedTerm {
    /// The pattern.
    pub text: String,
    /// Negative if it lowers the score.
    pub weight: f32,
}

/// Exact-match weights, in order. Stored as a map.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LexicalWeights(pub Vec<WeightedTerm>);

impl Serialize for LexicalWeights {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|term| (&term.text, term.weight)))
    }
}

impl<'de> Deserialize<'de> for LexicalWeights {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for LexicalWeights {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a map from words to weights")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((text, weight)) = map.next_entry::<String, f32>()? {
            if !weight.is_finite() {
                return Err(A::Error::custom(format!("the weight of {text:?} is not a finite number")));
            }
            self.0.push(WeightedTerm { text, weight });
        }
        Ok(self)
    }
}

/// Single words with their weights, in order. Stored as one string with a line for each, because a topic
/// has tens of thousands, and as a map they take several times longer to read.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct WordWeights {
    pub(super) text: String,
    /// The byte range of each word in `text`.
    pub(super) spans: Vec<Range<usize>>,
    pub(super) weights: Vec<f32>,
}

impl WordWeights {
    pub(crate) fn push_word(&mut self, word: &str, weight: f32) {
        self.spans.push(self.text.len()..self.text.len() + word.len());
        self.text.push_str(word);
        self.weights.push(weight);
    }

    /// Each word with its weight.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, f32)> {
        self.spans.iter().zip(&self.weights).map(|(span, &weight)| (&self.text[span.clone()], weight))
    }
}

impl PartialEq for WordWeights {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Serialize for WordWeights {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut text = String::from("\n");
        for (word, weight) in self.iter() {
            writeln!(text, "{word} {weight}").map_err(serde::ser::Error::custom)?;
        }
        serializer.serialize_str(&text)
    }
}

impl TryFrom<String> for WordWeights {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut list = Self::default();
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]) {
            let line = text[std::mem::replace(&mut start, end + 1)..end].trim_ascii();
            if line.is_empty() {
                continue;
            }
            let (word, weight) =
                line.split_at(line.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(0));
            match weight.trim_ascii_start().parse::<f32>() {
                Ok(weight) if weight.is_finite() && !word.is_empty() => list.push_word(word, weight),
                _ => return Err(format!("word_weights: line {line:?} is not a word and a finite number")),
            }
        }
        Ok(list)
    }
}
