//! The pairs of topics that claim the same documents.

use std::collections::BTreeMap;

use serde::Serialize;

use super::coding::Coding;
use super::distinctive::TermFrequencies;
use super::params::CONFUSION;
use super::scores::{ScoreBlock, iter_block_ranges};
use crate::Result;
use crate::ids::DocumentIndex;
use crate::topic::is_same_keyword;

/// Two topics that contest documents: both match them or, in an exclusive codebook, one wins them narrowly.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ConfusedPair {
    /// The topics' names.
    #[serde(rename = "topics")]
    pub names: [String; 2],
    /// The number of contested documents.
    #[serde(rename = "contested")]
    pub contested_count: usize,
    /// The number of documents that match either topic.
    #[serde(rename = "matches")]
    pub match_count: usize,
    /// For each topic, words that are not its keywords and that distinguish its documents from the other's.
    #[serde(rename = "words")]
    pub separating_words: [Vec<String>; 2],
    /// The topics' indices in the coding.
    #[serde(skip)]
    pub topic_indices: [usize; 2],
    /// A uniform sample of the contested documents.
    #[serde(skip)]
    pub examples: Vec<DocumentIndex>,
}

#[derive(Default)]
struct Contest {
    document_count: usize,
    examples: Vec<DocumentIndex>,
}

/// Up to `max_count` pairs, by descending fraction of contested documents.
pub fn find_confused_pairs(coding: &Coding, max_count: usize) -> Result<Vec<ConfusedPair>> {
    let rankers = coding.build_rankers()?;
    let mut contests: BTreeMap<[usize; 2], Contest> = BTreeMap::new();
    let mut match_counts = vec![0; rankers.len()];
    let mut members = vec![Vec::new(); rankers.len()];
    for range in iter_block_ranges(coding.get_model()) {
        let block = ScoreBlock::new(&rankers, range)?;
        for (topic_index, scored) in block.topics.iter().enumerate() {
            for document in scored.iter_matches() {
                match_counts[topic_index] += 1;
                if members[topic_index].len() < CONFUSION.max_topic_documents {
                    members[topic_index].push(document);
                }
                for rival in list_rivals(&block, document, topic_index, coding.is_exclusive()) {
                    let contest =
                        contests.entry([topic_index.min(rival), topic_index.max(rival)]).or_default();
                    contest.document_count += 1;
                    contest
                        .examples
                        .extend((contest.document_count <= CONFUSION.example_count).then_some(document));
                }
            }
        }
    }
    let count_matches = |[first, second]: [usize; 2], contest: &Contest| -> usize {
        match_counts[first] + match_counts[second]
            - if coding.is_exclusive() { 0 } else { contest.document_count }
    };
    let compute_fraction = |(pair, contest): &([usize; 2], Contest)| {
        contest.document_count as f32 / (count_matches(*pair, contest) as f32 + CONFUSION.match_pseudocount)
    };
    let mut contests = Vec::from_iter(contests);
    contests.sort_by(|a, b| compute_fraction(b).total_cmp(&compute_fraction(a)));
    let build_pair = |(pair, contest): ([usize; 2], Contest)| {
        Ok(ConfusedPair {
            names: pair.map(|topic_index| coding.get_distillations()[topic_index].definition.name.clone()),
            contested_count: contest.document_count,
            match_count: count_matches(pair, &contest),
            separating_words: select_separating_words(coding, pair, &members)?,
            topic_indices: pair,
            examples: contest.examples,
        })
    };
    contests.into_iter().take(max_count).map(build_pair).collect()
}

/// The topics that contest a match of the topic `topic_index`. Each pair is listed under one of its topics.
fn list_rivals(
    block: &ScoreBlock,
    document: DocumentIndex,
    topic_index: usize,
    is_exclusive: bool,
) -> Vec<usize> {
    if !is_exclusive {
        return block.iter_matching_topics(document).filter(|&rival| rival > topic_index).collect();
    }
    let get_key = |index: usize| block.topics[index].get_ranking_key(document);
    let is_rival = |&rival: &usize| {
        let scored = &block.topics[rival];
        rival != topic_index
            && (get_key(topic_index) - get_key(rival)).abs() < CONFUSION.max_margin
            && scored.get_decision().is_match(scored.get_score(document))
    };
    (0..block.topics.len()).filter(is_rival).collect()
}

fn select_separating_words(
    coding: &Coding,
    pair: [usize; 2],
    members: &[Vec<DocumentIndex>],
) -> Result<[Vec<String>; 2]> {
    let model = coding.get_model();
    let count_terms = |own: usize, other: usize| {
        let documents =
            members[own].iter().filter(|document| members[other].binary_search(document).is_err());
        TermFrequencies::from_documents(model, documents.copied())
    };
    let frequencies = [count_terms(pair[0], pair[1])?, count_terms(pair[1], pair[0])?];
    Ok([0, 1].map(|side| {
        let definition = &coding.get_distillations()[pair[side]].definition;
        let used_words = definition.keywords.iter().map(|keyword| &keyword.text).chain(&definition.banned);
        let is_new = |word: &str| !used_words.clone().any(|used| is_same_keyword(model, used, word));
        frequencies[side].select_distinctive_words(
            model,
            &frequencies[1 - side],
            CONFUSION.word_count,
            is_new,
        )
    }))
}
