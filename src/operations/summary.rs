//! The line that says what a build has read.

use crate::ids::SourceIndex;
use crate::metadata::{format_count, format_thousands};
use crate::model::Model;

/// The format, the documents, the text columns, the language and the pretrained vectors of `model`.
pub fn summarize_corpus(model: &Model) -> String {
    let description = model.get_corpus_description();
    let documents = model.get_documents();
    let sources = model.get_sources();
    let mut parts = Vec::new();
    if !description.format.is_empty() {
        let suffix = if description.is_headerless { " with no header" } else { "" };
        parts.push(format!("{}{suffix}", description.format));
    }
    parts.push(format_count(sources.len(), "document"));
    parts.extend(sources.has_passages().then(|| format_count(documents.len(), "passage")));
    if !description.text_columns.is_empty() {
        let names = Vec::from_iter(description.text_columns.iter().map(|name| format!("{name:?}")));
        parts.push(format!("text from {}", names.join(" + ")));
    }
    parts.push(format!("language {}", model.get_analyzer().get_language()));
    parts.extend(model.get_pretrained().map(|vectors| format!("vectors {}", vectors.get_record().name)));
    let is_unlabeled =
        |source: &SourceIndex| sources.get_units(*source).iter().any(|&unit| !documents.is_labeled(unit));
    if let count @ 1.. = sources.iter().filter(is_unlabeled).count() {
        parts.push(format!("{} unlabeled and left out of measures against labels", format_thousands(count)));
    }
    parts.join(", ")
}
