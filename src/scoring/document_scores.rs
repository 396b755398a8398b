//! The scores of one document under every topic.

use serde::Serialize;

use super::options::ScoreOptions;
use super::passages::{BestPassage, LocatedPassage};
use crate::topic::{ScorerContext, TermContribution};

/// Its buffers are reused between documents.
#[derive(Default)]
pub struct DocumentScores<'a> {
    /// Set if the row is one passage of the document.
    pub passage: Option<LocatedPassage<'a>>,
    /// One for each topic, which is `None` unless the topic split the document.
    pub best_passages: Vec<Option<BestPassage<'a>>>,
    pub ranking_keys: Vec<f32>,
    pub matching_topics: Vec<usize>,
    /// One for each topic, if requested.
    pub probabilities: Vec<f32>,
    /// One list for each topic, if explanations are requested.
    pub explanations: Vec<Vec<ExplainedWord>>,
}

/// A word or phrase, as it first occurs in the document.
#[derive(Serialize)]
pub struct ExplainedWord {
    pub text: String,
    #[serde(rename = "share")]
    pub contribution: f32,
}

impl<'a> DocumentScores<'a> {
    /// Scores `text`, and returns whether to write its row: not if all its ranking keys are below `min_key`.
    pub fn score_text(
        &mut self,
        context: &mut ScorerContext,
        id: &str,
        text: &'a str,
        options: &ScoreOptions,
        min_key: f32,
    ) -> bool {
        let keys = if self.passage.is_some() {
            context.score_passage(Some(id), text)
        } else {
            context.score_document(id, text)
        };
        keys.clone_into(&mut self.ranking_keys);
        self.matching_topics.clear();
        self.matching_topics.extend(context.iter_matches());
        if (options.only_matches && self.matching_topics.is_empty()) || self.find_max_key() < min_key {
            return false;
        }
        if options.include_probability {
            self.probabilities.clear();
            self.probabilities
                .extend((0..self.ranking_keys.len()).map(|index| context.get_probability(index)));
        }
        let summaries = (0..self.ranking_keys.len()).map(|index| context.get_passage_summary(index));
        self.best_passages.clear();
        self.best_passages.extend(summaries.map(|summary| Some(BestPassage::new(text, summary?))));
        if let Some(count) = options.explained_word_count {
            self.explanations = (0..self.ranking_keys.len())
                .map(|index| select_top_words(context.explain_score(index).contributions, text, count))
                .collect();
        }
        true
    }

    /// The matching topic with the highest score; the first one in a tie.
    pub fn find_best_topic(&self) -> Option<usize> {
        let keys = &self.ranking_keys;
        self.matching_topics.iter().copied().min_by(|&a, &b| keys[b].total_cmp(&keys[a]))
    }

    pub fn find_max_key(&self) -> f32 {
        self.ranking_keys.iter().copied().fold(f32::NEG_INFINITY, f32::max)
    }
}

fn select_top_words(mut terms: Vec<TermContribution>, text: &str, count: usize) -> Vec<ExplainedWord> {
    terms.sort_by(|a, b| b.value.abs().total_cmp(&a.value.abs()));
    let words = terms.iter().take(count).map(|term| ExplainedWord {
        text: text[term.spans[0].clone()].split_whitespace().collect::<Vec<_>>().join(" "),
        contribution: term.value,
    });
    words.collect()
}
