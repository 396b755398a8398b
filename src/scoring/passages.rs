//! Passages as the output locates them.

use std::ops::Range;

use serde::Serialize;

use crate::text::{PassageLength, split_passages};
use crate::topic::PassageSummary;

/// `start` and `end` count Unicode code points, as Python's and R's strings do.
#[derive(Serialize)]
pub struct LocatedPassage<'a> {
    #[serde(rename = "passage")]
    pub number: usize,
    pub start: usize,
    pub end: usize,
    pub text: &'a str,
}

impl LocatedPassage<'_> {
    pub const COLUMNS: [&'static str; 4] = ["passage", "start", "end", "text"];
}

/// A document's best passage under one topic, and the share of its passages that match.
#[derive(Serialize)]
pub struct BestPassage<'a> {
    #[serde(flatten)]
    pub passage: LocatedPassage<'a>,
    pub share: f32,
    #[serde(rename = "passages")]
    pub passage_count: usize,
}

impl<'a> BestPassage<'a> {
    pub fn new(text: &'a str, summary: &PassageSummary) -> Self {
        let passage =
            CodePointCounter::new(text).locate_passage(summary.best_number, summary.best_range.clone());
        Self { passage, share: summary.compute_share(), passage_count: summary.passage_count }
    }
}

pub fn iter_passages(text: &str, length: PassageLength) -> impl Iterator<Item = LocatedPassage<'_>> {
    let mut counter = CodePointCounter::new(text);
    (1..).zip(split_passages(text, length)).map(move |(number, range)| counter.locate_passage(number, range))
}

/// Converts ascending byte ranges in one pass over the text.
struct CodePointCounter<'a> {
    text: &'a str,
    byte_offset: usize,
    code_point_offset: usize,
}

impl<'a> CodePointCounter<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, byte_offset: 0, code_point_offset: 0 }
    }

    fn locate_passage(&mut self, number: usize, range: Range<usize>) -> LocatedPassage<'a> {
        let [start, end] = [range.start, range.end].map(|offset| {
            self.code_point_offset += self.text[self.byte_offset..offset].chars().count();
            self.byte_offset = offset;
            self.code_point_offset
        });
        LocatedPassage { number, start, end, text: &self.text[range] }
    }
}
