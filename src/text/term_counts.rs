//! The term frequencies of one document.

use super::lexicon::Lexicon;
use super::token::Token;

/// A document's length, excluding stop words.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct DocumentLength {
    /// The number of distinct terms.
    pub distinct_count: u32,
    /// The number of term occurrences.
    pub total_count: u32,
}

/// Reused from one document to the next.
#[derive(Default)]
pub struct TermCounts {
    /// The distinct terms, in order of first occurrence.
    term_ids: Vec<u32>,
    /// Indexed by term id, and zero for every term not in `term_ids`.
    counts: Vec<u32>,
    length: DocumentLength,
}

impl TermCounts {
    pub fn count_tokens(&mut self, lexicon: &Lexicon, tokens: &[Token]) {
        self.term_ids.iter().for_each(|&term_id| self.counts[term_id as usize] = 0);
        self.counts.resize(lexicon.get_term_count(), 0);
        self.term_ids.resize(tokens.len(), 0);
        let mut distinct_count = 0;
        // Branchless, because whether a term is new to the document is unpredictable.
        for token in tokens {
            let count = &mut self.counts[token.term_id as usize];
            self.term_ids[distinct_count] = token.term_id;
            distinct_count += usize::from(*count == 0);
            *count += 1;
        }
        self.term_ids.truncate(distinct_count);
        let mut length = DocumentLength::default();
        for (term_id, count) in self.iter() {
            let is_counted = u32::from(!lexicon.is_stop_term[term_id as usize]);
            length.distinct_count += is_counted;
            length.total_count += is_counted * count;
        }
        self.length = length;
    }

    /// Each distinct term id with its count.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u32, u32)> {
        self.term_ids.iter().map(|&term_id| (term_id, self.get_count(term_id)))
    }

    pub fn get_count(&self, term_id: u32) -> u32 {
        self.counts[term_id as usize]
    }

    pub fn get_length(&self) -> DocumentLength {
        self.length
    }
}
