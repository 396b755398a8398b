//! Topics that have the same analyzer, and so share one tokenization of each text.

use super::compiled::{AnalyzedText, CompiledTopic};
use super::explain::{Explanation, explain_score};
use super::weights::WordWeights;
use crate::linalg::sparse::combine_rows;
use crate::text::{Analyzer, Lexicon, compute_tf_weight, saturate_count};
use crate::topic::decision::Score;

/// A thread resets its lexicon after this many new words, which bounds memory on unbounded input.
const MAX_CACHED_WORDS: usize = 500_000;
const SIMD_LANE_COUNT: usize = 8;

pub struct TopicGroup<'a> {
    /// The weighted terms have the lowest ids.
    pub lexicon: Lexicon<'a>,
    pub topics: Vec<CompiledTopic>,
    /// A row for each weighted term, a column for each topic.
    weights: Vec<f32>,
    column_count: usize,
}

impl<'a> TopicGroup<'a> {
    /// The caller adds an entry to `topics` for each of `columns`.
    pub fn new(analyzer: &'a Analyzer, columns: &[&WordWeights]) -> Self {
        let column_count =
            if columns.len() == 1 { 1 } else { columns.len().next_multiple_of(SIMD_LANE_COUNT) };
        let mut lexicon = Lexicon::new(analyzer);
        let mut tokens = Vec::new();
        let mut weights = Vec::new();
        for (column, words) in columns.iter().enumerate() {
            lexicon.tokenize_spans(&words.text, &words.spans, &mut tokens);
            weights.resize(lexicon.get_term_count() * column_count, 0.0);
            for (token, weight) in tokens.iter().zip(&words.weights) {
                weights[token.term_id as usize * column_count + column] += weight;
            }
        }
        Self { lexicon, topics: Vec::new(), weights, column_count }
    }
}

/// One thread's mutable state for a group.
pub struct GroupContext<'a> {
    group: &'a TopicGroup<'a>,
    text: AnalyzedText<'a>,
    topics: Vec<CompiledTopic>,
    term_ids: Vec<u32>,
    tf_weights: Vec<f32>,
    word_scores: Vec<f32>,
}

impl<'a> GroupContext<'a> {
    pub fn new(group: &'a TopicGroup<'a>) -> Self {
        let text = AnalyzedText::new(group.lexicon.clone());
        let topics = group.topics.clone();
        let word_scores = vec![0.0; group.column_count];
        Self { group, text, topics, term_ids: Vec::new(), tf_weights: Vec::new(), word_scores }
    }

    /// One score for each topic of the group.
    pub fn score_text(&mut self, text: &str) -> impl Iterator<Item = Score> {
        if self.text.lexicon.words.len() > self.group.lexicon.words.len() + MAX_CACHED_WORDS {
            *self = Self::new(self.group);
        }
        let Self { group, text: analyzed, topics, term_ids, tf_weights, word_scores } = self;
        analyzed.analyze_text(text);
        let row_count = (group.weights.len() / group.column_count) as u32;
        let length = analyzed.term_counts.get_length();
        term_ids.resize(analyzed.term_counts.iter().len(), 0);
        tf_weights.resize(term_ids.len(), 0.0);
        // Branchless compaction: the next term overwrites one that has no weight.
        let mut end = 0;
        for (term_id, count) in analyzed.term_counts.iter() {
            term_ids[end] = term_id;
            tf_weights[end] = compute_tf_weight(saturate_count(count), length);
            end += usize::from(term_id < row_count);
        }
        combine_rows(word_scores, &term_ids[..end], &tf_weights[..end], &group.weights);
        topics.iter_mut().zip(word_scores).map(|(topic, score)| topic.compute_score(analyzed, *score))
    }

    /// Explains the text that was scored last.
    pub fn explain_score(&mut self, column: usize, max_span_count: usize) -> Explanation {
        let TopicGroup { weights, column_count, .. } = self.group;
        let get_weight =
            |term_id| weights.get(term_id as usize * column_count + column).copied().unwrap_or(0.0);
        explain_score(&self.text, &mut self.topics[column], max_span_count, get_weight)
    }
}
