//! Splits a long text into passages at paragraph or sentence ends.
//!
//! Topic files store only the passage length, and marks follow the hashes of passages, so the rules here are
//! part of those formats. Unicode's sentence rules would break at every line end of hard-wrapped text.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::error::ParameterError;

/// A passage has at least half of the target length, and at most this multiple of it plus a half.
const MAX_LENGTH_RATIO: usize = 3;
/// In a script without spaces, this many letters count as a word.
const UNSPACED_LETTERS_PER_WORD: usize = 2;
/// A capitalized word of up to this many letters before a period is an abbreviation, such as `Mrs.`.
const MAX_ABBREVIATION_LETTERS: usize = 3;
const SPACED_TERMINATORS: [char; 7] = ['.', '!', '?', '…', '؟', '।', '։'];
const UNSPACED_TERMINATORS: [char; 3] = ['。', '！', '？'];
const CLOSING_MARKS: [char; 11] = ['"', '\'', '”', '“', '’', '»', '«', ')', ']', '」', '』'];

/// The target length of a passage, in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "usize", into = "usize")]
pub struct PassageLength(usize);

impl PassageLength {
    /// About one paragraph.
    pub const DEFAULT: Self = Self(150);
    const RANGE: std::ops::RangeInclusive<usize> = 10..=100_000;
}

impl TryFrom<usize> for PassageLength {
    type Error = ParameterError;

    fn try_from(word_count: usize) -> Result<Self, ParameterError> {
        if Self::RANGE.contains(&word_count) {
            return Ok(Self(word_count));
        }
        Err(ParameterError::new(
            "passage_words",
            word_count,
            format!("{} to {}", Self::RANGE.start(), Self::RANGE.end()),
        ))
    }
}

impl From<PassageLength> for usize {
    fn from(length: PassageLength) -> Self {
        length.0
    }
}

/// The byte ranges of the passages of `text`, in order. There is at least one, and only whitespace is omitted.
pub fn split_passages(text: &str, PassageLength(target): PassageLength) -> Vec<Range<usize>> {
    let min_count = target / 2;
    let window_size = MAX_LENGTH_RATIO * target + min_count;
    let mut words = iter_words(text);
    let mut window = Vec::new();
    let mut passages = Vec::new();
    loop {
        window.extend(words.by_ref().take(window_size + 1 - window.len()));
        let compute_cost = |count: usize| {
            let boundary_cost =
                window.get(count).map_or(0.0, |next| compute_boundary_cost(text, &window[count - 1], next));
            boundary_cost + count.abs_diff(target) as f32 / target as f32
        };
        // The remainder is either empty or long enough for a passage.
        let inner_counts = min_count..=window.len().saturating_sub(min_count);
        let counts = inner_counts.chain(Some(window.len()).filter(|count| (1..=window_size).contains(count)));
        let costs = counts.map(|count| (compute_cost(count), count));
        let Some((_, count)) = costs.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        passages.push(window[0].start..window[count - 1].end);
        window.drain(..count);
    }
    passages.extend(passages.is_empty().then_some(0..0));
    passages
}

/// Whether `text` has more than `word_count` words, as passages count them.
pub fn has_more_words(text: &str, word_count: usize) -> bool {
    text.len() > word_count && iter_words(text).nth(word_count).is_some()
}

/// The cost of a split between two words, where a deviation of the target length costs 1.
fn compute_boundary_cost(text: &str, word: &Range<usize>, next: &Range<usize>) -> f32 {
    const PARAGRAPH_COST: f32 = 0.0;
    const SENTENCE_COST: f32 = 0.4;
    const DOUBTFUL_COST: f32 = 1.5;
    const LINE_COST: f32 = 3.0;
    const WORD_COST: f32 = 4.0;
    let line_break_count = text[word.end..next.start].bytes().filter(|&byte| byte == b'\n').count();
    match (is_sentence_end(&text[word.clone()]), line_break_count) {
        // Either an abbreviation, or a sentence end in a text without capitals.
        (true, _) if text[next.clone()].starts_with(char::is_lowercase) => DOUBTFUL_COST,
        (true, 0) => SENTENCE_COST,
        (true, _) => PARAGRAPH_COST,
        // Also the end of a heading or of a page, so a sentence end is preferred.
        (false, 2..) => DOUBTFUL_COST,
        (false, 1) => LINE_COST,
        (false, 0) => WORD_COST,
    }
}

fn is_sentence_end(word: &str) -> bool {
    let word = word.trim_end_matches(CLOSING_MARKS);
    let Some(stem) = word.strip_suffix(SPACED_TERMINATORS) else {
        return word.ends_with(UNSPACED_TERMINATORS);
    };
    let is_short = stem.chars().count() <= MAX_ABBREVIATION_LETTERS;
    !(word.ends_with('.') && is_short && (stem.starts_with(char::is_uppercase) || stem.contains('.')))
}

/// The byte ranges of the words, with their punctuation.
fn iter_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(|character: char| !character.is_whitespace())?;
        let mut unspaced_count = 0;
        let mut is_terminated = false;
        let length = text[start..].find(|character: char| {
            // Thai and Lao; kana and ideographs.
            unspaced_count +=
                usize::from(matches!(character, '\u{0E01}'..='\u{0EFF}' | '\u{3041}'..='\u{9FFF}'));
            is_terminated |= UNSPACED_TERMINATORS.contains(&character);
            character.is_whitespace()
                || unspaced_count > UNSPACED_LETTERS_PER_WORD
                || (is_terminated && character.is_alphanumeric())
        });
        end = length.map_or(text.len(), |length| start + length);
        Some(start..end)
    })
}
