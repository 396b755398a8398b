//! Every document's terms and counts, in corpus order.

use std::ops::Range;

use rayon::prelude::*;

use crate::linalg::sparse::SparseRow;
use crate::text::DocumentLength;

/// The terms of consecutive documents, with the term ids of one worker.
#[derive(Default)]
pub struct Batch {
    pub worker_index: usize,
    pub terms: Vec<u32>,
    pub counts: Vec<u8>,
    pub spans: Vec<Range<usize>>,
    pub lengths: Vec<DocumentLength>,
}

struct BatchExtent {
    worker_index: usize,
    entry_count: usize,
}

#[derive(Default)]
pub struct ForwardIndex {
    terms: Vec<u32>,
    counts: Vec<u8>,
    spans: Vec<Range<usize>>,
    batches: Vec<BatchExtent>,
}

impl ForwardIndex {
    pub fn append_batch(&mut self, batch: Batch) {
        let offset = self.terms.len();
        self.spans.extend(batch.spans.into_iter().map(|span| offset + span.start..offset + span.end));
        self.batches.push(BatchExtent { worker_index: batch.worker_index, entry_count: batch.terms.len() });
        self.terms.extend(batch.terms);
        self.counts.extend(batch.counts);
    }

    pub fn get_row(&self, position: u32) -> SparseRow<'_, u8> {
        let span = &self.spans[position as usize];
        SparseRow { columns: &self.terms[span.clone()], values: &self.counts[span.clone()] }
    }

    /// Replaces each worker's term ids through `id_maps[worker_index]`.
    pub fn remap_terms(&mut self, id_maps: &[Vec<u32>]) {
        let mut rest = &mut self.terms[..];
        let chunks = self.batches.iter().filter_map(|batch| rest.split_off_mut(..batch.entry_count));
        Vec::from_iter(chunks).into_par_iter().zip(&self.batches).for_each(|(terms, batch)| {
            terms.iter_mut().for_each(|term| *term = id_maps[batch.worker_index][*term as usize]);
        });
    }

    /// Empties the rows at `positions`, and frees their memory.
    pub fn clear_rows(&mut self, positions: &[u32]) {
        positions.iter().for_each(|&position| self.spans[position as usize] = 0..0);
        let mut end = 0;
        for span in &mut self.spans {
            self.terms.copy_within(span.clone(), end);
            self.counts.copy_within(span.clone(), end);
            *span = end..end + span.len();
            end = span.end;
        }
        self.terms.truncate(end);
        self.counts.truncate(end);
        self.terms.shrink_to_fit();
        self.counts.shrink_to_fit();
    }
}
