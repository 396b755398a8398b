//! The interval of a proportion in a simple random sample.

/// The 95th percentile of the standard normal distribution.
const Z_90: f64 = 1.644_853_626_951_472;

/// The width of the 90% Wilson score interval of `proportion` in a sample of `sample_size`.
pub fn compute_wilson_width(proportion: f64, sample_size: usize) -> f64 {
    let size = sample_size as f64;
    let z_squared = Z_90 * Z_90;
    2.0 * Z_90 * (size * proportion * (1.0 - proportion) + z_squared / 4.0).sqrt() / (size + z_squared)
}
