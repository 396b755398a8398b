//! Most-likely-first reading, which finds every relevant document as in a literature review.

mod copies;
mod extrapolation;
mod import;
mod params;
mod queue;
mod simulation;
mod state;
mod stopping;

pub use copies::{find_copies, mark_copies};
pub use import::{MarkImportSummary, MarkSource, import_marks};
pub use params::{MAX_STOPPING_ERROR, TARGET_RECALL};
pub use queue::ScreeningStatus;
pub use simulation::{ScreeningSummary, run_screening_trials, simulate_screening};
pub use state::Screening;
pub use stopping::{ReadingProgress, RecallEstimate};
