//! Strings in one allocation, with ids in insertion order.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

#[derive(Clone, Default)]
pub struct StringList {
    text: String,
    end_offsets: Vec<usize>,
}

impl StringList {
    pub fn len(&self) -> usize {
        self.end_offsets.len()
    }

    #[inline]
    pub fn get(&self, id: u32) -> &str {
        let index = id as usize;
        &self.text[if index == 0 { 0 } else { self.end_offsets[index - 1] }..self.end_offsets[index]]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len() as u32).map(|id| self.get(id))
    }

    /// Returns the id of `text`.
    pub fn push(&mut self, text: &str) -> u32 {
        self.text.push_str(text);
        self.end_offsets.push(self.text.len());
        self.len() as u32 - 1
    }
}

#[derive(Clone, Default)]
pub struct Interner {
    pub strings: StringList,
    table: HashTable<Entry>,
    hasher: RandomState,
}

/// Storing `hash` avoids reading the strings when the table grows.
#[derive(Clone)]
struct Entry {
    id: u32,
    hash: u32,
}

impl Interner {
    pub fn intern(&mut self, text: &str) -> u32 {
        let hash = self.hasher.hash_one(text) as u32;
        self.find_by_hash(text, hash).unwrap_or_else(|| {
            let id = self.strings.push(text);
            self.table.insert_unique(widen_hash(hash), Entry { id, hash }, |entry| widen_hash(entry.hash));
            id
        })
    }

    pub fn find_id(&self, text: &str) -> Option<u32> {
        self.find_by_hash(text, self.hasher.hash_one(text) as u32)
    }

    fn find_by_hash(&self, text: &str, hash: u32) -> Option<u32> {
        let is_match = |entry: &Entry| entry.hash == hash && self.strings.get(entry.id) == text;
        self.table.find(widen_hash(hash), is_match).map(|entry| entry.id)
    }
}

/// The table reads both the high and the low bits of a hash.
fn widen_hash(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
