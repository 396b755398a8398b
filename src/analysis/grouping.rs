//! A partition of the selected rows.

use crate::Result;
use crate::metadata::Period;
use crate::model::{DocumentSet, MetadataColumn, Model};

/// The group of a row that is filtered out, or that has no date in a trend.
pub(super) const NO_GROUP: u16 = u16::MAX;

/// An amount of text. Without passages, each document is one unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// Rows of the corpus.
    pub document_count: usize,
    /// What topics score: passages, or else documents.
    pub unit_count: usize,
}

impl Size {
    pub(super) fn add_document(&mut self, unit_count: usize) {
        self.document_count += 1;
        self.unit_count += unit_count;
    }
}

/// One part of a [`Grouping`].
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// The value, range or period. Empty for the rows that have no value.
    pub label: String,
    /// The denominator of its shares.
    pub size: Size,
}

impl Group {
    /// The label, or a placeholder if it is empty.
    pub fn get_display_label(&self) -> &str {
        if self.label.is_empty() { "(blank)" } else { &self.label }
    }
}

/// Assigns each selected row to at most one group.
#[derive(Clone, Debug)]
pub struct Grouping {
    /// The column that decides.
    pub column_name: String,
    /// Categories by descending size; numbers and periods in ascending order.
    pub groups: Vec<Group>,
    /// The length of each group's period, in a trend.
    pub period: Option<Period>,
    row_groups: Vec<u16>,
}

impl Grouping {
    /// The largest number of groups.
    pub const MAX_GROUP_COUNT: usize = 5000;

    /// One group of all selected rows.
    pub fn from_selection(model: &Model, selection: &DocumentSet) -> Self {
        let row_groups = selection.get_row_flags().iter().map(|&flag| if flag { 0 } else { NO_GROUP });
        Self::from_row_groups(model, "", vec![String::new()], row_groups.collect())
    }

    /// `code_groups` has the index in `labels` of each code, or [`NO_GROUP`].
    pub(super) fn from_codes(
        model: &Model,
        rows: &CodedRows,
        labels: Vec<String>,
        code_groups: &[u16],
    ) -> Self {
        let entries = rows.codes.iter().zip(rows.selection.get_row_flags());
        let row_groups =
            entries.map(|(&code, &flag)| if flag { code_groups[code as usize] } else { NO_GROUP });
        Self::from_row_groups(model, rows.column_name, labels, row_groups.collect())
    }

    fn from_row_groups(model: &Model, column_name: &str, labels: Vec<String>, row_groups: Vec<u16>) -> Self {
        let mut groups =
            Vec::from_iter(labels.into_iter().map(|label| Group { label, size: Size::default() }));
        let sources = model.get_sources();
        for (source, &index) in sources.iter().zip(&row_groups).filter(|(_, index)| **index != NO_GROUP) {
            let unit_count = if sources.has_passages() { sources.get_units(source).len() } else { 1 };
            groups[usize::from(index)].size.add_document(unit_count);
        }
        Self { column_name: column_name.to_owned(), groups, period: None, row_groups }
    }

    /// The index of the group of `row`.
    #[inline]
    pub fn find_group(&self, row: usize) -> Option<usize> {
        Some(self.row_groups[row]).filter(|&index| index != NO_GROUP).map(usize::from)
    }

    /// The number of rows that are in a group.
    pub fn count_documents(&self) -> usize {
        self.groups.iter().map(|group| group.size.document_count).sum()
    }
}

/// A column's codes, with the rows that count.
pub(super) struct CodedRows<'a> {
    pub column_name: &'a str,
    pub codes: &'a [u32],
    pub selection: &'a DocumentSet,
    /// The number of selected rows with each code.
    pub code_counts: Vec<usize>,
}

impl<'a> CodedRows<'a> {
    pub fn new(column: MetadataColumn<'a>, selection: &'a DocumentSet) -> Result<Self> {
        let values = column.read_values()?;
        let codes = values.get_codes();
        let mut code_counts = vec![0; values.iter_values().len()];
        for (&code, &flag) in codes.iter().zip(selection.get_row_flags()) {
            code_counts[code as usize] += usize::from(flag);
        }
        Ok(Self { column_name: column.get_name(), codes, selection, code_counts })
    }

    /// The key and the row count of each code that a selected row has, without the codes that lack a key.
    pub fn iter_keys<T: Copy>(&self, keys: &[Option<T>]) -> impl Iterator<Item = (T, usize)> + Clone {
        keys.iter()
            .zip(&self.code_counts)
            .filter_map(|(&key, &count)| Some((key.filter(|_| count > 0)?, count)))
    }
}
