//! The preview of the session's corpus.

use std::sync::Arc;

use crate::Result;
use crate::corpus::{CorpusPreview, preview_corpus};
use crate::source::Source;

/// Enough to fill a tall screen.
const ROW_COUNT: usize = 60;

pub struct PreviewResult {
    /// With an `error`, the last preview that succeeded, so that its columns can still be chosen.
    pub preview: Arc<CorpusPreview>,
    pub error: Option<String>,
}

impl PreviewResult {
    /// The index of the last text column or, without one, of the column with the longest cells.
    pub fn find_text_column(&self) -> usize {
        let CorpusPreview { description, rows, .. } = &*self.preview;
        let count_bytes =
            |index: usize| rows.iter().map(|row| row.get(index).map_or(0, String::len)).sum::<usize>();
        let is_text = |index: usize| description.text_columns.last() == Some(&description.columns[index]);
        (0..description.columns.len()).max_by_key(|&index| (is_text(index), count_bytes(index))).unwrap_or(0)
    }

    /// Fails only without a `previous` preview.
    pub fn new(source: &Source, previous: Option<Arc<CorpusPreview>>) -> Result<Self> {
        match (preview_corpus(&source.input, &source.read, ROW_COUNT), previous) {
            (Ok(preview), _) => Ok(Self { preview: Arc::new(preview), error: None }),
            (Err(error), Some(preview)) => Ok(Self { preview, error: Some(error.to_string()) }),
            (Err(error), None) => Err(error),
        }
    }
}
