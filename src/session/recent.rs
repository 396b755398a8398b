//! The sessions and corpora that were opened last.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::paths::{resolve_path, validate_unicode};
use crate::platform::create_private_directory;
use crate::storage::ron_file;
use crate::storage::write_atomically;
use crate::{Error, Result};

const MAX_PATH_COUNT: usize = 20;

/// A list of paths, the latest first.
#[derive(Default, Serialize, Deserialize)]
pub struct RecentFiles {
    paths: Vec<PathBuf>,
}

impl RecentFiles {
    /// The list at `list_path`. It is empty if that file is missing or damaged.
    pub fn load(list_path: &Path) -> Self {
        ron_file::load(list_path).unwrap_or_default()
    }

    /// The paths that still exist.
    pub fn iter_paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().map(PathBuf::as_path).filter(|path| path.is_file() || path.is_dir())
    }

    /// Moves `path` to the front of the list at `list_path`.
    pub fn record_path(list_path: &Path, path: &Path) -> Result<()> {
        let path = resolve_path(path)?;
        validate_unicode(&path)?;
        let mut list = Self::load(list_path);
        list.paths.retain(|other| *other != path);
        list.paths.insert(0, path);
        list.paths.truncate(MAX_PATH_COUNT);
        create_private_directory(list_path.parent().unwrap_or(list_path))
            .map_err(Error::from_io(list_path))?;
        write_atomically(list_path, ron_file::to_text(&list).as_bytes())
    }
}
