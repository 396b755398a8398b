//! How a round scores documents, before standardization.

use std::sync::Arc;

use rayon::prelude::*;

use crate::Result;
use crate::ids::{DocumentRange, TermId};
use crate::linalg::vector::dot;
use crate::model::{Model, Posting, Postings};
use crate::text::compute_tf_weight;
use crate::topic::params::MAX_SAMPLE_SIZE;
use crate::topic::query::keyword_stats::KeywordStats;

/// The documents on which score scale and threshold are estimated.
pub fn get_sample_range(model: &Model) -> DocumentRange {
    model.get_documents().get_fit_range().take_prefix(MAX_SAMPLE_SIZE)
}

pub trait ScoreFunction: Send + Sync {
    fn compute_scores(&self, model: &Model, range: DocumentRange) -> Result<Vec<f32>>;

    /// Only a sum over terms can be exported, explained or updated by marks.
    fn as_linear(&self) -> Option<&LinearModel> {
        None
    }
}

/// A score for every document of the model.
pub struct PrecomputedScores(pub Vec<f32>);

impl ScoreFunction for PrecomputedScores {
    fn compute_scores(&self, _: &Model, range: DocumentRange) -> Result<Vec<f32>> {
        Ok(self.0[range.to_range()].to_vec())
    }
}

#[derive(Clone)]
pub struct Weighted<T> {
    pub item: T,
    pub weight: f32,
}

/// The weight of a word that the corpus lacks, from its pretrained vector's cosine with the keywords'.
#[derive(Clone, Default)]
pub struct SimilarityWeighting {
    pub query: Vec<f32>,
    /// weight = `scale` · max(0, cosine² · √idf − `cutoff`).
    pub cutoff: f32,
    pub scale: f32,
}

/// A direction in the space, plus weights on single terms: a hundred dimensions cannot separate cocoa from
/// coffee. Its scores approximate those of its `WordModel`, which a ranker uses, and are faster to compute.
#[derive(Clone, Default)]
pub struct LinearModel {
    pub direction: Vec<f32>,
    /// Added to the direction's term weights, and so multiplied by the same tf weight.
    pub term_weights: Vec<Weighted<TermId>>,
    pub similarity: Option<SimilarityWeighting>,
    /// Multiplied by the BM25 tf, as are `prf_terms`.
    pub keywords: Vec<Weighted<Arc<KeywordStats>>>,
    /// Pseudo-relevance-feedback terms, by descending weight.
    pub prf_terms: Vec<Weighted<TermId>>,
    /// Terms whose weight from the direction and from `term_weights` is removed.
    pub banned_terms: Vec<TermId>,
    /// The mean pretrained cosine of two keywords, where there are two with vectors.
    pub keyword_similarity: Option<f32>,
    /// The words nearest to those keywords that few documents or none contain.
    pub substitute_terms: Vec<TermId>,
}

impl LinearModel {
    pub fn has_direction(&self) -> bool {
        dot(&self.direction, &self.direction) > 0.0
    }

    /// Scales every weight except the direction.
    pub fn scale_lexical_weights(&mut self, factor: f32) {
        self.keywords.iter_mut().for_each(|keyword| keyword.weight *= factor);
        self.prf_terms.iter_mut().chain(&mut self.term_weights).for_each(|term| term.weight *= factor);
        self.similarity.iter_mut().for_each(|similarity| similarity.scale *= factor);
    }

    pub fn add_bm25_scores(&self, model: &Model, range: DocumentRange, scores: &mut [f32]) -> Result<()> {
        for keyword in &self.keywords {
            add_bm25_scores(model, &keyword.item.postings, keyword.weight, range, scores);
        }
        for term in &self.prf_terms {
            add_bm25_scores(model, &model.get_postings(term.item)?, term.weight, range, scores);
        }
        Ok(())
    }
}

impl ScoreFunction for LinearModel {
    fn compute_scores(&self, model: &Model, range: DocumentRange) -> Result<Vec<f32>> {
        let mut scores = model.get_concepts().project_documents(&self.direction, range)?;
        add_term_scores(model, &self.term_weights, range, &mut scores)?;
        self.add_bm25_scores(model, range, &mut scores)?;
        Ok(scores)
    }

    fn as_linear(&self) -> Option<&LinearModel> {
        Some(self)
    }
}

/// Adds `weight` times the BM25 tf of `postings` to the `scores` of `range`.
pub fn add_bm25_scores(
    model: &Model,
    postings: &Postings,
    weight: f32,
    range: DocumentRange,
    scores: &mut [f32],
) {
    for value in model.compute_bm25_values(postings, range) {
        scores[range.get_offset(value.document)] += weight * value.weight;
    }
}

/// Adds each term's weight times its tf weight to the `scores` of `range`.
pub fn add_term_scores(
    model: &Model,
    terms: &[Weighted<TermId>],
    range: DocumentRange,
    scores: &mut [f32],
) -> Result<()> {
    /// Each task searches every posting list, and its sums should fit the L2 cache.
    const TASK_SIZES: std::ops::Range<usize> = 4096..1 << 17;
    if terms.is_empty() {
        return Ok(());
    }
    let saturations: [f32; 256] =
        std::array::from_fn(|count| compute_tf_weight(count as u8, Default::default()));
    let lengths = model.get_documents().get_lengths();
    let task_size =
        range.len().div_ceil(rayon::current_num_threads()).clamp(TASK_SIZES.start, TASK_SIZES.end);
    scores.par_chunks_mut(task_size).enumerate().try_for_each(|(task, scores)| {
        let start = range.to_range().start + task * task_size;
        let part = DocumentRange::new(start..start + scores.len());
        let mut sums = vec![0.0; scores.len()];
        for &Weighted { item, weight } in terms {
            model.get_postings(item)?.iter_range(part).for_each(|Posting { document, count }| {
                sums[part.get_offset(document)] += weight * saturations[usize::from(count)];
            });
        }
        for ((score, sum), &length) in scores.iter_mut().zip(sums).zip(&lengths[part.to_range()]) {
            *score += sum * compute_tf_weight(1, length);
        }
        Ok(())
    })
}
