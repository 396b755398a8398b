//! Checks whether a column that was detected by its name identifies the documents.

use foldhash::HashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::{columns, document::Document};

/// How much of a corpus is checked for a column named `id`. Later duplicates are errors.
const MAX_CHECKED_BYTES: usize = 2 << 20;
/// A column named `id` is rejected at this many conflicts. One conflict is an error in the data.
const MIN_CONFLICT_COUNT: usize = 2;

pub struct IdCheck {
    is_guessed: bool,
    text_hashes_by_id: HashMap<u128, u64>,
    repeat_count: usize,
    /// The repeats that have another text.
    conflict_count: usize,
}

impl IdCheck {
    pub fn new(column: &str) -> Self {
        let is_guessed = columns::is_guessed_id(column);
        Self { is_guessed, text_hashes_by_id: HashMap::default(), repeat_count: 0, conflict_count: 0 }
    }

    pub fn get_max_bytes(&self) -> usize {
        if self.is_guessed { usize::MAX } else { MAX_CHECKED_BYTES }
    }

    pub fn add_document(&mut self, document: &Document) {
        if document.is_id_derived {
            return;
        }
        let text_hash = xxh3_64(document.text.as_bytes());
        if let Some(previous) = self.text_hashes_by_id.insert(xxh3_128(document.id.as_bytes()), text_hash) {
            self.repeat_count += 1;
            self.conflict_count += usize::from(previous != text_hash);
        }
    }

    /// Records a value that cannot be an id.
    pub fn add_invalid_id(&mut self) {
        self.repeat_count += 1;
    }

    pub fn is_rejected(&self) -> bool {
        if self.is_guessed { self.repeat_count > 0 } else { self.conflict_count >= MIN_CONFLICT_COUNT }
    }
}
