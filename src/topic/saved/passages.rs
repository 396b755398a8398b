//! The result of a text that is scored by its passages.

use std::ops::Range;

use crate::text::{PassageLength, split_passages};
use crate::topic::decision::Score;

/// The passages of one text under one topic. The text matches if any passage does.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PassageSummary {
    /// The number, from 1, of the matching passage with the highest score, or else of the highest of all.
    pub best_number: usize,
    /// That passage's bytes in the text.
    pub best_range: Range<usize>,
    /// That passage's score, which is the text's.
    pub best_score: Score,
    /// The number of matching passages.
    pub match_count: usize,
    /// The number of passages.
    pub passage_count: usize,
}

impl PassageSummary {
    pub(super) fn add_passage(&mut self, range: &Range<usize>, score: Score, is_match: bool) {
        self.passage_count += 1;
        let best_rank = (self.match_count > 0, self.best_score.to_ranking_key());
        if self.passage_count == 1 || (is_match, score.to_ranking_key()) > best_rank {
            self.best_number = self.passage_count;
            self.best_range = range.clone();
            self.best_score = score;
        }
        self.match_count += usize::from(is_match);
    }

    /// The fraction of the passages that match.
    pub fn compute_share(&self) -> f32 {
        self.match_count as f32 / self.passage_count as f32
    }
}

/// The passages of `text`, or all of it without a `length`.
pub fn split_optional_passages(text: &str, length: Option<PassageLength>) -> Vec<Range<usize>> {
    length.map_or_else(|| std::iter::once(0..text.len()).collect(), |length| split_passages(text, length))
}
