//! Credible intervals from weighted posterior samples.

/// The number of steps in the search for the shortest interval.
const INTERVAL_STEP_COUNT: u32 = 20;

/// A point estimate with its 90% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The posterior median.
    pub value: f64,
    /// The lower bound.
    pub low: f64,
    /// The upper bound.
    pub high: f64,
}

impl Interval {
    /// The shortest interval with posterior mass `level`. `weights` has an entry for each value and sums to 1.
    pub(super) fn from_samples(level: f64, values: impl Iterator<Item = f64>, weights: &[f64]) -> Self {
        let mut cdf = Vec::from_iter(values.zip(weights.iter().copied()));
        cdf.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        (1..cdf.len()).for_each(|index| cdf[index].1 += cdf[index - 1].1);
        let get_quantile = |mass: f64| cdf[cdf.partition_point(|entry| entry.1 < mass).min(cdf.len() - 1)].0;
        let value = get_quantile(0.5);
        (0..=INTERVAL_STEP_COUNT)
            .map(|step| (1.0 - level) * f64::from(step) / f64::from(INTERVAL_STEP_COUNT))
            .map(|tail_mass| Self {
                value,
                low: get_quantile(tail_mass),
                high: get_quantile(tail_mass + level),
            })
            .min_by(|a, b| a.get_width().total_cmp(&b.get_width()))
            .expect("there is at least one step")
    }

    /// `high` − `low`.
    pub fn get_width(self) -> f64 {
        self.high - self.low
    }
}
