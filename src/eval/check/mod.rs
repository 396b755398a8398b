//! Counts, AUC, precision and recall without labels, from documents that the analyst judges blind.

mod bins;
mod counts;
mod design;
mod estimate;
mod interval;
mod posterior;
mod sample;
mod simulation;

pub use counts::{CountEstimate, CountEstimator};
pub use design::Judgement;
pub use estimate::Estimate;
pub use interval::Interval;
pub use sample::Check;
pub use simulation::{CountSimulation, CountSummary, run_count_trials};
