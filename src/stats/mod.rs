//! Statistics of score and label slices, independent of any model.

mod delong;
mod metrics;
mod prevalence;
mod threshold;

pub use delong::DelongComponents;
pub use metrics::{OperatingPoint, RankingMetrics};
pub use prevalence::compute_wilson_width;
pub use threshold::{ThresholdHints, ensure_match_count, estimate_search_threshold, estimate_threshold};
