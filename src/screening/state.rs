//! The order in which documents were read. Their marks are in the topic's definition.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::copies::mark_copies;
use super::stopping::ReadingProgress;
use crate::Result;
use crate::ids::DocumentIndex;
use crate::model::{DocumentLinker, Documents, TextHashes};
use crate::topic::Definition;

/// The documents that were offered most likely first. Only these are evidence for the stopping test.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Screening {
    /// Ascending in the order of reading, by document id.
    positions: BTreeMap<String, u32>,
    text_hashes: TextHashes,
}

impl Screening {
    /// Whether no document was read.
    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    /// Marks the offered `document` and its copies, in any split, and appends it to the order of reading.
    pub fn record_mark(
        &mut self,
        definition: &mut Definition,
        documents: Documents,
        document: DocumentIndex,
        is_relevant: bool,
    ) -> Result<()> {
        mark_copies(definition, documents, document, Some(is_relevant))?;
        definition.use_test_marks = true;
        let position = self.positions.values().max().map_or(0, |last| last.saturating_add(1));
        self.positions.insert(self.text_hashes.record_document(documents, document)?, position);
        Ok(())
    }

    /// Moves the entries to the ids that their texts have in the model of `linker`.
    pub fn link_positions(&mut self, linker: &mut DocumentLinker) -> Result<()> {
        linker.link_entries(&mut self.positions, &mut self.text_hashes)
    }

    /// The marks of `definition` in the order of reading. All copies of a text count as one document.
    pub fn compute_progress(&self, definition: &Definition, documents: Documents) -> Result<ReadingProgress> {
        let mut relevant_texts = HashSet::default();
        let mut unread_count = documents.len();
        let mut read_marks = Vec::new();
        for mark in definition.resolve_marks(documents) {
            unread_count -= 1;
            if mark.is_relevant {
                relevant_texts.insert(documents.compute_text_hash(mark.document)?);
            }
            if let Some(&position) = self.positions.get(documents.get_id(mark.document)) {
                read_marks.push((position, mark.is_relevant));
            }
        }
        read_marks.sort_unstable();
        let outcomes = read_marks.into_iter().map(|(_, is_relevant)| is_relevant).collect();
        Ok(ReadingProgress { outcomes, found_count: relevant_texts.len(), unread_count })
    }
}
