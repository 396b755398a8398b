//! Makes independent topics compete, so that each document matches one of them or none.

use std::sync::Arc;

use ndarray::Array2;
use rayon::prelude::*;

use super::params::COMPETITION;
use super::scores::{ScoreBlock, iter_block_ranges, iter_rows};
use super::self_training::{TrainingSet, fit_adjustments};
use crate::Result;
use crate::ids::{DocumentIndex, DocumentRange};
use crate::model::Model;
use crate::topic::{Competitor, Mark, Ranker, Score, find_best_index};

/// Added to the ranking key of a document that is marked as relevant, so that its topic wins it.
const MARK_BONUS: f32 = 1000.0;

/// Rankers for the same topics, of which only a document's best can match it. `marks` has a list for each topic.
pub fn fit_competing_rankers(
    model: &Model,
    independent: &[Ranker],
    marks: &[Vec<Mark>],
) -> Result<Vec<Ranker>> {
    let independent = Vec::from_iter(independent.iter().map(|ranker| ranker.with_threshold(None)));
    let range = model.get_documents().get_fit_range().take_prefix(COMPETITION.max_sample_size);
    let block = ScoreBlock::new(&independent, range)?;
    let marked_documents = list_relevant_documents(marks);
    let min_scores = compute_min_scores(&block, marks, &marked_documents);
    let scores = build_marked_matrix(&block, marks);
    let set = TrainingSet { model, range, scores, min_scores: &min_scores, marked_documents };
    let pairs = independent.par_iter().zip(fit_adjustments(&set)?);
    let adjusted: Vec<_> =
        pairs.map(|(ranker, adjustment)| ranker.apply_adjustment(&adjustment)).collect::<Result<_>>()?;

    let winners = Arc::new(find_winners(model, &adjusted, marks)?);
    let mut won_documents = vec![Vec::new(); adjusted.len()];
    range.iter().for_each(|document| won_documents[usize::from(winners[document])].push(document));
    let build_ranker = |(topic_index, ranker): (usize, &Ranker)| {
        let is_accepted = |document: &&DocumentIndex| {
            set.scores[[range.get_offset(**document), topic_index]] >= min_scores[topic_index]
        };
        let match_count = won_documents[topic_index].iter().filter(is_accepted).count();
        let scored = ranker.score_documents(range)?;
        let keys = won_documents[topic_index].iter().map(|&document| scored.get_ranking_key(document));
        let threshold = find_threshold(keys.collect(), match_count, min_scores[topic_index]);
        Ok(ranker.enter_competition(Competitor { winners: winners.clone(), topic_index }, threshold))
    };
    adjusted.par_iter().enumerate().map(build_ranker).collect()
}

/// The documents that are marked as relevant to any topic, in ascending order.
pub fn list_relevant_documents(marks: &[Vec<Mark>]) -> Vec<DocumentIndex> {
    let mut documents =
        Vec::from_iter(marks.iter().flatten().filter(|mark| mark.is_relevant).map(|mark| mark.document));
    documents.sort_unstable();
    documents.dedup();
    documents
}

/// The independent score that a topic must give to a document that it wins.
///
/// A topic's own threshold must also reject the documents of the other topics, which the competition now does.
/// So where the topics cover much of the corpus, the threshold is lowered by that coverage. Where they cover
/// little, most documents belong to none, and it stays.
fn compute_min_scores(
    block: &ScoreBlock,
    marks: &[Vec<Mark>],
    relevant_documents: &[DocumentIndex],
) -> Vec<f32> {
    let matched_count = block.count_matched_documents();
    let coverage = matched_count as f32 / block.range.len().max(1) as f32;
    let breadth = (coverage - COMPETITION.partial_coverage)
        / (COMPETITION.broad_coverage - COMPETITION.partial_coverage);
    let is_unclaimed = |mark: &&Mark| relevant_documents.binary_search(&mark.document).is_err();
    Vec::from_iter(block.topics.iter().zip(marks).map(|(scored, marks)| {
        let rejected_count = marks.iter().filter(is_unclaimed).count() as f32;
        let reduction = (coverage * breadth.clamp(0.0, 1.0)).min(COMPETITION.max_reduction)
            / (1.0 + rejected_count / COMPETITION.half_reduction_mark_count);
        scored.get_threshold() - reduction * scored.get_threshold().max(0.0)
    }))
}

/// The ranking keys, changed so that a marked document is won or lost as its mark says.
fn build_marked_matrix(block: &ScoreBlock, marks: &[Vec<Mark>]) -> Array2<f32> {
    let mut keys = block.to_matrix();
    for (topic_index, marks) in marks.iter().enumerate() {
        for mark in marks.iter().filter(|mark| block.range.contains(mark.document)) {
            let key = &mut keys[[block.range.get_offset(mark.document), topic_index]];
            let value = Score::from_ranking_key(*key).value;
            *key = if mark.is_relevant {
                value + MARK_BONUS
            } else {
                Score { value, is_filtered_out: true }.to_ranking_key()
            };
        }
    }
    keys
}

/// The index of each document's best topic.
fn find_winners(model: &Model, rankers: &[Ranker], marks: &[Vec<Mark>]) -> Result<Vec<u16>> {
    let mut winners = Vec::with_capacity(model.get_documents().len());
    let append_block = |range: DocumentRange| {
        let keys = build_marked_matrix(&ScoreBlock::new(rankers, range)?, marks);
        winners.extend(iter_rows(&keys).map(|row| find_best_index(row.iter().copied()).unwrap_or(0) as u16));
        Ok(())
    };
    iter_block_ranges(model).try_for_each(append_block).map(|()| winners)
}

/// A threshold that the highest `match_count` of `keys` reach: the nearest such value to `min_score`.
fn find_threshold(mut keys: Vec<f32>, match_count: usize, min_score: f32) -> f32 {
    keys.sort_unstable_by(|a, b| b.total_cmp(a));
    let lowest_match = match_count.checked_sub(1).map_or(f32::INFINITY, |index| keys[index]);
    let highest_other = keys.get(match_count).copied().unwrap_or(f32::NEG_INFINITY);
    let margin = COMPETITION.threshold_margin.min((lowest_match - highest_other) / 2.0);
    // A score below the corpus's mean is no evidence of a topic.
    min_score.max(highest_other + margin).min(lowest_match - margin).max(min_score.min(0.0))
}
