//! Values that are built when first needed.

use std::sync::OnceLock;

use crate::Result;

/// Builds outside `get_or_init`: a rayon thread that waits there could steal a job that deadlocks on `cell`.
pub fn get_or_build<T>(cell: &OnceLock<T>, build_value: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => build_value().map(|value| cell.get_or_init(|| value)),
    }
}
