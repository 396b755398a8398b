//! The sampling design: every test document can be sampled, and those near the top more often.

use serde::{Deserialize, Serialize};

use crate::ids::DocumentIndex;
use crate::storage::ron_file::deserialize_positive;
use crate::topic::ScoredDocuments;

/// In the estimate of prevalence, the topic's match rate counts as this many judgements.
const PRIOR_WEIGHT: f64 = 4.0;
/// The step of a low-discrepancy sequence modulo 1: the inverse of the golden ratio.
const GOLDEN_STEP: f64 = 0.618_033_988_749_895;
/// The sequence is shuffled in blocks of this size, so that a sample's index does not reveal its rank.
const SHUFFLE_BLOCK_SIZE: usize = 10;

/// A relevance judgement, and how its document was sampled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Judgement {
    /// `None` if the document was skipped.
    #[serde(rename = "relevant")]
    pub is_relevant: Option<bool>,
    /// The importance weight: the document's probability under uniform sampling over its actual one.
    #[serde(deserialize_with = "deserialize_positive")]
    pub weight: f32,
    /// The top fraction of the ranking that the sampling design favored.
    #[serde(deserialize_with = "deserialize_positive")]
    pub focus: f32,
}

pub struct JudgedDocument {
    pub document: DocumentIndex,
    pub judgement: Judgement,
}

/// A judgement that was not skipped, weighted for one ranking.
#[derive(Clone, Copy, Debug)]
pub struct WeightedJudgement {
    pub document: DocumentIndex,
    pub is_relevant: bool,
    pub weight: f64,
}

/// The probability of the document at a depth, from 0 at the top to 1, is proportional to 1 / (depth + focus).
#[derive(Clone, Copy, Debug)]
pub struct SamplingDesign {
    pub focus: f64,
}

impl SamplingDesign {
    /// Sets `focus` to the estimated prevalence, so that a rarer subject is sampled nearer the top.
    pub fn new(scored: &ScoredDocuments, judged: &[JudgedDocument]) -> Self {
        let match_rate = (scored.count_matches() + 1) as f64 / (scored.get_range().len() + 1) as f64;
        let sum_weights = |is_relevant: bool| {
            let class = judged.iter().filter(|entry| entry.judgement.is_relevant == Some(is_relevant));
            class.map(|entry| f64::from(entry.judgement.weight)).sum::<f64>()
        };
        let total_weight = sum_weights(true) + sum_weights(false) + PRIOR_WEIGHT;
        Self { focus: (sum_weights(true) + PRIOR_WEIGHT * match_rate) / total_weight }
    }

    /// The document at `quantile` of the design's distribution over the documents that are not in `judged`.
    pub fn select_document(
        self,
        scored: &ScoredDocuments,
        judged: &[JudgedDocument],
        quantile: f64,
    ) -> Option<DocumentIndex> {
        let range = scored.get_range();
        let mut is_judged = vec![false; range.len()];
        judged.iter().for_each(|entry| is_judged[range.get_offset(entry.document)] = true);
        let mut offsets: Vec<usize> = (0..range.len()).filter(|&offset| !is_judged[offset]).collect();
        let depth = self.focus * ((1.0 + 1.0 / self.focus).powf(quantile) - 1.0);
        let rank = ((depth * offsets.len() as f64) as usize).min(offsets.len().checked_sub(1)?);
        let keys = scored.get_ranking_keys();
        offsets.select_nth_unstable_by(rank, |&a, &b| keys[b].total_cmp(&keys[a]).then(a.cmp(&b)));
        Some(range.get_document(offsets[rank]))
    }

    /// The record of a `document` that this design has selected.
    pub fn create_judgement(
        self,
        scored: &ScoredDocuments,
        document: DocumentIndex,
        is_relevant: Option<bool>,
    ) -> Judgement {
        let keys = scored.get_ranking_keys();
        let own_key = scored.get_ranking_key(document);
        let above_count = keys.iter().filter(|&&key| key > own_key).count();
        let tied_count = keys.iter().filter(|&&key| key == own_key).count();
        let weight = self.compute_weight(above_count, tied_count, keys.len()) as f32;
        Judgement { is_relevant, weight, focus: self.focus as f32 }
    }

    /// The importance weight of a document that `above_count` outrank. `tied_count` includes the document.
    pub fn compute_weight(self, above_count: usize, tied_count: usize, total_count: usize) -> f64 {
        let depth = (above_count as f64 + tied_count as f64 / 2.0) / total_count as f64;
        (depth + self.focus) * (1.0 + 1.0 / self.focus).ln()
    }
}

/// The ranking keys in descending order.
pub fn sort_ranking_keys(scored: &ScoredDocuments) -> Vec<f32> {
    let mut keys = scored.get_ranking_keys().to_vec();
    keys.sort_unstable_by(|a, b| b.total_cmp(a));
    keys
}

/// Weighs each judgement by its sampling probability under `scored` over its actual one, which is 1 until the
/// topic is edited. The weights sum to Kish's effective sample size.
pub fn weigh_judgements(
    scored: &ScoredDocuments,
    sorted_keys: &[f32],
    judged: &[JudgedDocument],
) -> Vec<WeightedJudgement> {
    let weigh_judgement = |&JudgedDocument { document, judgement }| {
        let key = scored.get_ranking_key(document);
        let above_count = sorted_keys.partition_point(|other| *other > key);
        let tied_count = sorted_keys.partition_point(|other| *other >= key) - above_count;
        let design = SamplingDesign { focus: judgement.focus.into() };
        let weight =
            f64::from(judgement.weight) / design.compute_weight(above_count, tied_count, sorted_keys.len());
        Some(WeightedJudgement { document, is_relevant: judgement.is_relevant?, weight })
    };
    let mut weighted = Vec::from_iter(judged.iter().filter_map(weigh_judgement));
    let weights = weighted.iter().map(|judgement| judgement.weight);
    let scale = weights.clone().sum::<f64>() / weights.map(|weight| weight * weight).sum::<f64>();
    weighted.iter_mut().for_each(|judgement| judgement.weight *= scale);
    weighted
}

/// Element `index` of the low-discrepancy sequence in [0, 1) that `seed` selects.
pub fn generate_quantile(seed: u64, index: usize) -> f64 {
    let mut rng = fastrand::Rng::with_seed(seed);
    let start = rng.f64();
    let mut permutation = Vec::from_iter(0..SHUFFLE_BLOCK_SIZE);
    (0..=index / SHUFFLE_BLOCK_SIZE).for_each(|_| rng.shuffle(&mut permutation));
    let step = index - index % SHUFFLE_BLOCK_SIZE + permutation[index % SHUFFLE_BLOCK_SIZE];
    (start + step as f64 * GOLDEN_STEP).fract()
}
