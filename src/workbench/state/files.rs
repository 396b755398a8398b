//! The state of the model cache, autosave, recovery and export.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::session::{OrphanedRecovery, RecentFiles, Recovery};
use crate::source::Cache;
use crate::workbench::action::ExportKind;
use crate::workbench::jobs::AsyncQuery;

#[derive(Clone, PartialEq)]
pub struct ExportTarget {
    pub kind: ExportKind,
    pub path: PathBuf,
}

pub struct FileState {
    pub model_cache: Option<Cache>,
    pub recovery: Option<Arc<Recovery>>,
    /// Another run's unsaved work, while the user is asked whether to restore it.
    pub orphan: Option<OrphanedRecovery>,
    pub recent_list_path: Option<PathBuf>,
    /// The directory that the file picker listed last. `None` if it has not been shown.
    pub picker_directory: Option<PathBuf>,
    pub snapshot_count: u64,
    /// Keyed by `snapshot_count`.
    pub autosave_job: AsyncQuery<u64, ()>,
    /// The file that the user is asked whether to overwrite.
    pub overwrite_target: Option<ExportTarget>,
    pub export_target: Option<ExportTarget>,
    /// Its result is a status message.
    pub export_job: AsyncQuery<ExportTarget, String>,
}

impl FileState {
    /// The list is a convenience, so a failure to write it is not reported.
    pub fn record_recent_path(&self, path: &Path) {
        _ = self.recent_list_path.as_ref().map(|list_path| RecentFiles::record_path(list_path, path));
    }

    pub fn new(
        model_cache: Option<Cache>,
        recovery_directory: Option<&Path>,
        recent_list_path: Option<PathBuf>,
    ) -> Self {
        Self {
            model_cache,
            recovery: recovery_directory.map(|directory| Arc::new(Recovery::new(directory))),
            orphan: None,
            recent_list_path,
            picker_directory: None,
            snapshot_count: 0,
            autosave_job: AsyncQuery::default(),
            overwrite_target: None,
            export_target: None,
            export_job: AsyncQuery::default(),
        }
    }
}

impl Drop for FileState {
    /// Updates the recovery file however the run ends, even by a panic.
    fn drop(&mut self) {
        _ = self.recovery.as_ref().map(|recovery| recovery.flush());
    }
}
