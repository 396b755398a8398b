//! The test split in narrow bins of score, each with its judgements.

use super::design::{JudgedDocument, WeightedJudgement, sort_ranking_keys, weigh_judgements};
use crate::eval::labeled_scores::MAX_SAMPLE_SIZE;
use crate::stats::RankingMetrics;
use crate::topic::{Decision, Score, ScoredDocuments};

/// In units of [`ScoreBin::transformed_score`].
pub const BIN_WIDTH: f64 = 0.1;
/// Scores have standard deviation 1, but their interquartile range is 0 if most of them tie.
const MIN_SCALE: f32 = 0.1;
/// The interquartile range of the standard normal distribution.
const NORMAL_IQR: f32 = 1.35;

/// Documents of nearly equal score, all on one side of the threshold.
#[derive(Clone, Default)]
pub struct ScoreBin {
    /// asinh((score − median) / scale), in which the log-odds of relevance are nearly linear.
    pub transformed_score: f64,
    pub is_filtered_out: bool,
    /// For the estimate of one group: 1 inside it and 0 outside, less the group's share of the corpus.
    pub group_contrast: f64,
    pub is_match: bool,
    pub min_ranking_key: f32,
    pub document_count: usize,
    pub judged_count: usize,
    pub relevant_count: usize,
    /// The importance-weighted counts of judgements of each class.
    pub positive_weight: f64,
    pub negative_weight: f64,
}

impl ScoreBin {
    pub fn add_judgement(&mut self, judgement: WeightedJudgement) {
        self.judged_count += 1;
        self.relevant_count += usize::from(judgement.is_relevant);
        *(if judgement.is_relevant { &mut self.positive_weight } else { &mut self.negative_weight }) +=
            judgement.weight;
    }
}

pub struct BinnedRanking {
    /// By descending score.
    pub bins: Vec<ScoreBin>,
    /// The concordant pairs of judged documents, beyond the half that each pair within a bin counts.
    pub extra_concordant_pairs: f64,
}

impl BinnedRanking {
    /// `None` unless the judgements include both classes.
    pub fn new(scored: &ScoredDocuments, judged: &[JudgedDocument]) -> Option<Self> {
        let sorted = sort_ranking_keys(scored);
        let mut bins = build_bins(&sorted, scored.get_decision(), fit_transform(scored)?);

        let mut exact_keys = Vec::new();
        let mut binned_keys = Vec::new();
        let mut labels = Vec::new();
        for judgement in weigh_judgements(scored, &sorted, judged) {
            let key = scored.get_ranking_key(judgement.document);
            let bin_index = bins.partition_point(|bin| bin.min_ranking_key > key);
            bins[bin_index].add_judgement(judgement);
            exact_keys.push(key);
            binned_keys.push(bins[bin_index].min_ranking_key);
            labels.push(judgement.is_relevant);
        }
        let exact = RankingMetrics::new(&exact_keys, &labels)?;
        let auc_gain = exact.compute_auc() - RankingMetrics::new(&binned_keys, &labels)?.compute_auc();
        let pair_count = (exact.positive_count * exact.negative_count) as f64;
        Some(Self { bins, extra_concordant_pairs: auc_gain * pair_count })
    }
}

/// The function that gives [`ScoreBin::transformed_score`]. `None` without documents.
pub fn fit_transform(scored: &ScoredDocuments) -> Option<impl Fn(Score) -> f64> {
    let mut sample: Vec<f32> = scored.iter_scores().take(MAX_SAMPLE_SIZE).map(|score| score.value).collect();
    sample.sort_unstable_by(f32::total_cmp);
    let get_quartile = |index: usize| sample.get(sample.len() * index / 4).copied();
    let median = get_quartile(2)?;
    let scale = ((get_quartile(3)? - get_quartile(1)?) / NORMAL_IQR).max(MIN_SCALE);
    Some(move |score: Score| f64::from((score.value - median) / scale).asinh())
}

fn build_bins(mut sorted: &[f32], decision: Decision, transform: impl Fn(Score) -> f64) -> Vec<ScoreBin> {
    let get_bin_id = |key: f32| {
        let score = Score::from_ranking_key(key);
        (score.is_filtered_out, decision.is_match(score), (transform(score) / BIN_WIDTH).floor() as i32)
    };
    let mut bins = Vec::new();
    while let Some(bin_id @ (is_filtered_out, is_match, _)) = sorted.first().copied().map(get_bin_id) {
        let keys;
        (keys, sorted) = sorted.split_at(sorted.partition_point(|&key| get_bin_id(key) == bin_id));
        bins.push(ScoreBin {
            transformed_score: transform(Score::from_ranking_key(keys[keys.len() / 2])),
            is_filtered_out,
            is_match,
            min_ranking_key: keys[keys.len() - 1],
            document_count: keys.len(),
            ..ScoreBin::default()
        });
    }
    bins
}
