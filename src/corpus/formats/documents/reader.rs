//! One Word or PDF file as a corpus.

use super::extract::DocumentKind;
use crate::corpus::{cell::Cell, limits, location::SourceLocation, options::ReadOptions};
use crate::corpus::{opened_input::OpenedInput, pipeline::Producer, schema::Schema};
use crate::error::{CorpusError, Error, Result};

/// The line that ends each article in a Nexis export.
const ARTICLE_TERMINATOR: &str = "End of Document";

/// The documents are a news export's articles, or else a Word file's paragraphs or a PDF's pages.
pub fn open_document(
    name: &str,
    kind: DocumentKind,
    bytes: &[u8],
    options: &ReadOptions,
) -> Result<OpenedInput> {
    let locate_error = |cause| Error::located(name, cause);
    limits::check_document_size(bytes.len() as u64).map_err(locate_error)?;
    let mut texts = kind.extract_parts(bytes).map_err(locate_error)?;
    if texts.is_empty() {
        return Err(locate_error(CorpusError::NoTextLayer));
    }
    let is_terminator = |line: &&str| line.trim() == ARTICLE_TERMINATOR;
    if texts.iter().flat_map(|text| text.lines()).any(|line| is_terminator(&line)) {
        let whole_text = texts.join(kind.get_part_separator());
        let lines = Vec::from_iter(whole_text.lines());
        texts = lines.split(is_terminator).map(|article| article.join("\n").trim().to_owned()).collect();
        texts.retain(|text| !text.is_empty());
    }
    let schema = Schema::from_fixed_columns(name, &["text"], options)?;
    let name = name.to_owned();
    let producer: Producer = Box::new(move |sender| {
        let mut batcher = sender.create_batcher(move |(text, row): (String, u64)| {
            let location = SourceLocation::Row(row);
            let document = schema.build_document(vec![Cell::new(0, text)], &location);
            document.map(Some).map_err(|cause| location.locate_error(&name, cause))
        });
        texts.into_iter().zip(1..).try_for_each(|item| batcher.push(item.0.len(), item))?;
        batcher.flush()
    });
    Ok(OpenedInput::from_format(if kind == DocumentKind::Word { "Word file" } else { "PDF" }, producer))
}
