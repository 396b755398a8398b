//! Term weighting. Models and topic files both depend on these formulas, so changing one needs a new
//! version of each. The tf weights use only operations that give the same bits on every machine.

use serde::{Deserialize, Deserializer, Serialize, de};

use super::term_counts::DocumentLength;
use crate::error::ParameterError;

/// BM25's k₁ for terms. It is small, so that a weight reflects little more than presence.
const TERM_K1: f32 = 0.3;
/// BM25's k₁ and b for keywords: a document about a narrow subject repeats its name. In `f64`, so that
/// their products round to the `f32` values that saved topics were scored with.
const KEYWORD_K1: f64 = 4.0;
const KEYWORD_B: f64 = 0.9;

/// Clamps `count` to the one byte in which it is stored.
pub fn saturate_count(count: u32) -> u8 {
    count.min(u8::MAX.into()) as u8
}

/// The smoothed inverse document frequency, ln((n + 1) / (df + 0.5)).
pub fn compute_idf(document_count: usize, document_frequency: usize) -> f32 {
    ((document_count + 1) as f32 / (document_frequency as f32 + 0.5)).ln()
}

/// The factor of a term's weight in a document that contains it `count` times.
#[inline]
pub fn compute_tf_weight(count: u8, length: DocumentLength) -> f32 {
    let count = f32::from(count);
    (TERM_K1 + 1.0) * count / (count + TERM_K1) * (1.0 / (length.distinct_count.max(1) as f32).sqrt())
}

/// The mean [`DocumentLength`] of the documents that a model was fitted on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "TypicalLength", deny_unknown_fields)]
pub struct AverageDocumentLength {
    /// The mean number of distinct terms.
    #[serde(rename = "distinct", deserialize_with = "deserialize_length")]
    pub distinct_count: f32,
    /// The mean number of term occurrences.
    #[serde(rename = "total", deserialize_with = "deserialize_length")]
    pub total_count: f32,
}

impl AverageDocumentLength {
    pub(crate) fn from_lengths(lengths: &[DocumentLength]) -> Self {
        let compute_mean = |get_count: fn(&DocumentLength) -> u32| {
            let sum: u64 = lengths.iter().map(|length| u64::from(get_count(length))).sum();
            (sum as f64 / lengths.len() as f64).max(1.0) as f32
        };
        let distinct_count = compute_mean(|length| length.distinct_count);
        Self { distinct_count, total_count: compute_mean(|length| length.total_count) }
    }

    /// The factor of a keyword's lexical weight. It is 1 for one occurrence in a document of average length.
    #[inline]
    pub(crate) fn compute_bm25_tf(self, count: u8, length: DocumentLength) -> f32 {
        let count = f32::from(count);
        let length_penalty = (KEYWORD_K1 * KEYWORD_B) as f32 / self.total_count * length.total_count as f32;
        (KEYWORD_K1 + 1.0) as f32 * count / (count + (KEYWORD_K1 * (1.0 - KEYWORD_B)) as f32 + length_penalty)
    }

    /// [`compute_tf_weight`] for one occurrence in a document of average length.
    pub(crate) fn compute_unit_tf_weight(self) -> f32 {
        1.0 / self.distinct_count.sqrt()
    }
}

fn deserialize_length<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    match f32::deserialize(deserializer)? {
        length if length.is_finite() && length > 0.0 => Ok(length),
        length => Err(de::Error::custom(ParameterError::new("length", length, "a finite number above 0"))),
    }
}
