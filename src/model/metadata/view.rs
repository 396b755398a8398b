//! The view of a model's columns.

use super::column::{MetadataColumn, count_rows, find_row};
use crate::Result;
use crate::corpus::{Field, FieldRole, Fields};
use crate::error::MetadataError;
use crate::ids::DocumentIndex;
use crate::metadata::{ColumnKind, Period};
use crate::model::reader::ModelReader;

const TITLE_NAMES: [&str; 6] = ["title", "headline", "primarytitle", "articletitle", "titel", "subject"];
/// In a column that suits grouping, values repeat at least this often on average.
const MIN_ROWS_PER_GROUP: usize = 4;
const MAX_SUGGESTED_GROUP_COUNT: usize = 50;

/// A model's columns. A version 1 model has none.
#[derive(Clone, Copy)]
pub struct Metadata<'a>(pub(in crate::model) &'a ModelReader);

impl<'a> Metadata<'a> {
    /// Every column in the corpus's order. Those of the id and the text have no values here.
    pub fn iter_all_columns(self) -> impl Iterator<Item = MetadataColumn<'a>> + Clone {
        self.0.metadata_columns.iter().map(move |stored| MetadataColumn { reader: self.0, stored })
    }

    /// The columns other than the id and the text.
    pub fn iter_columns(self) -> impl Iterator<Item = MetadataColumn<'a>> + Clone {
        self.iter_all_columns().filter(|column| !matches!(column.get_role(), FieldRole::Id | FieldRole::Text))
    }

    /// The column `name`, or else one whose name differs only in case, spaces and punctuation.
    pub fn find_column(self, name: &str) -> Result<MetadataColumn<'a>> {
        let exact = self.iter_columns().find(|column| column.get_name() == name);
        exact.or_else(|| self.find_similar_column(name)).ok_or_else(|| {
            let name = name.to_owned();
            match Vec::from_iter(self.iter_columns().map(|column| column.get_name().to_owned())) {
                columns if columns.is_empty() => MetadataError::NoColumns { name }.into(),
                columns => MetadataError::UnknownColumn { name, columns }.into(),
            }
        })
    }

    fn find_similar_column(self, name: &str) -> Option<MetadataColumn<'a>> {
        let normalize = |name: &'_ str| {
            Vec::from_iter(
                name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase),
            )
        };
        let name = Some(normalize(name)).filter(|name| !name.is_empty())?;
        self.iter_columns().find(|column| normalize(column.get_name()) == name)
    }

    /// The first column with the name of a title.
    pub fn find_title_column(self) -> Option<MetadataColumn<'a>> {
        let is_title = |column: &MetadataColumn| {
            let letters = || column.get_name().bytes().filter(u8::is_ascii_alphanumeric);
            TITLE_NAMES
                .iter()
                .any(|name| letters().map(|letter| letter.to_ascii_lowercase()).eq(name.bytes()))
        };
        self.iter_columns().find(is_title)
    }

    /// The first of the date columns that have the most values.
    pub fn find_date_column(self) -> Option<MetadataColumn<'a>> {
        let columns = self.iter_columns().filter(|column| column.get_kind() == ColumnKind::Date);
        columns.min_by_key(|column| std::cmp::Reverse(column.get_filled_count()))
    }

    /// The columns that divide the documents into a few groups, categories first. Labels and splits are omitted.
    pub fn list_group_columns(self) -> Vec<MetadataColumn<'a>> {
        let mut columns = Vec::from_iter(self.iter_columns().filter(|column| {
            let max_count = MAX_SUGGESTED_GROUP_COUNT.min(column.get_filled_count() / MIN_ROWS_PER_GROUP);
            column.get_role() == FieldRole::Other
                && column.get_kind() != ColumnKind::Date
                && (2..=max_count).contains(&column.get_value_count())
        }));
        columns.sort_by_key(|column| (column.get_kind() != ColumnKind::Category, column.get_value_count()));
        columns
    }

    /// The title of `document`, if it has one that can be read.
    pub fn get_title(self, document: DocumentIndex) -> Option<&'a str> {
        Some(self.find_title_column()?.get_value(document).ok()?.trim()).filter(|title| !title.is_empty())
    }

    /// The day, month or year of `document` in ISO 8601, or as written if it cannot be parsed.
    pub fn format_date(self, document: DocumentIndex) -> Option<String> {
        let column = self.find_date_column()?;
        let values = column.read_values().ok()?;
        let code = values.get_codes()[self.get_row(document)];
        match column.read_dates().map(|series| (series.resolution, series.times[code as usize])) {
            Ok((resolution, Some(time))) => Some(resolution.max(Period::Day).format_label(time)),
            _ => Some(values.get_value(code).trim().to_owned()).filter(|text| !text.is_empty()),
        }
    }

    /// The zero-based row of the corpus that `document` comes from.
    #[inline]
    pub fn get_row(self, document: DocumentIndex) -> usize {
        find_row(self.0, document)
    }

    /// The number of rows of the corpus.
    pub fn count_rows(self) -> usize {
        count_rows(self.0)
    }

    /// The record of `row`, for building another model.
    pub(crate) fn read_fields(self, row: usize) -> Result<Fields> {
        let mut fields = Fields::default();
        for column in self.iter_all_columns() {
            let values = column.read_values()?;
            let value = values.get_value(values.get_codes()[row]);
            fields.push_with_role(Field { name: column.get_name(), role: column.get_role(), value });
        }
        Ok(fields)
    }
}
