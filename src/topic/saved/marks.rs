//! Marks in a topic file. The file is made to be passed on, so it names documents by pseudonyms.

use std::collections::BTreeMap;

use crate::Result;
use crate::corpus::{compute_pseudonym, strip_copy_suffix};
use crate::model::{Model, TextHashes};
use crate::topic::definition::Definition;

/// The key of a document's mark. A stream does not number the copies of a text without an id before it scores
/// them, so they share one key.
pub fn compute_mark_key(id: &str, text: &str) -> String {
    compute_pseudonym(strip_copy_suffix(id).unwrap_or(id), text)
}

/// `definition` with a pseudonym for each marked id, and without the marks that `model` lacks.
pub fn pseudonymize_marks(definition: &Definition, model: &Model) -> Result<Definition> {
    let documents = model.get_documents();
    let sources = model.get_sources();
    let mut marks = BTreeMap::new();
    let mut text_hashes = TextHashes::default();
    for mark in definition.resolve_marks(documents) {
        let key = compute_mark_key(
            sources.get_id(sources.get_source(mark.document)),
            documents.get_text(mark.document)?,
        );
        text_hashes.0.insert(key.clone(), documents.compute_text_hash(mark.document)?);
        marks.entry(key).or_insert(mark.is_relevant);
    }
    Ok(Definition { marks, text_hashes, ..definition.clone() })
}
