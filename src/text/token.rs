//! One occurrence of a word, by its ids in one lexicon.

use std::ops::Range;

#[derive(Clone, Copy, Default)]
pub struct TokenIds {
    pub word_id: u32,
    pub term_id: u32,
}

#[derive(Clone, Copy)]
pub struct Token {
    pub word_id: u32,
    pub term_id: u32,
    start: u32,
    end: u32,
}

impl Token {
    pub const MAX_OFFSET: usize = u32::MAX as usize;

    #[inline(always)]
    pub fn new(TokenIds { word_id, term_id }: TokenIds, span: &Range<usize>) -> Self {
        Self { word_id, term_id, start: span.start as u32, end: span.end as u32 }
    }

    /// The byte range in the text.
    #[inline]
    pub fn get_span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}
