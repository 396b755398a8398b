//! Ids that are unique across a corpus.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::{document::Document, location::SourceLocation, text_hash::TextHash};
use crate::error::{CorpusError, Result};

/// The id of a document that has none. Marks in saved sessions rely on it never changing.
pub fn derive_id(text: &str) -> String {
    TextHash::from_text(text).to_string()
}

/// If `id` has the form of a derived id, that id without the suffix that numbers the copies of its text.
pub fn strip_copy_suffix(id: &str) -> Option<&str> {
    let (hash, number) = id.split_once('-').unwrap_or((id, "1"));
    let is_hash = hash.len() == 16 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    (is_hash && number.parse::<u64>().is_ok()).then_some(hash)
}

/// The ids seen so far in one corpus.
pub struct IdRegistry {
    corpus_name: String,
    uses_by_hash: HashMap<u128, IdUses>,
}

struct IdUses {
    first_location: SourceLocation,
    count: u64,
}

impl IdRegistry {
    /// An empty registry, whose errors name `corpus_name`.
    pub fn new(corpus_name: &str) -> Self {
        Self { corpus_name: corpus_name.to_owned(), uses_by_hash: HashMap::default() }
    }

    /// Rejects an explicit id that repeats. A derived one that repeats gets the suffix `-2`, `-3`, ….
    pub fn register_id(&mut self, document: &mut Document) -> Result<()> {
        match self.uses_by_hash.entry(xxh3_128(document.id.as_bytes())) {
            Entry::Vacant(entry) => {
                entry.insert(IdUses { first_location: document.location.clone(), count: 1 });
                Ok(())
            }
            Entry::Occupied(mut entry) if document.is_id_derived => {
                entry.get_mut().count += 1;
                document.id = format!("{}-{}", document.id, entry.get().count);
                self.register_id(document)
            }
            Entry::Occupied(entry) => {
                let first_location = entry.get().first_location.to_string();
                let cause = CorpusError::DuplicateId { id: document.id.clone(), first_location };
                Err(document.location.locate_error(&self.corpus_name, cause))
            }
        }
    }
}
