//! The part of a text that contributes most to its score.

use std::ops::Range;

/// Fractions of the largest contribution in a text.
const STRONG_TERM_FRACTION: f32 = 0.25;
const TOP_TERM_FRACTION: f32 = 0.6;

/// A byte range of a text, with its term's contribution to the score. Lists are in text order.
#[derive(Clone)]
pub struct Highlight {
    pub span: Range<usize>,
    pub contribution: f32,
}

/// Where a reader should start: at 0 if one of the top terms is in the first window, since the start of a text
/// gives its context, and otherwise at the evidence.
pub fn find_reading_start(highlights: &[Highlight], window_bytes: usize) -> usize {
    let min_contribution = TOP_TERM_FRACTION * find_max_contribution(highlights);
    let mut first_window = highlights.iter().take_while(|highlight| highlight.span.end <= window_bytes);
    if first_window.any(|highlight| highlight.contribution >= min_contribution) {
        return 0;
    }
    find_evidence(highlights, window_bytes).unwrap_or(0)
}

fn find_max_contribution(highlights: &[Highlight]) -> f32 {
    highlights.iter().fold(0.0, |max, highlight| highlight.contribution.max(max))
}

/// The start of the first window of `window_bytes` with the largest sum of positive contributions.
pub fn find_evidence(highlights: &[Highlight], window_bytes: usize) -> Option<usize> {
    let min_contribution = STRONG_TERM_FRACTION * find_max_contribution(highlights);
    // Many weak terms would outweigh the few that a reader looks for.
    let is_strong = |highlight: &&Highlight| highlight.contribution > min_contribution;
    let strong = Vec::from_iter(highlights.iter().filter(is_strong));
    let sum_window = |index: usize| -> f32 {
        let end = strong[index].span.start + window_bytes;
        let others = strong[index + 1..].iter().take_while(|highlight| highlight.span.end <= end);
        others.chain(&strong[index..=index]).map(|highlight| highlight.contribution).sum()
    };
    let sums = (0..strong.len()).rev().map(|index| (index, sum_window(index)));
    sums.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| strong[index].span.start)
}
