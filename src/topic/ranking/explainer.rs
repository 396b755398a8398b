//! Explanations of a ranker's scores.

use super::function::Weighted;
use super::ranker::Ranker;
use super::to_topic::list_pattern_weights;
use super::word_model::WordModel;
use crate::Result;
use crate::model::Vocabulary;
use crate::text::{Lexicon, Pattern};
use crate::topic::saved::compiled::{AnalyzedText, CompiledTopic, WeightedMatcher};
use crate::topic::saved::explain::{Explanation, explain_score};

/// Explains the scores of a model's documents. Reuse one for many texts.
pub struct Explainer<'a> {
    vocabulary: Vocabulary<'a>,
    text: AnalyzedText<'a>,
    topic: CompiledTopic,
    words: &'a WordModel,
    scale: f32,
    /// By the lexicon's term ids, extended as the lexicon grows.
    cached_weights: Vec<f32>,
}

impl<'a> Explainer<'a> {
    /// Fails for the baselines and the paper's algorithm, whose scores are not sums over terms.
    pub fn new(ranker: &'a Ranker) -> Result<Self> {
        let patterns = list_pattern_weights(ranker)?;
        let offset = ranker.get_offset();
        let model = ranker.get_model();
        let mut text = AnalyzedText::new(Lexicon::new(model.get_analyzer()));
        let compile_pattern = |Weighted { item, weight }: Weighted<Pattern>| WeightedMatcher {
            matcher: item.compile_matcher(&mut text.lexicon),
            weight,
        };
        let matchers = patterns.into_iter().map(compile_pattern).collect();
        let filters = ranker.filters.map_patterns(|stats| stats.pattern.compile_matcher(&mut text.lexicon));
        let topic = CompiledTopic { offset, average_length: model.get_average_length(), matchers, filters };
        Ok(Self {
            vocabulary: model.get_vocabulary(),
            text,
            topic,
            words: ranker.get_word_model()?,
            scale: ranker.scale,
            cached_weights: Vec::new(),
        })
    }

    /// Each term's exact contribution to the score of `text`.
    pub fn explain_text(&mut self, text: &str) -> Explanation {
        self.text.analyze_text(text);
        let terms = &self.text.lexicon.terms.strings;
        for term_id in self.cached_weights.len() as u32..terms.len() as u32 {
            let term = self.vocabulary.find_weighted_term(terms.get(term_id));
            self.cached_weights
                .push(self.scale * term.and_then(|term| self.words.find_weight(term)).unwrap_or(0.0));
        }
        explain_score(&self.text, &mut self.topic, usize::MAX, |term_id| {
            self.cached_weights[term_id as usize]
        })
    }
}
