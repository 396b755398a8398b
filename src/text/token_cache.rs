//! A linear-probing hash table from short surface forms to tokens. Its memory latency dominates
//! tokenization, so unlike a library's table it finds an entry in one access, which can be prefetched.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use super::token::TokenIds;

pub const KEY_BYTES: usize = 16;
const INITIAL_SLOT_COUNT: usize = 1 << 8;
const MAX_LOAD_EIGHTHS: usize = 5;
/// 0x01 in every byte.
const ONES: u128 = u128::MAX / 0xFF;
/// Entry `n` has ones in its low `n` bytes.
const LENGTH_MASKS: [u128; KEY_BYTES + 1] = {
    let mut masks = [0; KEY_BYTES + 1];
    let mut length = 1;
    while length <= KEY_BYTES {
        masks[length] = masks[length - 1] << 8 | 0xFF;
        length += 1;
    }
    masks
};

/// A surface form's bytes, padded with zeros, which no word contains. `low` is 0 in an empty slot.
#[derive(Clone, Copy, Default, PartialEq, Hash)]
pub struct CacheKey {
    low: u64,
    high: u64,
}

impl CacheKey {
    /// The key of the first `length` bytes, from 1 to [`KEY_BYTES`]. `fold_case` applies to ASCII words only.
    #[inline(always)]
    pub fn new(bytes: &[u8], length: usize, fold_case: bool) -> Self {
        let window = bytes.first_chunk::<KEY_BYTES>().copied().unwrap_or_else(|| {
            let mut padded = [0; KEY_BYTES];
            padded[..length].copy_from_slice(&bytes[..length]);
            padded
        });
        let mask = LENGTH_MASKS[length];
        let key = u128::from_le_bytes(window) & mask;
        // Digits and the symbols in a word have bit 0x20 set already.
        let key = if fold_case && key & (0x80 * ONES) == 0 { key | mask & (0x20 * ONES) } else { key };
        Self { low: key as u64, high: (key >> 64) as u64 }
    }
}

#[derive(Clone, Copy, Default)]
struct Slot {
    key: CacheKey,
    token: TokenIds,
}

#[derive(Clone)]
pub struct TokenCache {
    slots: Vec<Slot>,
    entry_count: usize,
    hasher: RandomState,
}

impl TokenCache {
    pub fn new() -> Self {
        let slots = vec![Slot::default(); INITIAL_SLOT_COUNT];
        Self { slots, entry_count: 0, hasher: RandomState::default() }
    }

    /// Returns the hash of `key`.
    #[inline(always)]
    pub fn prefetch_slot(&self, key: CacheKey) -> usize {
        let hash = self.hasher.hash_one(key) as usize;
        prefetch_index::prefetch_index(&self.slots, hash & (self.slots.len() - 1));
        hash
    }

    #[inline(always)]
    pub fn get(&self, key: CacheKey, mut hash: usize) -> Option<TokenIds> {
        loop {
            match self.slots[hash & (self.slots.len() - 1)] {
                slot if slot.key == key => return Some(slot.token),
                slot if slot.key.low == 0 => return None,
                _ => hash = hash.wrapping_add(1),
            }
        }
    }

    /// `key` must be absent.
    pub fn insert(&mut self, key: CacheKey, token: TokenIds) {
        self.entry_count += 1;
        if 8 * self.entry_count > MAX_LOAD_EIGHTHS * self.slots.len() {
            let new_slots = vec![Slot::default(); 2 * self.slots.len()];
            let old_slots = std::mem::replace(&mut self.slots, new_slots);
            old_slots.into_iter().filter(|slot| slot.key.low != 0).for_each(|slot| self.store_entry(slot));
        }
        self.store_entry(Slot { key, token });
    }

    /// On a collision the lower word id keeps the slot: the word seen first is likely the more frequent.
    fn store_entry(&mut self, mut entry: Slot) {
        let mut hash = self.hasher.hash_one(entry.key) as usize;
        let index_mask = self.slots.len() - 1;
        while entry.key.low != 0 {
            let slot = &mut self.slots[hash & index_mask];
            if slot.key.low == 0 || slot.token.word_id > entry.token.word_id {
                std::mem::swap(slot, &mut entry);
            }
            hash = hash.wrapping_add(1);
        }
    }
}
