//! The scores of several topics for the same documents.

use ndarray::Array2;
use rayon::prelude::*;

use super::params::BLOCK_DOCUMENT_COUNT;
use crate::Result;
use crate::ids::{DocumentIndex, DocumentRange};
use crate::linalg::dense;
use crate::model::Model;
use crate::topic::{Ranker, ScoredDocuments};

pub struct ScoreBlock {
    pub range: DocumentRange,
    pub topics: Vec<ScoredDocuments>,
}

impl ScoreBlock {
    pub fn new(rankers: &[Ranker], range: DocumentRange) -> Result<Self> {
        let topics = rankers.par_iter().map(|ranker| ranker.score_documents(range)).collect::<Result<_>>()?;
        Ok(Self { range, topics })
    }

    /// The ranking keys, with a row for each document and a column for each topic.
    pub fn to_matrix(&self) -> Array2<f32> {
        let mut columns = dense::allocate_zeros(self.topics.len(), self.range.len());
        let pairs = dense::par_rows_mut(&mut columns).zip(&self.topics);
        pairs.for_each(|(column, scored)| column.copy_from_slice(scored.get_ranking_keys()));
        dense::transpose_matrix(columns.view())
    }

    /// The indices of the topics that `document` matches.
    pub fn iter_matching_topics(&self, document: DocumentIndex) -> impl Iterator<Item = usize> {
        (0..self.topics.len()).filter(move |&topic_index| self.topics[topic_index].is_match(document))
    }

    /// Whether each document matches any topic, indexed by its offset in the range.
    pub fn flag_matched_documents(&self) -> Vec<bool> {
        let mut flags = vec![false; self.range.len()];
        let matches = self.topics.iter().flat_map(ScoredDocuments::iter_matches);
        matches.for_each(|document| flags[self.range.get_offset(document)] = true);
        flags
    }

    pub fn count_matched_documents(&self) -> usize {
        self.flag_matched_documents().into_iter().filter(|&is_matched| is_matched).count()
    }
}

/// All documents of `model`, in ranges that bound the memory of a [`ScoreBlock`].
pub fn iter_block_ranges(model: &Model) -> impl Iterator<Item = DocumentRange> + use<> {
    let document_count = model.get_documents().len();
    let starts = (0..document_count).step_by(BLOCK_DOCUMENT_COUNT);
    starts.map(move |start| DocumentRange::new(start..document_count).take_prefix(BLOCK_DOCUMENT_COUNT))
}

pub fn iter_rows(matrix: &Array2<f32>) -> impl ExactSizeIterator<Item = &[f32]> {
    let column_count = matrix.ncols();
    (0..matrix.nrows()).map(move |row| &dense::as_slice(matrix)[row * column_count..][..column_count])
}
