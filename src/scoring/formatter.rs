//! The interface of an output format.

use super::document_scores::DocumentScores;
use crate::corpus::Document;

pub trait RowFormatter: Sync {
    fn format_header(&self) -> Vec<u8>;

    /// The byte offset in a row of an id that needs no escapes.
    fn get_id_offset(&self) -> usize;

    /// Whether a program would read another id from the row.
    fn is_id_changed(&self, _id: &str) -> bool {
        false
    }

    fn write_row(&self, output: &mut Vec<u8>, document: &Document, scores: &DocumentScores);
}
