//! What topics share, and what none of them matches.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::grouping::Size;
use super::matches::TopicMatches;
use crate::model::{DocumentSet, Model};

const WORD_BITS: usize = u64::BITS as usize;

/// Two topics that match some of the same units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TopicPair {
    /// The indices of the topics, in ascending order.
    pub topics: [usize; 2],
    /// The number of units that match both.
    pub shared_count: usize,
}

/// How a set of topics covers the selected documents.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// The documents, and the units, that match no topic.
    pub unmatched: Size,
    /// By descending `shared_count`.
    pub pairs: Vec<TopicPair>,
}

/// Intersects the topics' matches as bit sets.
pub fn compute_coverage(model: &Model, topics: &[TopicMatches], selection: &DocumentSet) -> Coverage {
    let all_units = model.get_documents().get_all();
    let build_bit_set = |topic: &TopicMatches| {
        let mut words = vec![0u64; all_units.len().div_ceil(WORD_BITS)];
        for unit in topic.units.iter().filter(|&&unit| selection.contains(unit)) {
            words[unit.to_usize() / WORD_BITS] |= 1 << (unit.to_usize() % WORD_BITS);
        }
        words
    };
    let bit_sets: Vec<_> = topics.par_iter().map(build_bit_set).collect();
    let build_pair = |topics: [usize; 2]| {
        let words = bit_sets[topics[0]].iter().zip(&bit_sets[topics[1]]);
        TopicPair { topics, shared_count: words.map(|(a, b)| (a & b).count_ones() as usize).sum() }
    };
    let indices = (0..topics.len())
        .into_par_iter()
        .flat_map_iter(|second| (0..second).map(move |first| [first, second]));
    let mut pairs: Vec<_> = indices.map(build_pair).filter(|pair| pair.shared_count > 0).collect();
    pairs.sort_by_key(|pair| Reverse(pair.shared_count));

    let mut unmatched_rows = selection.get_row_flags().to_vec();
    topics
        .iter()
        .flat_map(|topic| topic.rows.iter())
        .for_each(|entry| unmatched_rows[entry.row as usize] = false);
    let union = (0..all_units.len().div_ceil(WORD_BITS))
        .map(|index| bit_sets.iter().fold(0, |word, set| word | set[index]));
    let matched_count: usize = union.map(|word| word.count_ones() as usize).sum();
    let unmatched = Size {
        document_count: unmatched_rows.into_iter().filter(|&flag| flag).count(),
        unit_count: all_units.iter().filter(|&unit| selection.contains(unit)).count() - matched_count,
    };
    Coverage { unmatched, pairs }
}
