//! Atomic file replacement.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use atomic_write_file::AtomicWriteFile;

use crate::error::StorageError;
use crate::{Error, Result, platform};

/// A large file is synced in the background at this interval, so that its commit has little to wait for.
const SYNC_INTERVAL_BYTES: usize = 8 << 20;
/// As on Linux.
const MAX_LINK_COUNT: usize = 40;

/// A file that replaces its target only on [`commit`](Self::commit), whatever happens to the process or disk.
pub struct AtomicFile {
    path: PathBuf,
    file: BufWriter<AtomicWriteFile>,
    unsynced_byte_count: usize,
    background_sync: Option<JoinHandle<io::Result<()>>>,
}

impl AtomicFile {
    /// Starts writing `path`, and creates its missing parent directories.
    pub fn create(path: &Path) -> Result<Self> {
        Self::open(path, &prepare_target(path)?, false)
    }

    pub(super) fn open(path: &Path, target: &Path, is_private: bool) -> Result<Self> {
        let mut options = AtomicWriteFile::options();
        if is_private {
            platform::restrict_to_owner(&mut options);
        }
        let file = options.read(true).open(target).map_err(Error::from_io(path))?;
        let file = BufWriter::with_capacity(1 << 16, file);
        Ok(Self { path: path.to_owned(), file, unsynced_byte_count: 0, background_sync: None })
    }

    /// Syncs the file and renames it to its target.
    pub fn commit(mut self) -> Result<()> {
        self.join_background_sync().map_err(Error::from_io(&self.path))?;
        let file = self.file.into_inner().map_err(io::IntoInnerError::into_error);
        file.and_then(AtomicWriteFile::commit).map_err(Error::from_io(&self.path))
    }

    /// The operating system reports a failed write only once, so no sync's result may be dropped.
    fn join_background_sync(&mut self) -> io::Result<()> {
        self.background_sync.take().map_or(Ok(()), |sync| sync.join().expect("a sync does not panic"))
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.unsynced_byte_count >= SYNC_INTERVAL_BYTES
            && self.background_sync.as_ref().is_none_or(JoinHandle::is_finished)
        {
            self.join_background_sync()?;
            let file = self.file.get_ref().try_clone()?;
            self.background_sync = Some(thread::Builder::new().spawn(move || file.sync_data())?);
            self.unsynced_byte_count = 0;
        }
        self.file.write(bytes).inspect(|byte_count| self.unsynced_byte_count += byte_count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes).map_err(Error::from_io(path))?;
    file.commit()
}

/// Rejects a non-empty file at `path` that fails `validate_kind`: it may be the only copy of other data.
pub fn ensure_replaceable(path: &Path, validate_kind: impl FnOnce() -> Result<()>) -> Result<()> {
    let has_content = path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0);
    let (location, message) = match has_content.then(validate_kind) {
        None | Some(Ok(())) => return Ok(()),
        Some(Err(Error::Located { location, cause })) => (location, cause.to_string()),
        Some(Err(cause)) => (path.display().to_string(), cause.to_string()),
    };
    // The remedy in `cause; remedy` is for reading the file, and does not apply.
    let reason = message.rsplit_once("; ").map_or(&*message, |(cause, _)| cause).to_owned();
    Err(Error::located(location, StorageError::NotOverwritten { reason }))
}

/// The canonical path of the file that writing `path` replaces or creates. Creates its missing directories.
pub(super) fn prepare_target(path: &Path) -> Result<PathBuf> {
    // Links are followed one by one, because `canonicalize` fails on one whose target does not exist yet.
    let mut target = std::path::absolute(path).map_err(Error::from_io(path))?;
    for _ in 0..MAX_LINK_COUNT {
        let Ok(destination) = fs::read_link(&target) else { break };
        target.pop();
        target.push(destination);
    }
    let is_regular = !target.is_symlink() && (target.is_file() || !path.exists());
    let Some((directory, name)) = target.parent().zip(target.file_name()).filter(|_| is_regular) else {
        return Err(Error::located(path.display(), StorageError::NotRegularFile));
    };
    // Creating `missing` would make `missing/../file` resolve to a file that has not been checked.
    if !directory.ancestors().any(|part| part.ends_with("..") && !part.exists()) {
        fs::create_dir_all(directory).map_err(Error::from_io(directory))?;
    }
    target.canonicalize().or_else(|_| Ok(directory.canonicalize()?.join(name))).map_err(Error::from_io(path))
}

#[cfg(test)]
#[path = "../../tests/unit/atomic_file.rs"]
mod tests;
