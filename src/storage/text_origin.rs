//! Writing a copy of a corpus's texts without exposing or replacing the corpus.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::atomic_file::{AtomicFile, prepare_target};
use crate::error::StorageError;
use crate::{Error, Result, platform};

/// The file or directory that texts were read from. The default is none, as for a pipe.
#[derive(Clone, Debug, Default)]
pub struct TextOrigin(Option<PathBuf>);

impl TextOrigin {
    pub fn from_path(path: &Path) -> Self {
        Self(path.canonicalize().ok())
    }

    /// Starts writing `path`, for its owner only unless every user can read the origin.
    pub fn create_file(&self, path: &Path) -> Result<AtomicFile> {
        let target = prepare_target(path)?;
        let Some(origin) = &self.0 else { return AtomicFile::open(path, &target, true) };
        if target == *origin {
            return Err(Error::located(path.display(), StorageError::OutputIsInput));
        }
        // The next run would read the file as a document. It skips models.
        if target.starts_with(origin) && target.extension().is_none_or(|extension| extension != "tdcs") {
            return Err(Error::located(path.display(), StorageError::OutputInsideInput));
        }
        AtomicFile::open(path, &target, !is_public(origin, &target))
    }
}

/// Whether every user who can reach the directory of `target` can read all of `origin`.
fn is_public(origin: &Path, target: &Path) -> bool {
    let is_public_path = |path: &Path| path.metadata().is_ok_and(|metadata| platform::is_public(&metadata));
    origin.ancestors().take_while(|directory| !target.starts_with(directory)).all(is_public_path)
        && WalkDir::new(origin).into_iter().all(|entry| entry.is_ok_and(|entry| is_public_path(entry.path())))
}
