//! The progress of reading, shared between threads.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// How much of a corpus has been read. Clones share one counter.
#[derive(Clone, Debug, Default)]
pub struct ReadProgress(Arc<SharedState>);

#[derive(Debug, Default)]
struct SharedState {
    position: AtomicU64,
    total: AtomicU64,
    warning: OnceLock<String>,
}

impl ReadProgress {
    /// The fraction read so far, from 0 to 1, unless the size is unknown, as for a pipe.
    pub fn get_fraction(&self) -> Option<f32> {
        let total = self.0.total.load(Relaxed);
        (total > 0).then(|| (self.get_position() as f32 / total as f32).min(1.0))
    }

    /// The warning about skipped files or a rejected id column, if any. It is available once the corpus is open.
    pub fn get_warning(&self) -> Option<&str> {
        self.0.warning.get().map(String::as_str)
    }

    /// The unit of `total` depends on the format.
    pub(super) fn reset(&self, total: u64) {
        self.0.position.store(0, Relaxed);
        self.0.total.store(total, Relaxed);
    }

    pub(super) fn get_position(&self) -> u64 {
        self.0.position.load(Relaxed)
    }

    pub(super) fn advance(&self, amount: u64) {
        self.0.position.fetch_add(amount, Relaxed);
    }

    /// Only the first warning is kept.
    pub(super) fn report_warning(&self, message: String) {
        self.0.warning.get_or_init(|| message);
    }

    pub(super) fn report_skipped(&self, corpus_name: &str, skipped_paths: &[String], reason: &str) {
        if let [example, rest @ ..] = skipped_paths {
            let rest = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
            self.report_warning(format!("{corpus_name}: skipped {example}{rest}: {reason}"));
        }
    }
}
