//! The decomposition of a score into term contributions.

use std::ops::Range;

use foldhash::HashMap;

use super::compiled::{AnalyzedText, CompiledTopic, WeightedMatcher};
use crate::text::{compute_tf_weight, saturate_count};
use crate::topic::decision::Score;

/// The score of a text as the sum of `base` and the contributions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Explanation {
    /// The value for a text without any weighted term, and this text's filter result.
    pub base: Score,
    /// By descending value.
    pub contributions: Vec<TermContribution>,
}

/// What one word, phrase or prefix adds to a score.
#[derive(Clone, Debug, PartialEq)]
pub struct TermContribution {
    /// The total over its occurrences.
    pub value: f32,
    /// Their byte ranges in the text. Never empty.
    pub spans: Vec<Range<usize>>,
}

impl Explanation {
    /// The explained score.
    pub fn compute_score(&self) -> Score {
        let sum: f32 = self.contributions.iter().map(|term| term.value).sum();
        Score { value: self.base.value + sum, ..self.base }
    }
}

/// `get_weight` maps a term id of the lexicon of `analyzed` to the word weight.
pub fn explain_score(
    analyzed: &AnalyzedText,
    topic: &mut CompiledTopic,
    max_span_count: usize,
    get_weight: impl Fn(u32) -> f32,
) -> Explanation {
    let AnalyzedText { tokens, term_counts, .. } = analyzed;
    let length = term_counts.get_length();
    let mut by_term = HashMap::default();
    for token in tokens {
        let contribution = by_term.entry(token.term_id).or_insert_with(|| {
            let tf_weight = compute_tf_weight(saturate_count(term_counts.get_count(token.term_id)), length);
            TermContribution { value: get_weight(token.term_id) * tf_weight, spans: Vec::new() }
        });
        if contribution.spans.len() < max_span_count {
            contribution.spans.push(token.get_span());
        }
    }
    let mut contributions = Vec::new();
    for WeightedMatcher { matcher, weight } in &mut topic.matchers {
        let count = saturate_count(analyzed.count_matches(matcher));
        if count == 0 {
            continue;
        }
        let value = *weight * topic.average_length.compute_bm25_tf(count, length);
        let mut spans = matcher.find_matches(analyzed.as_tokenized());
        let first_token = tokens[tokens.partition_point(|token| token.get_span().start < spans[0].start)];
        let has_every_occurrence = spans.len() == term_counts.get_count(first_token.term_id) as usize;
        spans.truncate(max_span_count);
        spans.shrink_to_fit();
        match by_term.get_mut(&first_token.term_id) {
            Some(term) if has_every_occurrence && term.spans == spans => term.value += value,
            _ => contributions.push(TermContribution { value, spans }),
        }
    }
    contributions.extend(by_term.into_values().filter(|term| term.value != 0.0));
    contributions.sort_by(|a, b| b.value.total_cmp(&a.value).then(a.spans[0].start.cmp(&b.spans[0].start)));
    let base = Score { value: topic.offset, is_filtered_out: topic.fails_filter(analyzed) };
    Explanation { base, contributions }
}
