//! A topic's exact-match weights and filters, compiled against a lexicon.

use crate::text::{
    AverageDocumentLength, Lexicon, Matcher, TermCounts, Token, TokenizedText, saturate_count,
};
use crate::topic::decision::{Filters, Score};

pub struct AnalyzedText<'a> {
    pub lexicon: Lexicon<'a>,
    text: String,
    pub tokens: Vec<Token>,
    pub term_counts: TermCounts,
}

impl<'a> AnalyzedText<'a> {
    pub fn new(lexicon: Lexicon<'a>) -> Self {
        Self { lexicon, text: String::new(), tokens: Vec::new(), term_counts: TermCounts::default() }
    }

    pub fn analyze_text(&mut self, text: &str) {
        text.clone_into(&mut self.text);
        self.lexicon.tokenize_text(text, &mut self.tokens);
        self.term_counts.count_tokens(&self.lexicon, &self.tokens);
    }

    pub fn as_tokenized(&self) -> TokenizedText<'_> {
        TokenizedText { text: &self.text, tokens: &self.tokens, lexicon: &self.lexicon }
    }

    #[inline]
    pub fn count_matches(&self, matcher: &mut Matcher) -> u32 {
        matcher.count_matches(self.as_tokenized(), &self.term_counts)
    }
}

#[derive(Clone)]
pub struct WeightedMatcher {
    pub matcher: Matcher,
    pub weight: f32,
}

/// Every part of a topic's score except its word weights.
#[derive(Clone)]
pub struct CompiledTopic {
    pub offset: f32,
    pub average_length: AverageDocumentLength,
    pub matchers: Vec<WeightedMatcher>,
    pub filters: Filters<Matcher>,
}

impl CompiledTopic {
    pub fn fails_filter(&mut self, text: &AnalyzedText) -> bool {
        self.filters.required.iter_mut().any(|matcher| text.count_matches(matcher) == 0)
            || self.filters.excluded.iter_mut().any(|matcher| text.count_matches(matcher) > 0)
    }

    /// `word_score` is the contribution of the word weights.
    pub fn compute_score(&mut self, text: &AnalyzedText, word_score: f32) -> Score {
        let mut value = self.offset + word_score;
        for WeightedMatcher { matcher, weight } in &mut self.matchers {
            let count = saturate_count(text.count_matches(matcher));
            if count > 0 {
                value += *weight * self.average_length.compute_bm25_tf(count, text.term_counts.get_length());
            }
        }
        Score { value, is_filtered_out: self.fails_filter(text) }
    }
}
