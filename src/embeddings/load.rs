//! A choice of vectors → their table.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::choice::EmbeddingChoice;
use super::hub::{HubRepository, remove_corrupt_blob};
use super::table::{EmbeddingTable, TENSOR_FILE, TOKENIZER_FILE, compute_fingerprint};
use crate::error::{EmbeddingError, Error, Result};
use crate::progress::Progress;

const FILES: [&str; 2] = [TOKENIZER_FILE, TENSOR_FILE];
/// How long `Auto` waits for the hub's response before the build continues without vectors.
const AUTO_TIMEOUT: Duration = Duration::from_secs(4);

/// The vectors of `choice`, which are downloaded if necessary.
pub fn load_table(choice: &EmbeddingChoice, progress: Progress) -> Result<Option<EmbeddingTable>> {
    let Some(name) = choice.get_name() else { return Ok(None) };
    if is_directory(choice) {
        return EmbeddingTable::open(Path::new(name)).map(Some);
    }
    let locate_error = |error| match error {
        Error::Cancelled => error,
        error => Error::located(name, error),
    };
    let repository =
        HubRepository::new(name).ok_or_else(|| locate_error(EmbeddingError::UnknownSource.into()))?;
    if let Some(snapshot) = repository.find_snapshot(&FILES) {
        FILES.iter().try_for_each(|file| remove_corrupt_blob(&snapshot.join(file)))?;
    }
    let download = || {
        let max_wait = (*choice == EmbeddingChoice::Auto).then_some(AUTO_TIMEOUT);
        repository.download_snapshot(&FILES, max_wait, &|fraction| progress("Downloading vectors", fraction))
    };
    let snapshot = repository.find_snapshot(&FILES).map_or_else(download, Ok).map_err(locate_error)?;
    EmbeddingTable::open(&snapshot).map(Some)
}

/// The fingerprint of the vectors of `choice`, if they are on this machine.
pub fn find_local_fingerprint(choice: &EmbeddingChoice) -> Option<String> {
    let name = choice.get_name()?;
    let directory = if is_directory(choice) {
        PathBuf::from(name)
    } else {
        HubRepository::new(name)?.find_snapshot(&FILES)?
    };
    compute_fingerprint(&directory).ok()
}

fn is_directory(choice: &EmbeddingChoice) -> bool {
    matches!(choice, EmbeddingChoice::Named(name) if Path::new(name).is_dir())
}
