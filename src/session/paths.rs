//! The paths that session files store.

use std::ffi::OsStr;
use std::path::{self, Component, Path, PathBuf};

use crate::error::SessionError;
use crate::{Error, Result};

pub fn validate_unicode(path: &Path) -> Result<()> {
    path.to_str().map(drop).ok_or_else(|| Error::located(path.display(), SessionError::NonUnicodePath))
}

pub fn resolve_parent(file: &Path) -> Result<PathBuf> {
    let mut directory = file.canonicalize().or_else(|_| resolve_path(file))?;
    directory.pop();
    Ok(directory)
}

/// An absolute path with the symlinks of its existing ancestors resolved, so that `..` has its usual meaning.
pub fn resolve_path(path: &Path) -> Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in path::absolute(path).map_err(Error::from_io(path))?.components() {
        resolved = resolved.canonicalize().unwrap_or(resolved);
        if component == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(component);
        }
    }
    Ok(resolved)
}

/// `path` relative to `directory`, or unchanged if they have different roots, as on two Windows drives.
pub fn make_relative(path: &Path, directory: &Path) -> PathBuf {
    let has_same_root = path.components().next() == directory.components().next();
    let Some(relative) = pathdiff::diff_paths(path, directory).filter(|_| has_same_root) else {
        return path.to_owned();
    };
    // Every system reads `/`, so a session that Windows wrote opens elsewhere.
    Vec::from_iter(relative.iter()).join(OsStr::new("/")).into()
}
