//! Unsaved work, kept on disk so that a crash, a kill or a closed terminal loses nothing.
//!
//! Each process has its own file and holds a lock on a sibling file. The operating system releases the lock
//! on any exit, so a file whose lock is free is orphaned.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use super::file::Session;
use super::paths::validate_unicode;
use super::workspace::{FileState, Workspace};
use crate::platform::create_private_directory;
use crate::storage::ron_file::{self, Version};
use crate::storage::write_atomically;
use crate::{Error, Result};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Unsaved", deny_unknown_fields)]
struct RecoveryRecord {
    version: Version<2>,
    #[serde(rename = "home")]
    file_state: Option<FileState>,
    session: Session,
}

struct LockedRecord {
    record: RecoveryRecord,
    lock: File,
}

/// One process's recovery file. One thread may stage a snapshot while another flushes.
pub struct Recovery {
    path: PathBuf,
    staged: Mutex<Option<RecoveryRecord>>,
    written: Mutex<Option<LockedRecord>>,
}

/// Work that an earlier process left unsaved. No other process can claim it while this value exists.
pub struct OrphanedRecovery {
    /// The modification time of its file.
    pub modified_time: SystemTime,
    record: RecoveryRecord,
    path: PathBuf,
    _lock: File,
}

impl Recovery {
    /// `tdcs/recovery` under `XDG_STATE_HOME` or its default.
    pub fn get_user_directory() -> Option<PathBuf> {
        let strategy = etcetera::choose_base_strategy().ok()?;
        Some(strategy.state_dir().unwrap_or_else(|| strategy.data_dir()).join("tdcs").join("recovery"))
    }

    /// A new recovery file in `directory`. Nothing is written until there is unsaved work.
    pub fn new(directory: &Path) -> Self {
        let path = directory.join(format!("{}-{:016x}.ron", std::process::id(), fastrand::u64(..)));
        Self { path, staged: Mutex::default(), written: Mutex::default() }
    }

    /// The latest orphan of the same session file or, for a workspace without one, of the same corpus.
    pub fn find_orphan(&self, workspace: &Workspace) -> Option<OrphanedRecovery> {
        let matches_workspace = |record: &RecoveryRecord| match workspace.get_path() {
            Some(path) => record.file_state.as_ref().is_some_and(|state| state.path == path),
            None => record.session.corpus == workspace.get_session().corpus,
        };
        let claim_file = |path: PathBuf| {
            let record = ron_file::load(&path).ok().filter(matches_workspace)?;
            record.session.validate_topics().ok()?;
            let modified_time = path.metadata().ok()?.modified().ok()?;
            Some(OrphanedRecovery { modified_time, record, _lock: acquire_lock(&path).ok()?, path })
        };
        let paths = fs::read_dir(self.path.parent()?).ok()?.flatten().map(|entry| entry.path());
        let orphans = paths.filter(|path| Session::is_ron_file(path)).filter_map(claim_file);
        orphans.max_by_key(|orphan| orphan.modified_time)
    }

    /// Sets what the next flush writes, and returns whether that changed. `None` discards the work.
    pub fn stage_snapshot(&self, workspace: Option<&Workspace>) -> bool {
        let record = workspace.filter(|workspace| workspace.is_unsaved()).map(|workspace| RecoveryRecord {
            version: Version,
            file_state: workspace.file_state.clone(),
            session: workspace.get_session().clone(),
        });
        let mut staged = self.staged.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(&mut *staged, record) != *staged
    }

    /// Writes the staged snapshot, or removes the file if nothing is unsaved.
    pub fn flush(&self) -> Result<()> {
        let mut written = self.written.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(record) = self.staged.lock().unwrap_or_else(PoisonError::into_inner).clone() else {
            return written.take().map_or(Ok(()), |_| remove_files(&self.path));
        };
        let mut paths = record.session.corpus.iter().chain(record.file_state.iter().map(|state| &state.path));
        paths.try_for_each(|path| validate_unicode(path))?;
        let lock = match &*written {
            Some(previous) if previous.record == record => return Ok(()),
            Some(previous) => previous.lock.try_clone(),
            None => acquire_lock(&self.path),
        };
        let lock = lock.map_err(Error::from_io(&self.path))?;
        write_atomically(&self.path, ron_file::to_text(&record).as_bytes())?;
        *written = Some(LockedRecord { record, lock });
        Ok(())
    }
}

impl OrphanedRecovery {
    /// The unsaved session.
    pub fn get_session(&self) -> &Session {
        &self.record.session
    }

    /// Replaces the session of `workspace`, as one undo step, and its file.
    pub fn restore_into(&self, workspace: &mut Workspace) {
        workspace.history.push_state("restore unsaved work".into(), self.record.session.clone());
        workspace.file_state = self.record.file_state.clone();
    }

    /// Removes the recovery file.
    pub fn discard(self) -> Result<()> {
        remove_files(&self.path)
    }
}

fn acquire_lock(path: &Path) -> std::io::Result<File> {
    // Keywords and marks may be confidential.
    create_private_directory(path.parent().unwrap_or(path))?;
    let file = File::create(path.with_extension("lock"))?;
    file.try_lock()?;
    Ok(file)
}

fn remove_files(path: &Path) -> Result<()> {
    [path, &path.with_extension("lock")].iter().try_for_each(fs::remove_file).map_err(Error::from_io(path))
}
