//! Every term's postings.

use super::forward::ForwardIndex;
use crate::Result;
use crate::ids::TermId;
use crate::model::format::Section;
use crate::model::postings::Postings;
use crate::model::writer::ModelWriter;

#[derive(Default)]
pub struct InvertedIndex {
    offsets: Vec<u64>,
    documents: Vec<u32>,
    counts: Vec<u8>,
}

impl InvertedIndex {
    /// `positions` orders the rows of `forward`, and `term_ids` maps its terms to indices of `offsets`.
    pub fn new(forward: &ForwardIndex, positions: &[u32], term_ids: &[u32], offsets: Vec<u64>) -> Self {
        let mut cursors = Vec::from_iter(term_ids.iter().map(|&term| offsets[term as usize] as usize));
        let entry_count = offsets[term_ids.len()] as usize;
        let mut index = Self { offsets, documents: vec![0; entry_count], counts: vec![0; entry_count] };
        for (document, &position) in (0..).zip(positions) {
            let row = forward.get_row(position);
            for (&term, &count) in row.columns.iter().zip(row.values) {
                let cursor = &mut cursors[term as usize];
                index.documents[*cursor] = document;
                index.counts[*cursor] = count;
                *cursor += 1;
            }
        }
        index
    }

    pub fn get_postings(&self, term: TermId) -> Postings<'_> {
        let range = self.offsets[term] as usize..self.offsets[term.to_usize() + 1] as usize;
        let documents = bytemuck::cast_slice(&self.documents[range.clone()]).into();
        Postings { documents, counts: self.counts[range].into() }
    }

    pub fn write(&self, writer: &mut ModelWriter) -> Result<()> {
        writer.append(Section::PostingOffsets, &self.offsets)?;
        writer.append(Section::PostingDocuments, &self.documents)?;
        writer.append(Section::PostingCounts, &self.counts)
    }
}
