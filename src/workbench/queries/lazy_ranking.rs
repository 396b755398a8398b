//! Documents by descending score. Only the blocks that are read get sorted.

use std::collections::BTreeSet;
use std::sync::Mutex;

use crate::ids::DocumentIndex;
use crate::workbench::jobs::lock_mutex;

const BLOCK_SIZE: usize = 256;

pub struct LazyRanking(Mutex<PartialOrder>);

struct PartialOrder {
    /// The score's sort key in the high half, and the document in the low half.
    keys: Vec<u64>,
    /// The ranks at which `keys` is partitioned.
    boundaries: BTreeSet<usize>,
    sorted_blocks: BTreeSet<usize>,
}

impl PartialOrder {
    fn partition_at(&mut self, rank: usize) {
        if let Some(&start) = self.boundaries.range(..=rank).next_back()
            && let Some(&end) = self.boundaries.range(rank..).next()
            && self.boundaries.insert(rank)
        {
            self.keys[start..end].select_nth_unstable(rank - start);
        }
    }
}

/// The key increases as `score` decreases.
fn encode_key(score: f32, document: DocumentIndex) -> u64 {
    let bits = (score + 0.0).to_bits();
    u64::from(if bits >> 31 == 0 { !bits & !(1 << 31) } else { bits }) << 32 | document.to_usize() as u64
}

fn decode_document(key: &u64) -> DocumentIndex {
    DocumentIndex::new(*key as u32 as usize)
}

impl LazyRanking {
    /// `scores` has an entry for every document of the model.
    pub fn new(scores: &[f32], documents: impl Iterator<Item = DocumentIndex>) -> Self {
        let keys: Vec<u64> = documents.map(|document| encode_key(scores[document], document)).collect();
        let boundaries = BTreeSet::from([0, keys.len()]);
        let ranking = Self(Mutex::new(PartialOrder { keys, boundaries, sorted_blocks: BTreeSet::new() }));
        // Sorts the first block here, off the UI thread.
        ranking.get_document(0);
        ranking
    }

    pub fn len(&self) -> usize {
        lock_mutex(&self.0).keys.len()
    }

    pub fn get_document(&self, rank: usize) -> Option<DocumentIndex> {
        let mut order = lock_mutex(&self.0);
        let start = rank / BLOCK_SIZE * BLOCK_SIZE;
        if rank < order.keys.len() && order.sorted_blocks.insert(start) {
            let end = order.keys.len().min(start + BLOCK_SIZE);
            order.partition_at(end);
            order.partition_at(start);
            order.keys[start..end].sort_unstable();
        }
        order.keys.get(rank).map(decode_document)
    }

    pub fn count_documents(&self, predicate: impl Fn(DocumentIndex) -> bool) -> usize {
        lock_mutex(&self.0).keys.iter().filter(|key| predicate(decode_document(key))).count()
    }
}

#[cfg(test)]
#[path = "../../../tests/unit/lazy_ranking.rs"]
mod tests;
