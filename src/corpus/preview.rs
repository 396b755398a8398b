//! The start of a corpus, for a user who must confirm or choose its columns.

use super::table_sample::{PREVIEW_CELL_LENGTH, format_preview_cell};
use super::{description::CorpusDescription, document::Document, input::Input};
use super::{language_sample::LanguageSample, options::ReadOptions, reader::Corpus};
use crate::error::{ColumnChoice, ColumnRole, CorpusError, Error, Result, truncate_text};
use crate::text::Language;

/// How much of the corpus is read.
const MAX_PREVIEW_BYTES: usize = 16 << 20;

/// The format, the first rows and the roles of the columns.
#[derive(Clone, Debug, PartialEq)]
pub struct CorpusPreview {
    /// The roles as detected or configured. A role that must be chosen has no column.
    pub description: CorpusDescription,
    /// The first rows, with one truncated cell for each column, or only the text if there are no columns.
    pub rows: Vec<Vec<String>>,
    /// The first role that must be chosen before the corpus can be read.
    pub required_choice: Option<ColumnChoice>,
    /// The number of documents that were read.
    pub document_count: usize,
    /// Whether `document_count` is the size of the corpus, not a lower bound.
    pub is_complete: bool,
    /// The language of the documents that were read, if the text column is known.
    pub language: Option<Language>,
}

/// Reads the first `row_count` rows of `input`, even if a column is ambiguous or does not exist.
///
/// It consumes a pipe, and reopens `input` for each role that must be chosen.
pub fn preview_corpus(input: &Input, options: &ReadOptions, row_count: usize) -> Result<CorpusPreview> {
    let mut options = ReadOptions { keep_columns: true, ..options.clone() };
    let mut choices: Vec<ColumnChoice> = Vec::new();
    let corpus = loop {
        let error = match Corpus::open(input, &options) {
            Ok(corpus) => break corpus,
            Err(error) => error,
        };
        let Error::Corpus(CorpusError::Columns(choice)) = error.get_cause() else { return Err(error) };
        if !input.is_rereadable() || choices.iter().any(|previous| previous.role == choice.role) {
            return Err(error);
        }
        let placeholder = choice.columns.first().filter(|_| choice.role == ColumnRole::Text);
        options.set_column(choice.role, placeholder.map_or("", String::as_str));
        choices.push(*choice.clone());
    };
    let mut description = corpus.get_description().clone();
    choices.iter().for_each(|choice| description.clear_role(choice.role));

    let mut rows = Vec::new();
    let mut document_count = 0;
    let mut sample = LanguageSample::default();
    let result = corpus.visit_prefix(MAX_PREVIEW_BYTES, |document| {
        rows.extend((document_count < row_count).then(|| format_row(&document, &description.columns)));
        sample.add_document(&document);
        document_count += 1;
    });
    let required_choice = choices.into_iter().next();
    let is_complete = match (result, &required_choice) {
        (Ok(is_complete), _) => is_complete,
        (Err(error), None) => return Err(error),
        // The placeholder may be invalid as a text column.
        (Err(_), Some(choice)) => {
            rows = choice.preview.iter().take(row_count).cloned().collect();
            false
        }
    };
    let has_text = required_choice.as_ref().is_none_or(|choice| choice.role != ColumnRole::Text);
    let language = has_text.then(|| sample.detect_language());
    Ok(CorpusPreview { description, rows, required_choice, document_count, is_complete, language })
}

fn format_row(document: &Document, columns: &[String]) -> Vec<String> {
    if columns.is_empty() {
        return vec![truncate_text(&document.text, PREVIEW_CELL_LENGTH)];
    }
    let format_column = |(index, name): (usize, &String)| {
        // Two columns may have the same name.
        let positional = document.columns.get(index).filter(|column| column.name == *name);
        let value = positional.map(|column| &column.value).or_else(|| document.find_value(name));
        value.map_or_default(format_preview_cell)
    };
    columns.iter().enumerate().map(format_column).collect()
}
