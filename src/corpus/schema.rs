//! Cells → a document: the last step of every format.

use std::mem;

use serde_json::Value;

use super::cell::{Cell, format_cell, strip_parent};
use super::columns::{self, TITLE_NAMES, normalize_name};
use super::description::CorpusDescription;
use super::document::{Column, Document};
use super::fields::{FieldRole, Fields};
use super::labels::{self, LabelSyntax};
use super::location::{RecordResult, SourceLocation};
use super::table_sample::{NestedColumn, PREVIEW_CELL_LENGTH, TableSample};
use super::{id_registry, limits, options::ReadOptions, roles::RoleDetector, split::Split};
use crate::error::{ColumnChoice, ColumnRole, CorpusError, Result, truncate_text};

const PREVIEW_ROW_COUNT: usize = 5;

/// Where a post has the whole of a `text` that is truncated, in order of preference.
const FULL_TEXT_PATHS: [&str; 6] = [
    "retweeted_status.extended_tweet.full_text",
    "retweeted_status.full_text",
    "retweeted_status.text",
    "note_tweet.text",
    "extended_tweet.full_text",
    "full_text",
];

/// What Scopus exports for a missing abstract.
const MISSING_BODY: &str = "[No abstract available]";

/// Integers below this are exact as floats.
const MAX_EXACT_FLOAT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// A table's columns and their roles.
#[derive(Clone)]
pub struct Schema {
    pub columns: Vec<String>,
    /// The indices of the columns in each role, in the order of [`ColumnRole::ALL`]. The last text column is
    /// the body.
    roles: [Vec<usize>; 4],
    /// The nested keys that are read.
    nested_columns: Vec<NestedColumn>,
    /// The columns that replace the body: the first that is not empty.
    full_text_columns: Vec<usize>,
    /// The path, with its final dot, of the object that contains the body.
    scope: String,
    sampled_column_count: usize,
    is_headerless: bool,
    options: ReadOptions,
    label_syntax: LabelSyntax,
}

impl Schema {
    /// Assigns roles to the columns of `sample`, whose first rows are the preview if the user must choose.
    pub fn new(name: &str, sample: TableSample, options: &ReadOptions) -> Result<Self> {
        let mut detector = RoleDetector::new(&sample, options);
        let mut roles: [Vec<usize>; 4] = Default::default();
        for role in ColumnRole::ALL {
            roles[role as usize] = detector.find_columns(role).map_err(|cause| {
                let columns = sample.columns.clone();
                let rows = sample.rows.iter().take(PREVIEW_ROW_COUNT);
                let preview = rows.map(|row| preview_row(row, columns.len())).collect();
                let choice = ColumnChoice { corpus_name: name.to_owned(), role, cause, columns, preview };
                CorpusError::Columns(Box::new(choice))
            })?;
        }
        let has_role = |roles: &[Vec<usize>], column| roles.iter().any(|columns| columns.contains(&column));
        if options.text.is_empty()
            && let Some(title) = detector.detect_title(|column| !has_role(&roles, column))
        {
            roles[ColumnRole::Text as usize].insert(0, title);
        }
        let label_column = roles[ColumnRole::Label as usize].first().map(|&index| &*sample.columns[index]);
        let mut schema = Self {
            label_syntax: LabelSyntax::new(label_column, options),
            scope: detector.scope.to_owned(),
            sampled_column_count: sample.columns.len(),
            is_headerless: sample.is_headerless,
            columns: sample.columns,
            nested_columns: sample.nested_columns,
            full_text_columns: Vec::new(),
            roles,
            options: options.clone(),
        };
        schema.nested_columns.retain(|nested| has_role(&schema.roles, nested.column));
        schema.update_full_text_columns();
        Ok(schema)
    }

    /// For a format that has no column names of its own.
    pub fn from_fixed_columns(name: &str, columns: &[&str], options: &ReadOptions) -> Result<Self> {
        Self::new(name, TableSample::from_columns(columns.iter().copied()), options)
    }

    /// Adds a column that the first rows lack, with any unassigned role that matches. Returns its index.
    pub fn add_column(&mut self, name: &str) -> usize {
        let index = self.columns.len();
        self.columns.push(name.to_owned());
        for role in ColumnRole::ALL {
            if self.get_columns(role).is_empty()
                && columns::matches_role(name, role, &self.options)
                && !columns::is_weak_id(name)
            {
                self.roles[role as usize].push(index);
                if role == ColumnRole::Label {
                    self.label_syntax = LabelSyntax::new(Some(name), &self.options);
                }
            }
        }
        let lacks_title = self.options.text.is_empty() && self.get_columns(ColumnRole::Text).len() == 1;
        if lacks_title && TITLE_NAMES.iter().any(|tier| columns::is_in_tier(tier, name)) {
            self.roles[ColumnRole::Text as usize].insert(0, index);
        }
        if FULL_TEXT_PATHS.iter().any(|path| path.split('.').next() == Some(name)) {
            self.update_full_text_columns();
        }
        index
    }

    /// Finds the full texts among the columns, as flat names or inside objects.
    fn update_full_text_columns(&mut self) {
        let body_key = self.columns[self.get_body()].strip_prefix(&self.scope).unwrap_or_default();
        if !self.options.text.is_empty() || !matches!(&*normalize_name(body_key), "text" | "fulltext") {
            return;
        }
        self.full_text_columns.clear();
        for path in FULL_TEXT_PATHS.map(|path| format!("{}{path}", self.scope)) {
            let parent = self.columns.iter().position(|name| strip_parent(&path, name).is_some());
            let existing = self.columns.iter().position(|name| normalize_name(name) == normalize_name(&path));
            if existing == Some(self.get_body()) || existing.or(parent).is_none() {
                continue;
            }
            let column = existing.unwrap_or(self.columns.len());
            self.columns.extend(existing.is_none().then_some(path));
            if !self.nested_columns.iter().any(|nested| nested.column == column) {
                self.nested_columns.extend(parent.map(|parent| NestedColumn { column, parent }));
            }
            self.full_text_columns.push(column);
        }
    }

    fn get_body(&self) -> usize {
        *self.get_columns(ColumnRole::Text).last().expect("a schema has a text column")
    }

    /// The top-level column that contains `column`, or else `column` itself.
    fn get_source(&self, column: usize) -> usize {
        self.nested_columns
            .iter()
            .find(|nested| nested.column == column)
            .map_or(column, |nested| nested.parent)
    }

    pub fn get_body_source(&self) -> usize {
        self.get_source(self.get_body())
    }

    /// Whether the top-level `column` contains the body, a full text, or any text column that was configured.
    pub fn is_body_source(&self, column: usize) -> bool {
        let configured = if self.options.text.is_empty() { &[] } else { self.get_columns(ColumnRole::Text) };
        column == self.get_body_source()
            || self.full_text_columns.iter().chain(configured).any(|&text| self.get_source(text) == column)
    }

    pub fn get_columns(&self, role: ColumnRole) -> &[usize] {
        &self.roles[role as usize]
    }

    pub fn describe_corpus(&self, format: &str) -> CorpusDescription {
        let get_names = |role| self.get_columns(role).iter().map(|&column| self.columns[column].clone());
        let full_texts = self.full_text_columns.iter().filter(|&&column| column < self.sampled_column_count);
        let full_texts = full_texts.map(|&column| self.columns[column].clone());
        CorpusDescription {
            format: format.to_owned(),
            columns: self.columns[..self.sampled_column_count].to_vec(),
            is_headerless: self.is_headerless,
            text_columns: get_names(ColumnRole::Text).chain(full_texts).collect(),
            id_column: get_names(ColumnRole::Id).next(),
            label_column: get_names(ColumnRole::Label).next(),
            split_column: get_names(ColumnRole::Split).next(),
        }
    }

    pub fn has_role(&self, column: usize) -> bool {
        self.roles.iter().chain([&self.full_text_columns]).any(|columns| columns.contains(&column))
    }

    pub fn is_required(&self, column: usize) -> bool {
        !self.options.ignore_labels || self.is_value_required(column)
    }

    /// If false, only the text of a cell is needed, as metadata.
    pub fn is_value_required(&self, column: usize) -> bool {
        self.options.keep_columns || self.has_role(column) || self.is_parent(column)
    }

    fn is_parent(&self, column: usize) -> bool {
        self.nested_columns.iter().any(|nested| nested.parent == column)
    }

    fn append_nested_cells(&self, cells: &mut Vec<Cell>) {
        for nested in &self.nested_columns {
            let parent = cells.iter().find(|cell| cell.column == nested.parent);
            let value = parent.and_then(|cell| nested.find_value(&self.columns, &cell.value)).cloned();
            cells.extend(value.map(|value| Cell { column: nested.column, value }));
        }
    }

    fn build_fields(&self, cells: &[Cell]) -> Fields {
        let cells = if self.options.ignore_labels { &[] } else { cells };
        let mut fields = Fields::with_capacity(cells.len());
        let is_stored =
            |cell: &&Cell| !self.is_parent(cell.column) && !self.full_text_columns.contains(&cell.column);
        for Cell { column, value } in cells.iter().filter(is_stored) {
            let has_role = |role| self.get_columns(role).contains(column);
            let role = match self.get_columns(ColumnRole::Text).last() {
                Some(last) if last == column => FieldRole::Text,
                _ if has_role(ColumnRole::Text) => FieldRole::TextPrefix,
                _ if has_role(ColumnRole::Label) => FieldRole::Label,
                _ if has_role(ColumnRole::Id) => FieldRole::Id,
                _ if has_role(ColumnRole::Split) => FieldRole::Split,
                _ => FieldRole::Other,
            };
            fields.push_cell(&self.columns[*column], role, value);
        }
        fields
    }

    /// `cells` may omit the columns that are not required.
    pub fn build_document(&self, mut cells: Vec<Cell>, location: &SourceLocation) -> RecordResult<Document> {
        let columns = cells.iter().filter(|_| self.options.keep_columns);
        let columns = columns
            .map(|cell| Column { name: self.columns[cell.column].clone(), value: cell.value.clone() })
            .collect();
        self.append_nested_cells(&mut cells);
        let get_value =
            |role| Some(&cells.iter().find(|cell| self.get_columns(role).contains(&cell.column))?.value);
        let get_text =
            |role| Some(format_cell(get_value(role)?).trim().to_owned()).filter(|text| !text.is_empty());

        let labels = get_value(ColumnRole::Label).map(|value| self.label_syntax.parse_labels(value));
        let labels = labels.transpose()?.unwrap_or_default();
        let has_empty_label_list = get_value(ColumnRole::Label).is_some_and(labels::is_empty_list);
        let parse_split = |name: String| Split::from_name(&name).ok_or(CorpusError::UnknownSplit { name });
        let split = get_text(ColumnRole::Split).map(parse_split).transpose()?;
        get_value(ColumnRole::Id).map_or(Ok(()), validate_id)?;
        let id = get_text(ColumnRole::Id);
        let fields = self.build_fields(&cells);
        let JoinedText { text, key_start } = self.take_text(&mut cells)?;
        let key = &text[key_start..];
        limits::check_document_size(text.len() as u64)?;
        let derive_split = || if self.options.ignore_labels { Split::Train } else { Split::from_text(key) };
        Ok(Document {
            is_id_derived: id.is_none(),
            id: id.unwrap_or_else(|| id_registry::derive_id(key)),
            split: split.unwrap_or_else(derive_split),
            text,
            labels,
            has_empty_label_list,
            location: location.clone(),
            columns,
            fields,
        })
    }

    /// Joins the text columns as paragraphs.
    fn take_text(&self, cells: &mut [Cell]) -> RecordResult<JoinedText> {
        let mut joined = JoinedText { text: String::new(), key_start: 0 };
        let has_full_text = |column: &usize| {
            cells.iter().any(|cell| {
                cell.column == *column && cell.value.as_str().is_some_and(|text| !text.is_empty())
            })
        };
        let full_text = self.full_text_columns.iter().copied().find(has_full_text);
        for &column in self.get_columns(ColumnRole::Text) {
            let is_body = column == self.get_body();
            let column = full_text.filter(|_| is_body).unwrap_or(column);
            let part = match cells.iter_mut().find(|cell| cell.column == column).map(|cell| &mut cell.value) {
                Some(Value::String(part)) => normalize_line_breaks(mem::take(part)),
                Some(Value::Object(_)) if is_body || !self.options.text.is_empty() => {
                    return Err(CorpusError::TextIsObject);
                }
                Some(other) => normalize_line_breaks(format_cell(other).into_owned()),
                None => continue,
            };
            if joined.text.is_empty() {
                joined.text = part;
            } else if !part.is_empty() && part != MISSING_BODY {
                joined.key_start = if self.options.text.is_empty() { joined.text.len() } else { 0 };
                joined.text.extend(["\n\n", &part]);
            }
        }
        Ok(joined)
    }
}

struct JoinedText {
    text: String,
    /// Where the part starts that ids and splits are derived from. A detected title is not in it, so that
    /// they are the same with and without the title.
    key_start: usize,
}

fn normalize_line_breaks(text: String) -> String {
    let has_carriage_return = memchr::memchr(b'\r', text.as_bytes()).is_some();
    if has_carriage_return { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

fn preview_row(row: &[String], column_count: usize) -> Vec<String> {
    let cells = (0..column_count).map(|index| row.get(index).map_or("", String::as_str));
    cells.map(|cell| truncate_text(cell, PREVIEW_CELL_LENGTH)).collect()
}

fn validate_id(id: &Value) -> RecordResult<()> {
    match id {
        Value::String(id) => limits::check_value_size(id.len()),
        Value::Array(_) => Err(CorpusError::IdIsList),
        _ if id.is_f64() && id.as_f64().map(f64::abs) >= Some(MAX_EXACT_FLOAT) => Err(CorpusError::FloatId),
        _ => Ok(()),
    }
}
