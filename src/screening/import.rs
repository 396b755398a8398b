//! Marks from a column of the corpus, or from a table of ids.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::corpus::{Corpus, Document, FieldRole, Input, ReadOptions, Split, format_cell, normalize_name};
use crate::error::{CorpusError, MarkImportError, truncate_text};
use crate::ids::DocumentIndex;
use crate::metadata::is_missing_value;
use crate::model::{Documents, Model};
use crate::topic::Definition;
use crate::{Error, Result};

/// Normalized as headers are.
const RELEVANT_VALUES: [&str; 9] =
    ["yes", "y", "true", "1", "relevant", "include", "included", "positive", "x"];
const IRRELEVANT_VALUES: [&str; 9] =
    ["no", "n", "false", "0", "irrelevant", "notrelevant", "exclude", "excluded", "negative"];
/// The headers of a table's marks, in order of preference.
const MARK_HEADERS: [&str; 9] = [
    "relevant",
    "markedrelevant",
    "mark",
    "included",
    "include",
    "labelincluded",
    "decision",
    "relevance",
    "label",
];
const MAX_QUOTED_LENGTH: usize = 40;

/// Where marks are imported from.
#[derive(Clone, Debug, PartialEq)]
pub enum MarkSource {
    /// A column of the corpus: `NAME` for one of yes and no, or `NAME=VALUE`, where any other value is not relevant.
    Column(String),
    /// A table with a column of ids and one of yes and no. With ids alone, each is relevant.
    Table(PathBuf),
}

/// The outcome of [`import_marks`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct MarkImportSummary {
    /// The number of imported marks.
    pub mark_count: usize,
    /// How many of them are relevant.
    pub relevant_count: usize,
    /// How many of them are on test documents, which are then no longer held out.
    pub test_count: usize,
    /// The number of ids that name no document.
    pub unknown_id_count: usize,
}

#[derive(Default)]
struct ImportedMarks {
    marks: BTreeMap<DocumentIndex, bool>,
    unknown_id_count: usize,
}

/// Adds the marks of `source` to `definition`, replacing those on the same documents. An empty cell is no mark.
pub fn import_marks(
    definition: &mut Definition,
    model: &Model,
    source: &MarkSource,
) -> Result<MarkImportSummary> {
    let ImportedMarks { marks, unknown_id_count } = match source {
        MarkSource::Column(specification) => read_column_marks(model, specification)?,
        MarkSource::Table(path) => read_table_marks(model, path, &definition.name)?,
    };
    let documents = model.get_documents();
    let mut summary = MarkImportSummary { mark_count: marks.len(), unknown_id_count, ..Default::default() };
    for (document, is_relevant) in marks {
        definition.set_mark(documents, document, Some(is_relevant))?;
        summary.relevant_count += usize::from(is_relevant);
        summary.test_count += usize::from(documents.get_split(document) == Split::Test);
    }
    definition.use_test_marks |= summary.test_count > 0;
    Ok(summary)
}

/// `None` unless `value` is a known way to write yes or no.
fn parse_mark(value: &str) -> Option<bool> {
    // Normalization would turn −1, which some tools write for an unread record, into 1.
    if let Ok(number) = value.parse::<f64>() {
        return (number == 0.0 || number == 1.0).then_some(number == 1.0);
    }
    let value = normalize_name(value);
    let is_relevant = RELEVANT_VALUES.contains(&&*value);
    (is_relevant || IRRELEVANT_VALUES.contains(&&*value)).then_some(is_relevant)
}

fn read_column_marks(model: &Model, specification: &str) -> Result<ImportedMarks> {
    let metadata = model.get_metadata();
    let assignment = specification.split_once('=').filter(|_| metadata.find_column(specification).is_err());
    let column = metadata.find_column(assignment.map_or(specification, |(name, _)| name.trim()))?;
    let relevant_value = assignment.map(|(_, value)| value.trim().to_lowercase());
    let add_location = |cause| Error::located(format!("column {:?}", column.get_name()), cause);
    let mut imported = ImportedMarks::default();
    for document in model.get_documents().get_all().iter() {
        let value = column.get_value(document)?.trim();
        if is_missing_value(value) {
            continue;
        }
        let is_relevant = match &relevant_value {
            Some(expected) => {
                let mut labels = model.get_documents().get_document_labels(document);
                value.to_lowercase() == *expected
                    || column.get_role() == FieldRole::Label
                        && labels.any(|label| label.to_lowercase() == *expected)
            }
            None => parse_mark(value).ok_or_else(|| {
                let value = truncate_text(value, MAX_QUOTED_LENGTH);
                add_location(MarkImportError::InvalidColumnValue {
                    column: column.get_name().to_owned(),
                    value,
                })
            })?,
        };
        imported.marks.insert(document, is_relevant);
    }
    match relevant_value {
        _ if imported.marks.is_empty() => Err(add_location(MarkImportError::NoMarks)),
        Some(value) if !imported.marks.values().any(|&is_relevant| is_relevant) => {
            Err(add_location(MarkImportError::UnknownValue { value }))
        }
        _ => Ok(imported),
    }
}

fn read_table_marks(model: &Model, path: &Path, topic_name: &str) -> Result<ImportedMarks> {
    let documents = model.get_documents();
    let mut imported = ImportedMarks::default();
    let add_rows = |rows: Vec<Document>| {
        rows.iter().try_for_each(|row| {
            let add_location = |cause| Error::located(path.display(), Error::located(&row.location, cause));
            imported.add_row(documents, row, topic_name).map_err(add_location)
        })
    };
    open_id_table(model, path)?.process_batches(|| (), |(), rows| Ok(rows), add_rows)?;
    let cause = match imported.unknown_id_count {
        _ if !imported.marks.is_empty() => return Ok(imported),
        0 => MarkImportError::NoMarks,
        _ => MarkImportError::UnknownIds { example: documents.get_id(DocumentIndex::new(0)).to_owned() },
    };
    Err(Error::located(path.display(), cause))
}

/// The readers find the header, the delimiter and the sheet by the text column, so the ids are read as the text.
fn open_id_table(model: &Model, path: &Path) -> Result<Corpus> {
    let corpus_column =
        model.get_metadata().iter_all_columns().find(|column| column.get_role() == FieldRole::Id);
    let mut columns = Vec::new();
    for header in corpus_column.map(|column| column.get_name()).into_iter().chain(["id"]) {
        let result = Corpus::open(&Input::Path(path.to_owned()), &ReadOptions::from_key_column(header));
        let Some(Error::Corpus(CorpusError::Columns(choice))) = result.as_ref().err().map(Error::get_cause)
        else {
            return result;
        };
        columns.clone_from(&choice.columns);
    }
    Err(Error::located(path.display(), MarkImportError::MissingIdColumn { columns }))
}

impl ImportedMarks {
    fn add_row(
        &mut self,
        documents: Documents,
        row: &Document,
        topic_name: &str,
    ) -> Result<(), MarkImportError> {
        let id = row.text.trim();
        let Some(is_relevant) = read_row_mark(row, topic_name)?.filter(|_| !id.is_empty()) else {
            return Ok(());
        };
        // CSV output puts an apostrophe before an id that a spreadsheet would evaluate.
        let unescaped = || documents.find_document(id.strip_prefix('\'')?);
        let Some(document) = documents.find_document(id).or_else(unescaped) else {
            self.unknown_id_count += 1;
            return Ok(());
        };
        if self.marks.insert(document, is_relevant) == Some(!is_relevant) {
            return Err(MarkImportError::ConflictingMarks { id: id.to_owned() });
        }
        Ok(())
    }
}

fn read_row_mark(row: &Document, topic_name: &str) -> Result<Option<bool>, MarkImportError> {
    let find_cell = |header: &str| {
        let column = row.columns.iter().find(|column| normalize_name(&column.name) == header)?;
        Some(format_cell(&column.value))
    };
    // An exported file of judgements also lists the blind checks, which must not teach the topic.
    if row.columns.len() == 1 || find_cell("kind").is_some_and(|kind| kind == "check") {
        return Ok((row.columns.len() == 1).then_some(true));
    }
    let topic_header = normalize_name(topic_name);
    let Some(value) = MARK_HEADERS.into_iter().chain([&*topic_header]).find_map(find_cell) else {
        let columns = row.columns.iter().map(|column| column.name.clone()).collect();
        return Err(MarkImportError::MissingMarkColumn { columns });
    };
    if is_missing_value(value.trim()) {
        return Ok(None);
    }
    let create_error =
        || MarkImportError::InvalidTableValue { value: truncate_text(&value, MAX_QUOTED_LENGTH) };
    parse_mark(value.trim()).map(Some).ok_or_else(create_error)
}
