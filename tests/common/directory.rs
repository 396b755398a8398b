//! A temporary directory.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

/// Deleted when its last clone is dropped.
#[derive(Clone)]
pub struct TestDirectory {
    root: PathBuf,
    _guard: Arc<TempDir>,
}

impl TestDirectory {
    pub fn new() -> Self {
        static DISABLE_DOWNLOADS: std::sync::Once = std::sync::Once::new();
        // SAFETY: tests read the environment only through `std::env`, which holds a lock.
        DISABLE_DOWNLOADS.call_once(|| unsafe { std::env::set_var("TDCS_EMBEDDINGS", "none") });
        let guard = TempDir::new().unwrap();
        Self { root: guard.path().canonicalize().unwrap(), _guard: guard.into() }
    }

    /// The directory's canonical path.
    pub fn get_root(&self) -> &Path {
        &self.root
    }

    pub fn get_path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// Creates missing parent directories, and returns the file's path.
    pub fn write_file(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.get_path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    #[track_caller]
    pub fn read_file(&self, name: &str) -> Vec<u8> {
        fs::read(self.get_path(name)).unwrap()
    }

    #[track_caller]
    pub fn read_text(&self, name: &str) -> String {
        fs::read_to_string(self.get_path(name)).unwrap()
    }
}
