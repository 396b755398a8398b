//! The identity of a text, which outlives the id that an export gives it.

use std::fmt;

use serde::{Deserialize, Serialize};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// A hash that ignores what saving a file again may alter: line endings, other whitespace, and Unicode
/// normalization. Sessions and topic files store it, so it may never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct TextHash(pub(crate) u64);

impl TextHash {
    /// The hash of `text`.
    pub fn from_text(text: &str) -> Self {
        Self(xxh3_64(&normalize_text(text)))
    }
}

impl fmt::Display for TextHash {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

impl From<TextHash> for String {
    fn from(hash: TextHash) -> Self {
        hash.to_string()
    }
}

impl TryFrom<String> for TextHash {
    type Error = String;

    fn try_from(digits: String) -> Result<Self, String> {
        u64::from_str_radix(&digits, 16)
            .map(Self)
            .map_err(|_| format!("{digits:?} is not a hexadecimal hash"))
    }
}

/// A pseudonym for `id`, against which no guess can be tested without the document's `text`.
pub fn compute_pseudonym(id: &str, text: &str) -> String {
    format!("#{:016x}", xxh3_64_with_seed(&normalize_text(text), xxh3_64(id.as_bytes())))
}

fn normalize_text(text: &str) -> Vec<u8> {
    let is_normalized = text.is_ascii() || is_nfkc_quick(text.chars()) == IsNormalized::Yes;
    let mut bytes = if is_normalized { text.to_owned() } else { text.nfkc().collect() }.into_bytes();
    // `retain` would mispredict a branch at every word.
    let mut length = 0;
    for index in 0..bytes.len() {
        let byte = bytes[index];
        bytes[length] = byte;
        length += usize::from(byte > b' ');
    }
    bytes.truncate(length);
    bytes
}
