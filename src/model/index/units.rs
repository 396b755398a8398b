//! The units of a model: whole documents, or their passages.

use std::ops::Range;

use crate::corpus::{Document, FieldRole, Split};
use crate::text::{PassageLength, split_passages};

pub struct Unit {
    /// Within the document's text.
    pub byte_range: Range<usize>,
    pub split: Split,
}

/// Appends the units of `document` to `units`.
pub fn append_units(document: &Document, passage_length: Option<PassageLength>, units: &mut Vec<Unit>) {
    let Document { text, labels, has_empty_label_list, split, fields, .. } = document;
    let Some(length) = passage_length else {
        return units.push(Unit { byte_range: 0..text.len(), split: *split });
    };
    // A label must not cross splits. Without one, every document contributes to the test split, so that a
    // blind check is a sample of the whole corpus even if that is a few books.
    let is_split_shared = !labels.is_empty()
        || *has_empty_label_list
        || fields.iter().any(|field| field.role == FieldRole::Split);
    units.extend(split_passages(text, length).into_iter().map(|byte_range| Unit {
        split: if is_split_shared { *split } else { Split::from_text(&text[byte_range.clone()]) },
        byte_range,
    }));
}
