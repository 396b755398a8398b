//! The number of relevant documents in the whole corpus and in groups of documents.
//!
//! The judgements give the probability of relevance at each score, which is then summed over the documents.

use rayon::prelude::*;
use serde::Serialize;

use super::bins::{BIN_WIDTH, ScoreBin, fit_transform};
use super::design::{JudgedDocument, SamplingDesign, WeightedJudgement, sort_ranking_keys, weigh_judgements};
use super::interval::Interval;
use super::posterior::{Posterior, RelevancePrior};
use crate::ids::DocumentIndex;
use crate::topic::{Mark, Score, ScoredDocuments};

/// The posterior mass of an interval. The model is misspecified: in simulation this gives 90% coverage.
const CREDIBLE_LEVEL: f64 = 0.93;
/// The same for a group, at which coverage holds even if the scores are uninformative in it.
const GROUP_CREDIBLE_LEVEL: f64 = 0.95;
/// With fewer judgements the prior dominates, and the mass outside an interval shrinks in proportion.
const MIN_CALIBRATED_JUDGEMENT_COUNT: f64 = 30.0;
/// Half of the bins are for documents that are filtered out. The bin ids ascend with the ranking key.
const BIN_COUNT: usize = 1 << u8::BITS;
const LEVEL_COUNT: usize = BIN_COUNT / 2;
/// The search for the sample size that halves an interval ends at this multiple of the present size.
const MAX_SAMPLE_GROWTH: f64 = 64.0;
const BISECTION_STEP_COUNT: usize = 6;
/// The projected sample size is approximate, so it is rounded up to a multiple of this.
const JUDGEMENT_COUNT_STEP: usize = 10;

/// The number of documents in each bin.
type Histogram = [u32; BIN_COUNT];

/// An estimated number of relevant documents, with its 90% interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct CountEstimate {
    /// The posterior median.
    pub count: usize,
    /// The lower bound.
    pub low: usize,
    /// The upper bound.
    pub high: usize,
}

impl CountEstimate {
    fn from_posterior(posterior: &Posterior, level: f64) -> Self {
        let level =
            1.0 - (1.0 - level) * (posterior.compute_sample_size() / MIN_CALIBRATED_JUDGEMENT_COUNT).min(1.0);
        let totals = posterior.sample_totals().into_iter();
        let Interval { value, low, high } = Interval::from_samples(level, totals, &posterior.weights);
        Self { count: value as usize, low: low as usize, high: high as usize }
    }

    /// `high` − `low`.
    pub fn get_width(self) -> usize {
        self.high - self.low
    }

    /// Whether `count` is in the interval.
    pub fn contains(self, count: usize) -> bool {
        (self.low..=self.high).contains(&count)
    }
}

/// Estimates counts from one topic's scores and blind judgements. In a model with passages it counts passages.
#[derive(Clone, Debug)]
pub struct CountEstimator {
    corpus: ScoredDocuments,
    /// Indexed by the offset in `corpus`.
    bin_ids: Vec<u8>,
    histogram: Histogram,
    /// The posterior mean of each bin's probability of relevance.
    probabilities: Vec<f64>,
    /// The blind judgements, then the marks.
    judgements: Vec<WeightedJudgement>,
    judged_count: usize,
    design: SamplingDesign,
    /// The number of documents that the check can still sample.
    unsampled_count: usize,
    total: CountEstimate,
}

impl CountEstimator {
    /// `judged` was sampled from `frame`, which is a part of `corpus`. `None` if every document was skipped.
    pub(super) fn new(
        corpus: &ScoredDocuments,
        frame: &ScoredDocuments,
        judged: &[JudgedDocument],
        marks: &[Mark],
    ) -> Option<Self> {
        let mut judgements = weigh_judgements(frame, &sort_ranking_keys(frame), judged);
        let transform = fit_transform(frame).filter(|_| !judgements.is_empty())?;
        let judged_count = judgements.len();
        // A marked document's relevance is known, but is no evidence about other documents.
        judgements.extend(marks.iter().map(|&Mark { document, is_relevant }| WeightedJudgement {
            document,
            is_relevant,
            weight: 0.0,
        }));
        let compute_bin_id = |&key: &f32| {
            let score = Score::from_ranking_key(key);
            let level = (transform(score) / BIN_WIDTH + LEVEL_COUNT as f64 / 2.0) as usize;
            (usize::from(!score.is_filtered_out) * LEVEL_COUNT + level.min(LEVEL_COUNT - 1)) as u8
        };
        let bin_ids: Vec<u8> = corpus.get_ranking_keys().par_iter().map(compute_bin_id).collect();
        let mut histogram = [0; BIN_COUNT];
        bin_ids.iter().for_each(|&bin_id| histogram[usize::from(bin_id)] += 1);
        let mut estimator = Self {
            corpus: corpus.clone(),
            bin_ids,
            histogram,
            probabilities: vec![0.0; BIN_COUNT],
            judgements,
            judged_count,
            design: SamplingDesign::new(frame, judged),
            unsampled_count: frame.get_range().len() - judged.len(),
            total: CountEstimate::default(),
        };
        let bins = estimator.build_bins(&histogram, |_| true);
        let posterior = Posterior::new(&bins, &RelevancePrior::COUNTS);
        estimator.total = CountEstimate::from_posterior(&posterior, CREDIBLE_LEVEL);
        for (bin_id, probability) in iter_used_bin_ids(&histogram).zip(posterior.compute_mean_probabilities())
        {
            estimator.probabilities[bin_id] = probability;
        }
        Some(estimator)
    }

    /// The estimate for the whole corpus.
    pub fn get_total(&self) -> CountEstimate {
        self.total
    }

    /// The number of judgements used.
    pub fn get_judged_count(&self) -> usize {
        self.judged_count
    }

    /// The probability that a document with the score of `document` is relevant.
    pub fn get_probability(&self, document: DocumentIndex) -> f32 {
        self.probabilities[self.get_bin_id(document)] as f32
    }

    /// The estimate for each group. `find_group` gives a document's group, which is below `group_count`.
    ///
    /// Each group has its own relation between score and relevance, shrunk toward the corpus's. The estimates
    /// are therefore separate, and need not sum to the total. Each costs a few milliseconds.
    pub fn estimate_groups(
        &self,
        group_count: usize,
        find_group: impl Fn(DocumentIndex) -> Option<usize>,
    ) -> Vec<CountEstimate> {
        let mut histograms = vec![[0; BIN_COUNT]; group_count];
        for (document, &bin_id) in self.corpus.get_range().iter().zip(&self.bin_ids) {
            if let Some(group) = find_group(document) {
                histograms[group][usize::from(bin_id)] += 1;
            }
        }
        let judged_groups =
            Vec::from_iter(self.judgements.iter().map(|judgement| find_group(judgement.document)));
        let estimate_group = |(group, histogram)| {
            if histogram == &self.histogram {
                return self.total;
            }
            estimate_count(
                &self.build_bins(histogram, |index| judged_groups[index] == Some(group)),
                GROUP_CREDIBLE_LEVEL,
            )
        };
        histograms.par_iter().enumerate().map(estimate_group).collect()
    }

    /// About how many more judgements would halve the interval of the total. `None` if the documents that
    /// remain in the test split would not.
    pub fn count_judgements_to_halve(&self) -> Option<usize> {
        let is_sufficient = |count: f64| 2 * self.project_total(count).get_width() <= self.total.get_width();
        let mut low = self.judged_count as f64 / 2.0;
        let mut high = (self.unsampled_count as f64).min(MAX_SAMPLE_GROWTH * self.judged_count as f64);
        if self.total.get_width() == 0 || !is_sufficient(high) {
            return None;
        }
        for _ in 0..BISECTION_STEP_COUNT {
            let middle = (low * high).sqrt();
            *(if is_sufficient(middle) { &mut high } else { &mut low }) = middle;
        }
        Some((high.ceil() as usize).next_multiple_of(JUDGEMENT_COUNT_STEP).min(self.unsampled_count))
    }

    /// The threshold at which the number of matches is nearest to the estimated total.
    pub fn get_matching_threshold(&self) -> f32 {
        self.corpus.find_threshold(self.total.count)
    }

    fn get_bin_id(&self, document: DocumentIndex) -> usize {
        self.bin_ids[self.corpus.get_range().get_offset(document)].into()
    }

    /// The bins of the documents in `histogram` by descending score, then those of the other judged documents.
    /// `is_member` takes an index of `judgements`.
    fn build_bins(&self, histogram: &Histogram, is_member: impl Fn(usize) -> bool) -> Vec<ScoreBin> {
        let share = f64::from(histogram.iter().sum::<u32>()) / self.bin_ids.len() as f64;
        let create_bin = |bin_id: usize, group_contrast| ScoreBin {
            transformed_score: ((bin_id % LEVEL_COUNT) as f64 + 0.5 - LEVEL_COUNT as f64 / 2.0) * BIN_WIDTH,
            is_filtered_out: bin_id < LEVEL_COUNT,
            group_contrast,
            ..ScoreBin::default()
        };
        let mut members = Vec::from_iter((0..BIN_COUNT).map(|bin_id| ScoreBin {
            document_count: histogram[bin_id] as usize,
            ..create_bin(bin_id, 1.0 - share)
        }));
        let mut others = Vec::from_iter((0..BIN_COUNT).map(|bin_id| create_bin(bin_id, -share)));
        for (index, &judgement) in self.judgements.iter().enumerate() {
            let bins = if is_member(index) { &mut members } else { &mut others };
            bins[self.get_bin_id(judgement.document)].add_judgement(judgement);
        }
        // The other documents inform the probabilities, but are not counted.
        let others = others.into_iter().filter(|bin| bin.judged_count > 0);
        let evidence = others.map(|bin| ScoreBin { judged_count: 0, relevant_count: 0, ..bin });
        members.into_iter().rev().filter(|bin| bin.document_count > 0).chain(evidence).collect()
    }

    /// The total after `extra_count` more judgements with the expected outcomes.
    fn project_total(&self, extra_count: f64) -> CountEstimate {
        let document_count = self.bin_ids.len();
        let mut bins = self.build_bins(&self.histogram, |_| true);
        let mut above_count = 0;
        let mut remaining_count = extra_count;
        let mut remaining_mass = 1.0;
        for (bin, bin_id) in bins.iter_mut().zip(iter_used_bin_ids(&self.histogram)) {
            let share = bin.document_count as f64 / document_count as f64;
            let mass = share / self.design.compute_weight(above_count, bin.document_count, document_count);
            let capacity =
                share * (self.unsampled_count + self.judged_count) as f64 - bin.judged_count as f64;
            // Sampling is without replacement: the draws beyond a bin's capacity go to the lower bins.
            let count = (remaining_count * mass / mass.max(remaining_mass)).min(capacity.max(0.0));
            bin.positive_weight += count * self.probabilities[bin_id];
            bin.negative_weight += count * (1.0 - self.probabilities[bin_id]);
            above_count += bin.document_count;
            remaining_count -= count;
            remaining_mass -= mass;
        }
        estimate_count(&bins, CREDIBLE_LEVEL)
    }
}

fn estimate_count(bins: &[ScoreBin], level: f64) -> CountEstimate {
    CountEstimate::from_posterior(&Posterior::new(bins, &RelevancePrior::COUNTS), level)
}

/// By descending score.
fn iter_used_bin_ids(histogram: &Histogram) -> impl Iterator<Item = usize> {
    (0..BIN_COUNT).rev().filter(|&bin_id| histogram[bin_id] > 0)
}
