//! Train, dev and test: read from a field, or derived from the text.

use serde::{Deserialize, Serialize};
use unicode_normalization::char::{decompose_compatible, is_combining_mark};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Changing this, or anything in [`Split::from_text`], moves documents in every saved session.
const SEED: u64 = 0x7464_6373;
const TRAIN_PERCENT: u64 = 72;
const DEV_PERCENT: u64 = 8;

/// The part of a corpus that a document belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    /// Fits models and topics.
    Train,
    /// Tunes parameters.
    Dev,
    /// Used only for evaluation.
    Test,
}

impl Split {
    /// `train`, `dev` or `test`.
    pub fn as_str(self) -> &'static str {
        ["train", "dev", "test"][self as usize]
    }

    /// The split that `name` conventionally denotes, ignoring case.
    pub fn from_name(name: &str) -> Option<Self> {
        let is_any = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        match name {
            _ if is_any(&["train", "training"]) => Some(Self::Train),
            _ if is_any(&["dev", "development", "val", "valid", "validation"]) => Some(Self::Dev),
            _ => is_any(&["test", "testing"]).then_some(Self::Test),
        }
    }

    /// 72% train, 8% dev and 20% test, by a seeded hash of the text's letters and digits.
    ///
    /// Case, accents, spacing, punctuation and word order have no effect, so texts that are the same
    /// bag of words get the same split.
    pub fn from_text(text: &str) -> Self {
        let sum = sum_ascii_squares(text.as_bytes()).wrapping_add(sum_non_ascii_squares(text));
        match xxh3_64_with_seed(&sum.to_le_bytes(), SEED) % 100 {
            ..TRAIN_PERCENT => Self::Train,
            percentile if percentile < TRAIN_PERCENT + DEV_PERCENT => Self::Dev,
            _ => Self::Test,
        }
    }
}

/// The sum of the squared codes of ASCII letters and digits, in lower case. It vectorizes.
fn sum_ascii_squares(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0, |sum, &byte| {
        let lower = byte | 0x20;
        let is_alphanumeric = (lower.wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'0') < 10);
        let code = u16::from(if is_alphanumeric { lower } else { 0 });
        sum.wrapping_add(u32::from(code * code))
    })
}

/// The same sum over all other characters, stripped of their accents.
fn sum_non_ascii_squares(text: &str) -> u32 {
    if text.is_ascii() {
        return 0;
    }
    let mut sum = 0u32;
    for character in text.chars().filter(|character| !character.is_ascii()) {
        decompose_compatible(character, |part| {
            if part.is_alphanumeric() && !is_combining_mark(part) {
                sum = part.to_lowercase().fold(sum, |sum, c| sum.wrapping_add(u32::from(c).wrapping_pow(2)));
            }
        });
    }
    sum
}
