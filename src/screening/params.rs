//! The constants of the stopping test, the recall estimate and their simulation.

/// The recall that the stopping test certifies.
pub const TARGET_RECALL: f64 = 0.95;
/// The stopping test's error rate stays below this for a random order of reading, its worst case.
pub const MAX_STOPPING_ERROR: f64 = 0.05;
/// The level of each single test. It is below `MAX_STOPPING_ERROR`, because the test is repeated after every mark.
pub(super) const SIGNIFICANCE_LEVEL: f64 = 0.005;
/// A simulation ranks again after one document, plus one for each this many already read.
pub(super) const BATCH_GROWTH_DIVISOR: usize = 100;
/// The fraction of the corpus after which a simulation reports its early recall.
pub(super) const EARLY_READ_FRACTION: f64 = 0.1;
/// A simulation checks the recall estimate after each of this many equal parts of the corpus.
pub(super) const CHECKPOINT_COUNT: usize = 10;

pub(super) struct ExtrapolationParams {
    /// The prior of b, the fall in log-odds from the first document to the last.
    pub mean_slope: f32,
    pub slope_std_dev: f32,
    pub intercept_std_dev: f32,
    pub bin_count: usize,
    pub max_iterations: usize,
}

pub(super) const EXTRAPOLATION: ExtrapolationParams = ExtrapolationParams {
    mean_slope: 7.0,
    slope_std_dev: 1.5,
    intercept_std_dev: 4.0,
    bin_count: 64,
    max_iterations: 1000,
};
