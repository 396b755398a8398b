//! The posterior distribution of the relevance of the unjudged documents.
//!
//! The log-odds of relevance are linear in a bin's transformed score, plus radial basis functions, under a
//! wide normal prior. The posterior is importance-sampled, with its Laplace approximation as the proposal.

use ndarray::{Array1, Array2, ArrayView1, Axis, aview1};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::{Binomial, StandardNormal};

use super::bins::ScoreBin;
use crate::linalg::logistic::{Example, compute_covariance_root, fit_logistic_regression};

const POSTERIOR_SAMPLE_COUNT: usize = 1500;
const MAX_ITERATIONS: usize = 10_000;
const COEFFICIENT_SEED: u64 = 1;
const OUTCOME_SEED: u64 = 2;
/// Keeps probabilities strictly between 0 and 1.
const MAX_LOG_ODDS: f64 = 30.0;
/// The log-odds at this transformed score are independent of the slope: rarer subjects have steeper slopes.
const CENTERING_SCORE: f64 = 1.8;
const RBF_CENTERS: [f64; 9] = [-2.0, -1.2, -0.4, 0.4, 1.2, 2.0, 2.8, 3.6, 4.4];
/// The top of the ranking is the least predictable: it may hold documents that only repeat a keyword.
const RBF_PRIOR_STD_DEVS: [f64; 9] = [0.7, 0.7, 0.7, 0.7, 0.7, 1.1, 1.5, 1.9, 2.3];
const RBF_WIDTH: f64 = 0.7;

#[derive(Clone, Copy)]
struct NormalPrior {
    mean: f64,
    std_dev: f64,
}

/// The priors of the linear coefficients of the log-odds.
pub struct RelevancePrior {
    intercept: NormalPrior,
    slope: NormalPrior,
    /// The shift for a document that is filtered out.
    filtered: NormalPrior,
    /// How a group differs from the other documents. The slope's is wide enough for a group in which the
    /// scores are uninformative.
    group_intercept: NormalPrior,
    group_slope: NormalPrior,
}

impl RelevancePrior {
    pub const METRICS: Self = Self {
        intercept: NormalPrior { mean: -1.5, std_dev: 3.5 },
        slope: NormalPrior { mean: 2.4, std_dev: 2.0 },
        filtered: NormalPrior { mean: -1.0, std_dev: 2.0 },
        group_intercept: NormalPrior { mean: 0.0, std_dev: 1.0 },
        group_slope: NormalPrior { mean: 0.0, std_dev: 1.5 },
    };
    /// A count depends on the many documents with low scores, among which relevance declines slowly.
    pub const COUNTS: Self = Self { slope: NormalPrior { mean: 1.5, std_dev: 1.0 }, ..Self::METRICS };

    /// The bin's log-odds are `offset` + `features` · θ, where θ has a standard normal prior.
    fn build_example(&self, bin: &ScoreBin) -> Example {
        let score = bin.transformed_score - CENTERING_SCORE;
        let priors = [self.intercept, self.slope, self.filtered, self.group_intercept, self.group_slope];
        let inputs =
            [1.0, score, f64::from(bin.is_filtered_out), bin.group_contrast, bin.group_contrast * score];
        let linear = priors.iter().zip(inputs).map(|(prior, input)| prior.std_dev * input);
        let radial = RBF_CENTERS.iter().zip(RBF_PRIOR_STD_DEVS).map(|(center, std_dev)| {
            std_dev * (-0.5 * ((bin.transformed_score - center) / RBF_WIDTH).powi(2)).exp()
        });
        Example {
            features: linear.chain(radial).map(|feature| feature as f32).collect(),
            offset: priors.iter().zip(inputs).map(|(prior, input)| prior.mean * input).sum::<f64>() as f32,
            positive_count: bin.positive_weight as f32,
            negative_count: bin.negative_weight as f32,
        }
    }
}

/// Weighted samples of each bin's probability of relevance. Deterministic for given bins.
pub struct Posterior<'a> {
    bins: &'a [ScoreBin],
    /// A row for each sample, a column for each bin.
    probabilities: Array2<f64>,
    /// One for each sample. They sum to 1.
    pub weights: Vec<f64>,
}

impl<'a> Posterior<'a> {
    /// `bins` must not be empty.
    pub fn new(bins: &'a [ScoreBin], prior: &RelevancePrior) -> Self {
        let has_evidence = |bin: &ScoreBin| bin.positive_weight + bin.negative_weight > 0.0;
        let examples = Vec::from_iter(bins.iter().map(|bin| prior.build_example(bin)));
        let evidence =
            Vec::from_iter(bins.iter().filter(|bin| has_evidence(bin)).map(|bin| prior.build_example(bin)));
        let dimension = examples[0].features.len();
        let mode = fit_logistic_regression(dimension, &evidence, MAX_ITERATIONS);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(COEFFICIENT_SEED);
        let noise: Array2<f64> =
            Array2::from_shape_simple_fn((POSTERIOR_SAMPLE_COUNT, dimension), || rng.sample(StandardNormal));
        let thetas =
            noise.dot(&compute_covariance_root(&evidence, &mode).t()) + aview1(&mode).mapv(f64::from);
        let features = Array2::from_shape_fn((dimension, bins.len()), |(row, bin)| {
            f64::from(examples[bin].features[row])
        });
        let offsets = Array1::from_iter(examples.iter().map(|example| f64::from(example.offset)));
        let probabilities = (thetas.dot(&features) + offsets)
            .mapv_into(|log_odds| 1.0 / (1.0 + (-log_odds.clamp(-MAX_LOG_ODDS, MAX_LOG_ODDS)).exp()));

        let mut log_weights = (noise.pow2() - thetas.pow2()).sum_axis(Axis(1)) / 2.0;
        for (bin, column) in bins.iter().zip(probabilities.columns()).filter(|(bin, _)| has_evidence(bin)) {
            log_weights.zip_mut_with(&column, |log_weight, probability| {
                *log_weight +=
                    bin.negative_weight * (1.0 - probability).ln() + bin.positive_weight * probability.ln();
            });
        }
        let max_log_weight = log_weights.iter().copied().fold(f64::MIN, f64::max);
        let weights = (log_weights - max_log_weight).exp();
        Self { bins, probabilities, weights: (&weights / weights.sum()).to_vec() }
    }

    /// The effective number of judgements.
    pub fn compute_sample_size(&self) -> f64 {
        self.bins.iter().map(|bin| bin.positive_weight + bin.negative_weight).sum()
    }

    /// The posterior mean of each bin's probability of relevance.
    pub fn compute_mean_probabilities(&self) -> Vec<f64> {
        aview1(&self.weights).dot(&self.probabilities).to_vec()
    }

    /// For each sample, the number of relevant documents in each bin.
    pub fn sample_bin_counts(&self) -> Vec<Vec<f64>> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(OUTCOME_SEED);
        let mut sample_count = |(bin, &probability): (&ScoreBin, &f64)| {
            bin.relevant_count as f64 + sample_binomial(&mut rng, count_unjudged(bin), probability)
        };
        self.probabilities
            .outer_iter()
            .map(|row| self.bins.iter().zip(row).map(&mut sample_count).collect())
            .collect()
    }

    /// For each sample, the number of relevant documents in all bins. The sum of the bins' binomial variables
    /// is approximated by one binomial variable with the same mean and nearly the same variance.
    pub fn sample_totals(&self) -> Vec<f64> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(OUTCOME_SEED);
        let known_count = self.bins.iter().map(|bin| bin.relevant_count).sum::<usize>() as f64;
        let sizes = Array1::from_iter(self.bins.iter().map(count_unjudged));
        let unjudged_count = sizes.sum();
        let sample_total = |row: ArrayView1<f64>| {
            let mean = row.dot(&sizes);
            let square_sum: f64 =
                row.iter().zip(&sizes).map(|(probability, size)| size * probability * probability).sum();
            let trial_count = (mean * mean / square_sum).ceil().min(unjudged_count);
            known_count + sample_binomial(&mut rng, trial_count, mean / trial_count)
        };
        self.probabilities.outer_iter().map(sample_total).collect()
    }
}

fn count_unjudged(bin: &ScoreBin) -> f64 {
    (bin.document_count - bin.judged_count) as f64
}

/// 0 for a NaN `probability`, which results from zero trials or from scores that are not finite.
fn sample_binomial(rng: &mut Xoshiro256PlusPlus, trial_count: f64, probability: f64) -> f64 {
    Binomial::new(trial_count as u64, probability).map_or(0, |binomial| rng.sample(binomial)) as f64
}
