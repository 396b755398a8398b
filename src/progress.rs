//! Progress reports and cancellation of long jobs.

use crate::error::Result;

/// Called with the name of a job's stage and the completed fraction of that stage, from 0 to 1.
/// Returning [`Error::Cancelled`](crate::Error::Cancelled) ends the job with that error.
pub type Progress<'a, R = Result<()>> = &'a (dyn Fn(&'static str, f32) -> R + Sync);

/// The same for one stage.
pub(crate) type StageProgress<'a> = &'a dyn Fn(f32) -> Result<()>;

/// A [`Progress`] that reports nothing and never cancels.
pub const QUIET: Progress<'static> = &|_, _| Ok(());

/// What a caller's progress closure may return: `()` if it never cancels, or else `Result<()>`.
pub trait ProgressResult {
    /// An error cancels the job.
    fn into_result(self) -> Result<()>;
}

impl ProgressResult for () {
    fn into_result(self) -> Result<()> {
        Ok(())
    }
}

impl ProgressResult for Result<()> {
    fn into_result(self) -> Result<()> {
        self
    }
}
