//! The next document to read, and the recall so far.

use super::state::Screening;
use super::stopping::{ReadingProgress, RecallEstimate};
use crate::Result;
use crate::ids::DocumentIndex;
use crate::linalg::vector::select_top_k;
use crate::topic::Distillation;

/// A most-likely-first reading at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct ScreeningStatus {
    /// The most likely document that is neither marked nor skipped, from any split.
    pub next_document: Option<DocumentIndex>,
    /// What was read.
    pub progress: ReadingProgress,
    /// What remains.
    pub estimate: RecallEstimate,
}

impl ScreeningStatus {
    /// The status under the marks of `topic`. The `skipped` documents are not offered, and count as unread.
    pub fn new(topic: &Distillation, screening: &Screening, skipped: &[DocumentIndex]) -> Result<Self> {
        let mut queue = ReadingQueue::new(topic)?;
        let progress = screening.compute_progress(&topic.definition, topic.get_model().get_documents())?;
        let estimate = progress.estimate_recall();
        skipped.iter().for_each(|&document| queue.remove_document(document));
        Ok(Self { next_document: queue.select_documents(1).pop(), progress, estimate })
    }
}

/// The ranking keys of the unmarked documents.
pub(super) struct ReadingQueue(Vec<f32>);

impl ReadingQueue {
    pub fn new(topic: &Distillation) -> Result<Self> {
        let mut queue = Self(topic.compute_screening_keys()?);
        let marks = topic.definition.resolve_marks(topic.get_model().get_documents());
        marks.for_each(|mark| queue.remove_document(mark.document));
        Ok(queue)
    }

    /// The `max_count` most likely documents, in descending order.
    pub fn select_documents(&self, max_count: usize) -> Vec<DocumentIndex> {
        select_top_k(&self.0, max_count, f32::MIN).into_iter().map(DocumentIndex::new).collect()
    }

    pub fn remove_document(&mut self, document: DocumentIndex) {
        self.0[document] = f32::NEG_INFINITY;
    }
}
