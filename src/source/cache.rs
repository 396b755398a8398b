//! The model cache: one file for each content and set of options, with least-recently-used eviction.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use etcetera::BaseStrategy;
use xxhash_rust::xxh3::xxh3_128;

use crate::error::ParameterError;
use crate::model::Model;
use crate::platform::{build_change_key, create_private_directory};
use crate::storage::{AtomicFile, write_atomically};
use crate::{Error, Result};

const MODEL_EXTENSION: &str = "tdcs";
const FINGERPRINT_EXTENSION: &str = "hash";
const EXTENSIONS: [&str; 2] = [MODEL_EXTENSION, FINGERPRINT_EXTENSION];
const MAX_FILE_COUNT: usize = 200;
/// A smaller file is fast to hash.
const MIN_MEMOIZED_BYTES: u64 = 64 << 20;
/// A temporary file that has not been modified for this long belongs to no running build.
const ORPHAN_AGE: Duration = Duration::from_hours(24);

/// A directory of models.
#[derive(Clone, Debug)]
pub struct Cache {
    /// Its path.
    pub directory: PathBuf,
    /// The size limit, enforced after each build. The newest model is kept regardless of its size.
    pub max_bytes: u64,
}

/// A file in the cache.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct CacheEntry {
    pub path: PathBuf,
    pub byte_count: u64,
    pub last_used: SystemTime,
}

impl Cache {
    /// The environment variable that sets the size limit in megabytes.
    pub const SIZE_VARIABLE: &str = "TDCS_CACHE_MB";
    /// The size limit if that variable is unset.
    pub const DEFAULT_MEGABYTES: u64 = 8 << 10;

    /// `tdcs/models` under `XDG_CACHE_HOME` or its default. `None` for a user with no home directory.
    pub fn from_environment() -> Result<Option<Self>> {
        let setting = std::env::var_os(Self::SIZE_VARIABLE).unwrap_or_default();
        let megabytes = match setting.to_string_lossy().trim() {
            "" => Self::DEFAULT_MEGABYTES,
            text => text.parse().map_err(|_| {
                ParameterError::new(Self::SIZE_VARIABLE, format!("{text:?}"), "whole megabytes, as in 2000")
            })?,
        };
        let Ok(base) = etcetera::choose_base_strategy() else { return Ok(None) };
        let directory = base.cache_dir().join("tdcs").join("models");
        Ok(Some(Self { directory, max_bytes: megabytes.saturating_mul(1 << 20) }))
    }

    /// The cached models, most recently used first.
    pub fn list_models(&self) -> Vec<CacheEntry> {
        self.list_entries(MODEL_EXTENSION)
    }

    /// Removes every file that the cache wrote.
    pub fn clear(&self) -> Result<()> {
        let entries = EXTENSIONS.into_iter().flat_map(|extension| self.list_entries(extension));
        let mut paths = entries.map(|entry| entry.path).chain(self.list_orphans());
        paths.try_for_each(|path| fs::remove_file(&path).map_err(Error::from_io(&path)))
    }

    /// The path of the model for `key`, or `None` if it neither exists nor can be created.
    pub(super) fn prepare_path(&self, key: &str) -> Option<PathBuf> {
        let path = self.build_path(key, MODEL_EXTENSION);
        // Models contain the corpora's texts, so the directory is private.
        let is_writable =
            || create_private_directory(&self.directory).is_ok() && AtomicFile::create(&path).is_ok();
        (path.exists() || is_writable()).then_some(path)
    }

    /// `None` if the model is missing or corrupt. A corrupt file is removed, so that it can be rebuilt.
    pub(super) fn open_model(&self, path: &Path) -> Option<Model> {
        let model = Model::open_cache_entry(path).inspect_err(|_| _ = fs::remove_file(path)).ok()?;
        // In a read-only cache, the eviction order does not matter.
        let _ = File::options().append(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
        Some(model)
    }

    /// Keeps the new model at `path` if it `is_valid`, and evicts the other entries that exceed the limits.
    pub(super) fn commit_and_evict(&self, path: &Path, is_valid: bool) {
        let mut evicted = Vec::from_iter(self.list_orphans().chain((!is_valid).then(|| path.to_owned())));
        for extension in EXTENSIONS {
            let mut total_bytes = 0;
            for (rank, entry) in self.list_entries(extension).into_iter().enumerate() {
                total_bytes += entry.byte_count;
                if (total_bytes > self.max_bytes || rank >= MAX_FILE_COUNT) && entry.path != path {
                    evicted.push(entry.path);
                }
            }
        }
        // Another process may be evicting the same files.
        evicted.iter().for_each(|path| _ = fs::remove_file(path));
    }

    /// Moves the entry at `path` to that of `key`. If this fails, the next open only builds again.
    pub(super) fn rename_entry(&self, path: &Path, key: &str) {
        let _ = fs::rename(path, self.build_path(key, MODEL_EXTENSION));
    }

    /// Skips `hash_file` for a large file that has not changed since it was last hashed.
    pub(super) fn memoize_hash(&self, path: &Path, hash_file: impl Fn() -> Result<String>) -> Result<String> {
        let metadata = path.metadata().ok().filter(|file| file.is_file() && file.len() >= MIN_MEMOIZED_BYTES);
        let Some(key) = metadata.as_ref().and_then(build_change_key) else { return hash_file() };
        let memo_path = self.build_path(&key, FINGERPRINT_EXTENSION);
        if let Some(fingerprint) = fs::read_to_string(&memo_path).ok().filter(|text| is_hash(text)) {
            return Ok(fingerprint);
        }
        let fingerprint = hash_file()?;
        // If this fails, the next open only takes longer.
        let _ = create_private_directory(&self.directory)
            .map(|()| write_atomically(&memo_path, fingerprint.as_bytes()));
        Ok(fingerprint)
    }

    fn build_path(&self, key: &str, extension: &str) -> PathBuf {
        self.directory.join(format!("{:032x}.{extension}", xxh3_128(key.as_bytes())))
    }

    fn list_entries(&self, extension: &str) -> Vec<CacheEntry> {
        self.list_files(|name| is_entry_name(name, extension))
    }

    /// The temporary files of killed builds, on systems without anonymous files: `.NAME.XXXXXX`.
    fn list_orphans(&self) -> impl Iterator<Item = PathBuf> {
        let temporary_files = self.list_files(|name| {
            let parts = name.strip_prefix('.').and_then(|name| name.rsplit_once('.'));
            parts.is_some_and(|(target, _)| is_entry_name(target, MODEL_EXTENSION))
        });
        let is_orphan = |entry: &CacheEntry| entry.last_used.elapsed().is_ok_and(|age| age > ORPHAN_AGE);
        temporary_files.into_iter().filter(is_orphan).map(|entry| entry.path)
    }

    fn list_files(&self, predicate: impl Fn(&str) -> bool) -> Vec<CacheEntry> {
        let read_entry = |path: PathBuf| {
            path.file_name()?.to_str().filter(|name| predicate(name))?;
            let metadata = path.metadata().ok()?;
            Some(CacheEntry { byte_count: metadata.len(), last_used: metadata.modified().ok()?, path })
        };
        let files = fs::read_dir(&self.directory).into_iter().flatten().flatten();
        let mut entries = Vec::from_iter(files.filter_map(|file| read_entry(file.path())));
        entries.sort_by_key(|entry| Reverse(entry.last_used));
        entries
    }
}

/// Whether the cache could have generated `name`, so that a user's own file is never removed.
fn is_entry_name(name: &str, extension: &str) -> bool {
    name.split_once('.').is_some_and(|(key, suffix)| suffix == extension && is_hash(key))
}

fn is_hash(text: &str) -> bool {
    text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
