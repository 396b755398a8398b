//! Scoring new text with any number of topics in one pass.

use super::explain::Explanation;
use super::file::{Topic, compile_topics};
use super::group::{GroupContext, TopicGroup};
use super::marks::compute_mark_key;
use super::passages::{PassageSummary, split_optional_passages};
use crate::text::PassageLength;
use crate::topic::decision::{Score, find_best_index};

/// Topics compiled for scoring. Share it between threads, and give each its own [`ScorerContext`].
pub struct Scorer<'a> {
    topics: &'a [Topic],
    groups: Vec<TopicGroup<'a>>,
    /// For each group, the ascending indices of its topics.
    members: Vec<Vec<usize>>,
    /// For each exclusive group, the ascending indices of its topics.
    competitions: Vec<Vec<usize>>,
    /// The distinct values among the topics.
    passage_lengths: Vec<Option<PassageLength>>,
}

impl<'a> Scorer<'a> {
    /// Compiles `topics`.
    pub fn new(topics: &'a [Topic]) -> Self {
        let mut members: Vec<Vec<usize>> = Vec::new();
        for (index, topic) in topics.iter().enumerate() {
            match members.iter_mut().find(|indices| topics[indices[0]].analyzer == topic.analyzer) {
                Some(indices) => indices.push(index),
                None => members.push(vec![index]),
            }
        }
        let compile_group = |indices: &Vec<usize>| {
            let group_topics: Vec<_> = indices.iter().map(|&index| &topics[index]).collect();
            compile_topics(&group_topics[0].analyzer, &group_topics)
        };
        let mut passage_lengths = Vec::from_iter(topics.iter().map(|topic| topic.passage_length));
        passage_lengths.sort_unstable();
        passage_lengths.dedup();
        let mut exclusive =
            Vec::from_iter((0..topics.len()).filter(|&index| topics[index].exclusive_group.is_some()));
        exclusive.sort_by_key(|&index| topics[index].exclusive_group);
        let competitions =
            exclusive.chunk_by(|&a, &b| topics[a].exclusive_group == topics[b].exclusive_group);
        let competitions = competitions.map(Vec::from).collect();
        Self {
            topics,
            passage_lengths,
            groups: members.iter().map(compile_group).collect(),
            members,
            competitions,
        }
    }

    /// The state that one thread needs to score texts.
    pub fn start(&'a self) -> ScorerContext<'a> {
        let groups = self.groups.iter().map(GroupContext::new).collect();
        let scores = vec![Score::default(); self.topics.len()];
        let is_outranked = vec![false; self.topics.len()];
        ScorerContext {
            scorer: self,
            groups,
            scores,
            ranking_keys: vec![0.0; self.topics.len()],
            is_outranked,
            summaries: Vec::new(),
            split_text: String::new(),
            max_span_count: usize::MAX,
            marks: vec![None; self.topics.len()],
        }
    }
}

/// One thread's state for a [`Scorer`]. Its other methods describe the text last passed to `score`.
pub struct ScorerContext<'a> {
    scorer: &'a Scorer<'a>,
    groups: Vec<GroupContext<'a>>,
    scores: Vec<Score>,
    ranking_keys: Vec<f32>,
    is_outranked: Vec<bool>,
    /// One for each topic if the last text was split into passages, and otherwise empty.
    summaries: Vec<PassageSummary>,
    /// The text that `summaries` refer to.
    split_text: String,
    /// For each topic, its mark on the document.
    marks: Vec<Option<bool>>,
    max_span_count: usize,
}

impl ScorerContext<'_> {
    /// Each topic's score for `text`, minus 1000 where it is filtered out, in the topics' order. A topic with
    /// a passage length gives the score of the best passage.
    pub fn score(&mut self, text: &str) -> &[f32] {
        self.score_text(None, text)
    }

    /// [`score`](Self::score) for a document. If a topic marked this `text` or a passage of it under this `id`,
    /// the mark decides that match.
    pub fn score_document(&mut self, id: &str, text: &str) -> &[f32] {
        self.score_text(Some(id), text)
    }

    /// The same context, whose explanations list only the first `max_span_count` occurrences of each term.
    pub fn with_max_span_count(self, max_span_count: usize) -> Self {
        Self { max_span_count: max_span_count.max(1), ..self }
    }

    fn score_text(&mut self, id: Option<&str>, text: &str) -> &[f32] {
        let Scorer { topics, passage_lengths, .. } = self.scorer;
        if passage_lengths.iter().all(Option::is_none) {
            return self.score_passage(id, text);
        }
        let mut summaries = vec![PassageSummary::default(); topics.len()];
        for &length in passage_lengths {
            for range in split_optional_passages(text, length) {
                self.score_passage(id, &text[range.clone()]);
                for index in (0..topics.len()).filter(|&index| topics[index].passage_length == length) {
                    summaries[index].add_passage(&range, self.scores[index], self.is_match(index));
                }
            }
        }
        for (index, summary) in summaries.iter().enumerate() {
            self.scores[index] = summary.best_score;
            self.ranking_keys[index] = summary.best_score.to_ranking_key();
        }
        self.summaries = summaries;
        text.clone_into(&mut self.split_text);
        &self.ranking_keys
    }

    /// Like [`score`](Self::score), but never splits `text`. `id` is that of its document.
    pub fn score_passage(&mut self, id: Option<&str>, text: &str) -> &[f32] {
        self.summaries.clear();
        let id =
            id.filter(|_| self.scorer.topics.iter().any(|topic| !topic.definition.text_hashes.is_empty()));
        let mark_key = id.map(|id| compute_mark_key(id, text));
        for (mark, topic) in self.marks.iter_mut().zip(self.scorer.topics) {
            *mark = mark_key.as_ref().and_then(|key| topic.definition.marks.get(key).copied());
        }
        for (group, indices) in self.groups.iter_mut().zip(&self.scorer.members) {
            for (&index, score) in indices.iter().zip(group.score_text(text)) {
                self.scores[index] = score;
                self.ranking_keys[index] = score.to_ranking_key();
            }
        }
        for indices in &self.scorer.competitions {
            indices.iter().for_each(|&index| self.is_outranked[index] = true);
            // A relevant mark wins the document, and an irrelevant one leaves it to the other topics.
            let has_relevant_mark = indices.iter().any(|&index| self.marks[index] == Some(true));
            let get_key = |&index: &usize| {
                let is_eligible = self.marks[index].unwrap_or(!has_relevant_mark);
                if is_eligible { self.ranking_keys[index] } else { f32::NEG_INFINITY }
            };
            if let Some(best) = find_best_index(indices.iter().map(get_key)) {
                self.is_outranked[indices[best]] = false;
            }
        }
        &self.ranking_keys
    }

    /// One topic's score.
    pub fn get_score(&self, topic_index: usize) -> Score {
        self.scores[topic_index]
    }

    /// Whether the text matches one topic.
    pub fn is_match(&self, topic_index: usize) -> bool {
        if let Some(summary) = self.summaries.get(topic_index) {
            return summary.match_count > 0;
        }
        let decision = self.scorer.topics[topic_index].get_decision();
        !self.is_outranked[topic_index]
            && self.marks[topic_index].unwrap_or(decision.is_match(self.scores[topic_index]))
    }

    /// The probability that the text is relevant to one topic. A mark makes it 0 or 1.
    pub fn get_probability(&self, topic_index: usize) -> f32 {
        let decision = self.scorer.topics[topic_index].get_decision();
        self.marks[topic_index]
            .map_or_else(|| decision.compute_probability(self.scores[topic_index]), f32::from)
    }

    /// The best passage and the share of matching passages, if the text was split for this topic.
    pub fn get_passage_summary(&self, topic_index: usize) -> Option<&PassageSummary> {
        self.summaries.get(topic_index).filter(|_| self.scorer.topics[topic_index].passage_length.is_some())
    }

    /// The indices of the matching topics.
    pub fn iter_matches(&self) -> impl Iterator<Item = usize> {
        (0..self.scores.len()).filter(|&topic_index| self.is_match(topic_index))
    }

    /// The term contributions to one topic's score for the text that was scored last.
    pub fn explain_score(&mut self, topic_index: usize) -> Explanation {
        let (group, column) = (self.groups.iter_mut().zip(&self.scorer.members))
            .find_map(|(group, indices)| Some((group, indices.binary_search(&topic_index).ok()?)))
            .expect("every topic is in a group");
        let Some(PassageSummary { best_range, .. }) = self.summaries.get(topic_index) else {
            return group.explain_score(column, self.max_span_count);
        };
        group.score_text(&self.split_text[best_range.clone()]).for_each(drop);
        let mut explanation = group.explain_score(column, self.max_span_count);
        for span in explanation.contributions.iter_mut().flat_map(|term| &mut term.spans) {
            *span = best_range.start + span.start..best_range.start + span.end;
        }
        explanation
    }
}
