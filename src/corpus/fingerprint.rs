//! The content hash of a file or directory.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::formats::{FileEntry, list_directory};
use super::input::{Input, map_file};
use crate::{Error, Result};

/// A smaller file is faster to read than to map; a larger one may not fit in memory.
const MIN_MAPPED_BYTES: u64 = 1 << 20;

/// A hash of everything that the reader would read, or `None` for a pipe, which can be read only once.
pub fn compute_fingerprint(input: &Input) -> Result<Option<u128>> {
    match input {
        Input::Stdin => Ok(None),
        Input::Embedded { bytes, .. } => Ok(Some(xxh3_128(bytes))),
        Input::Path(path) => match path.metadata().map_err(Error::from_io(path))? {
            metadata if metadata.is_dir() => hash_directory(path).map(Some),
            metadata if metadata.is_file() => Ok(Some(xxh3_128(&map_file(path)?))),
            _ => Ok(None),
        },
    }
}

/// The files that are read as the corpus in the directory `root`.
pub fn list_input_files(root: &Path) -> Result<Vec<PathBuf>> {
    Ok(list_directory(root)?.files.into_iter().map(|file| file.path).collect())
}

fn hash_directory(root: &Path) -> Result<u128> {
    let files = list_directory(root)?.files;
    let hash_file = |file: &FileEntry| match file.size {
        ..MIN_MAPPED_BYTES => Ok(xxh3_128(&file.read_bytes()?)),
        _ => Ok(xxh3_128(&map_file(&file.path)?)),
    };
    let content_hashes: Vec<u128> = files.par_iter().map(hash_file).collect::<Result<_>>()?;
    let mut hasher = Xxh3::new();
    for (file, content_hash) in files.iter().zip(content_hashes) {
        hasher.update(&xxh3_128(file.name.as_bytes()).to_le_bytes());
        hasher.update(&content_hash.to_le_bytes());
    }
    Ok(hasher.digest128())
}
