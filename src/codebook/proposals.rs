//! New topics for the documents that a codebook misses.
//!
//! This is greedy facility location in the model's space. Each topic is the centroid of its matches. A candidate
//! centroid gains from every document that is nearer to it than to any topic: one that matches nothing, or one
//! that matches only for lack of a better topic.

use ndarray::{Array2, Axis};

use super::coding::Coding;
use super::distinctive::TermFrequencies;
use super::params::PROPOSAL;
use super::scores::{ScoreBlock, iter_block_ranges, iter_rows};
use crate::Result;
use crate::ids::{DocumentIndex, DocumentRange};
use crate::linalg::{dense, kmeans};
use crate::model::Model;
use crate::topic::{Definition, Keyword, find_best_index};

/// A group of similar documents that no topic describes.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    /// A topic for them, named after its first keywords.
    pub definition: Definition,
    /// Those that match no topic come first. Each part is ordered from the most typical.
    pub documents: Vec<DocumentIndex>,
    /// How many of `documents` match no topic.
    pub unmatched_count: usize,
}

/// Documents as unit vectors, with the cosine that a new topic must exceed to attract each.
struct Points {
    vectors: Array2<f32>,
    min_cosines: Vec<f32>,
    is_matched: Vec<bool>,
}

struct Member {
    document: DocumentIndex,
    cosine: f32,
    is_matched: bool,
}

/// Up to `max_count` proposals, best first. For a coding without topics, they are the corpus's main themes.
pub fn propose_topics(coding: &Coding, max_count: usize) -> Result<Vec<Proposal>> {
    let model = coding.get_model();
    if model.get_concepts().is_empty() {
        return Ok(Vec::new());
    }
    let rankers = coding.build_rankers()?;
    let sample_range = model.get_documents().get_fit_range().take_prefix(PROPOSAL.max_sample_size);
    let sample_scores = ScoreBlock::new(&rankers, sample_range)?;
    let vectors = read_unit_vectors(model, sample_range)?;
    let topic_centroids = kmeans::compute_centroids(&vectors, &list_topic_offsets(&sample_scores));
    let sample = Points::new(vectors, &sample_scores, &topic_centroids);
    let candidates = fit_candidates(model, &sample);
    // Some centroids are dropped below, for lack of documents or keywords.
    let centroids = select_centroids(&sample, &candidates, max_count.saturating_mul(2));

    let mut groups = Vec::from_iter((0..centroids.nrows()).map(|_| Vec::new()));
    for range in iter_block_ranges(model) {
        let scores = ScoreBlock::new(&rankers, range)?;
        let points = Points::new(read_unit_vectors(model, range)?, &scores, &topic_centroids);
        let cosines = dense::multiply_matrices(&points.vectors, centroids.t());
        for (offset, row) in iter_rows(&cosines).enumerate() {
            let min_cosine = points.min_cosines[offset].max(PROPOSAL.min_member_cosine);
            if let Some(nearest) =
                find_best_index(row.iter().copied()).filter(|&nearest| row[nearest] > min_cosine)
            {
                let document = range.get_document(offset);
                groups[nearest].push(Member {
                    document,
                    cosine: row[nearest],
                    is_matched: points.is_matched[offset],
                });
            }
        }
    }
    let reference = TermFrequencies::from_documents(model, sample_range.iter())?;
    let proposals =
        groups.into_iter().filter_map(|members| build_proposal(model, members, &reference).transpose());
    proposals.take(max_count).collect()
}

impl Points {
    fn new(vectors: Array2<f32>, scores: &ScoreBlock, topic_centroids: &Array2<f32>) -> Self {
        let is_matched = scores.flag_matched_documents();
        let cosines = dense::multiply_matrices(&vectors, topic_centroids.t());
        let min_cosines = Vec::from_iter(iter_rows(&cosines).zip(&is_matched).map(|(row, &is_matched)| {
            let margin = if is_matched { PROPOSAL.match_margin } else { 0.0 };
            row.iter().map(|cosine| cosine + margin).fold(PROPOSAL.min_attraction_cosine, f32::max)
        }));
        Self { vectors, min_cosines, is_matched }
    }
}

/// A document without any feature gets zeros: all of those have the same vector, and no theme.
fn read_unit_vectors(model: &Model, range: DocumentRange) -> Result<Array2<f32>> {
    let mut vectors = model.get_concepts().read_document_vectors(range)?;
    let lengths = &model.get_documents().get_lengths()[range.to_range()];
    let empty_rows =
        vectors.rows_mut().into_iter().zip(lengths).filter(|(_, length)| length.distinct_count == 0);
    empty_rows.for_each(|(mut row, _)| row.fill(0.0));
    dense::normalize_rows(&mut vectors);
    Ok(vectors)
}

/// For each topic, the offsets of the documents whose best matching topic it is.
fn list_topic_offsets(scores: &ScoreBlock) -> Vec<Vec<usize>> {
    let mut offsets = vec![Vec::new(); scores.topics.len()];
    for document in scores.range.iter() {
        let matching = Vec::from_iter(scores.iter_matching_topics(document));
        if let Some(best) =
            find_best_index(matching.iter().map(|&index| scores.topics[index].get_ranking_key(document)))
        {
            offsets[matching[best]].push(scores.range.get_offset(document));
        }
    }
    offsets
}

/// Starts from the model's concepts, and moves each to the centroid of the documents that it attracts.
fn fit_candidates(model: &Model, sample: &Points) -> Array2<f32> {
    let mut candidates =
        model.get_concepts().get_dictionary().map(|rows| rows.to_owned()).unwrap_or_else(|| {
            let count = PROPOSAL
                .candidate_count
                .min(sample.vectors.nrows().div_ceil(PROPOSAL.min_documents_per_candidate));
            sample.vectors.select(Axis(0), &kmeans::choose_seeds(&sample.vectors, count))
        });
    for _ in 0..PROPOSAL.iteration_count {
        let mut clusters = vec![Vec::new(); candidates.nrows()];
        let cosines = dense::multiply_matrices(&sample.vectors, candidates.t());
        for (offset, row) in iter_rows(&cosines).enumerate() {
            let attracting =
                clusters.iter_mut().zip(row).filter(|(_, cosine)| **cosine > sample.min_cosines[offset]);
            attracting.for_each(|(cluster, _)| cluster.push(offset));
        }
        candidates = kmeans::compute_centroids(&sample.vectors, &clusters);
    }
    candidates
}

/// Repeatedly takes the candidate that most raises the sum of the documents' cosines with their nearest centroid.
fn select_centroids(sample: &Points, candidates: &Array2<f32>, max_count: usize) -> Array2<f32> {
    let cosines = dense::multiply_matrices(&sample.vectors, candidates.t());
    let mut min_cosines = sample.min_cosines.clone();
    let mut selected = Vec::new();
    while selected.len() < max_count {
        let mut gains = vec![0.0; candidates.nrows()];
        for (row, min_cosine) in iter_rows(&cosines).zip(&min_cosines) {
            gains.iter_mut().zip(row).for_each(|(gain, cosine)| *gain += (cosine - min_cosine).max(0.0));
        }
        let Some(best) = find_best_index(gains.iter().copied()).filter(|&best| gains[best] > 0.0) else {
            break;
        };
        min_cosines
            .iter_mut()
            .zip(cosines.column(best))
            .for_each(|(value, &cosine)| *value = value.max(cosine));
        selected.push(best);
    }
    candidates.select(Axis(0), &selected)
}

fn build_proposal(
    model: &Model,
    mut members: Vec<Member>,
    reference: &TermFrequencies,
) -> Result<Option<Proposal>> {
    members.sort_by(|a, b| a.is_matched.cmp(&b.is_matched).then(b.cosine.total_cmp(&a.cosine)));
    let documents = Vec::from_iter(members.iter().map(|member| member.document));
    let frequencies = TermFrequencies::from_documents(model, documents.iter().copied())?;
    let words = frequencies.select_distinctive_words(model, reference, PROPOSAL.keyword_count, |_| true);
    if documents.len() < PROPOSAL.min_document_count || words.is_empty() {
        return Ok(None);
    }
    let name = words[..words.len().min(PROPOSAL.name_keyword_count)].join(" ");
    let definition =
        Definition { name, keywords: words.into_iter().map(Keyword::new).collect(), ..Definition::default() };
    let unmatched_count = members.iter().filter(|member| !member.is_matched).count();
    Ok(Some(Proposal { definition, documents, unmatched_count }))
}
