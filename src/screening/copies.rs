//! Documents with the same text, which are offered once and marked together.

use crate::Result;
use crate::ids::DocumentIndex;
use crate::model::Documents;
use crate::topic::Definition;

/// Every document with the text of `document`, itself included, in ascending order.
pub fn find_copies(documents: Documents, document: DocumentIndex) -> Result<Vec<DocumentIndex>> {
    let hash = documents.compute_text_hash(document)?;
    let lengths = documents.get_lengths();
    let mut copies = Vec::new();
    for other in documents.get_all().iter().filter(|&other| lengths[other] == lengths[document]) {
        if documents.compute_text_hash(other)? == hash {
            copies.push(other);
        }
    }
    Ok(copies)
}

/// [`Definition::set_mark`] for `document` and its copies.
pub fn mark_copies(
    definition: &mut Definition,
    documents: Documents,
    document: DocumentIndex,
    is_relevant: Option<bool>,
) -> Result<()> {
    let copies = find_copies(documents, document)?;
    copies.iter().try_for_each(|&copy| definition.set_mark(documents, copy, is_relevant))
}
