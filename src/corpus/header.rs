//! Finds a table's header among titles, notes and empty rows.

use std::ops::Range;

use super::columns::{is_web_of_science, matches_role, normalize_name};
use super::{options::ReadOptions, survey, table_sample::TableSample};
use crate::error::ColumnRole;

/// How many non-empty rows are searched for the header.
pub const HEADER_SEARCH_ROW_COUNT: usize = 30;

/// The first non-empty rows of a table, and the most probable header among them.
pub struct TableHead {
    pub rows: Vec<Vec<String>>,
    /// Empty if the table has no header, and longer than one row for a survey.
    pub header_range: Range<usize>,
    /// If false, the header is only a guess to show to the user.
    pub has_text_column: bool,
    /// For how many roles the header has a matching name.
    pub role_count: usize,
    column_names: Vec<String>,
}

impl TableHead {
    pub fn from_rows(rows: Vec<Vec<String>>, options: &ReadOptions) -> Option<Self> {
        let widths: Vec<usize> = rows.iter().map(|row| count_filled_cells(row)).collect();
        let modal_width = *widths.iter().max_by_key(|&a| (widths.iter().filter(|&b| a == b).count(), a))?;
        let first_full = widths.iter().position(|&width| width >= modal_width)?;

        let has_text = |row: &usize| has_role(&rows[*row], ColumnRole::Text, options);
        let count_row_roles = |row: &usize| count_roles(&rows[*row], options);
        // One matching word is weak evidence: a title may be "Review", and a data cell may be "comment".
        let candidates =
            (0..=first_full).rev().filter(|&row| row == first_full || trim_row(&rows[row]).len() > 1);
        let text_row = candidates.clone().filter(has_text).max_by_key(count_row_roles);
        let text_row =
            text_row.or_else(|| (0..rows.len()).find(|row| has_text(row) && count_row_roles(row) > 1));
        let guess_row = || candidates.filter(|row| count_row_roles(row) > 0).max_by_key(count_row_roles);
        let named_row = text_row.or_else(guess_row);

        let header_range = match survey::find_header_rows(&rows) {
            _ if options.no_header => 0..0,
            Some(range) => range,
            None if named_row.is_none() && starts_with_data(&rows) => 0..0,
            None => named_row.map_or(first_full..first_full + 1, |row| row..row + 1),
        };
        let mut names = match &rows[header_range.clone()] {
            [] => vec![String::new(); rows.iter().map(|row| trim_row(row).len()).max()?],
            [header] => trim_row(header).to_vec(),
            [header, wording, ..] => trim_row(&survey::merge_names(header, wording, options)).to_vec(),
        };
        names.resize(names.len().max(options.ragged_column_count), String::new());
        // An unnamed column is named after its position, so that it can be chosen.
        let column_names = Vec::from_iter(names.iter().zip(1..).map(|(cell, number)| match cell.trim() {
            "" => format!("column {number}"),
            name => name.to_owned(),
        }));
        let has_text_column = has_role(&names, ColumnRole::Text, options);
        Some(Self {
            role_count: count_roles(&names, options),
            rows,
            header_range,
            has_text_column,
            column_names,
        })
    }

    /// As written.
    pub fn get_header_rows(&self) -> &[Vec<String>] {
        &self.rows[self.header_range.clone()]
    }

    pub fn get_data_rows(&self) -> &[Vec<String>] {
        &self.rows[self.header_range.end..]
    }

    /// The number of cells in the header or, if there is none, in the first row.
    pub fn get_width(&self) -> usize {
        self.rows[self.header_range.start].len()
    }

    /// Whether `row` has as many cells as the header, apart from empty ones at its end.
    pub fn is_regular_row(&self, row: &[String]) -> bool {
        (trim_row(row).len()..=row.len()).contains(&self.get_width())
    }

    pub fn to_sample(&self) -> TableSample {
        let columns = self.column_names.clone();
        let rows = self.get_data_rows().to_vec();
        TableSample { columns, rows, is_headerless: self.header_range.is_empty(), ..TableSample::default() }
    }
}

pub fn count_filled_cells(row: &[String]) -> usize {
    row.iter().filter(|cell| !cell.trim().is_empty()).count()
}

fn has_role(header: &[String], role: ColumnRole, options: &ReadOptions) -> bool {
    header.iter().any(|cell| matches_role(cell, role, options))
        || (role == ColumnRole::Text && options.text.is_empty() && is_web_of_science(header))
}

fn count_roles(header: &[String], options: &ReadOptions) -> usize {
    ColumnRole::ALL.iter().filter(|&&role| has_role(header, role, options)).count()
}

/// Whether the first row is a record: it has prose, and most of its other cells resemble those below them.
fn starts_with_data(rows: &[Vec<String>]) -> bool {
    let [first, rest @ ..] = rows else { return false };
    if rest.is_empty() || rest.iter().any(|row| row.len() != first.len() || row == first) {
        return false;
    }
    let get_length =
        |column: &usize| rest.iter().map(|row| normalize_name(&row[*column]).len()).sum::<usize>();
    let is_prose =
        |column: &usize| first[*column].trim().contains(char::is_whitespace) || !first[*column].is_ascii();
    let has_letters = |column: &usize| first[*column].contains(char::is_alphabetic);
    let Some(prose) = (0..first.len()).filter(is_prose).filter(has_letters).max_by_key(get_length) else {
        return false;
    };
    let resembles_column = |column: &usize| {
        let shape = mask_digits(&first[*column]);
        let count = rest.iter().filter(|row| mask_digits(&row[*column]) == shape).count();
        count > if shape.contains('0') { rest.len() / 2 } else { 0 }
    };
    let others = (0..first.len()).filter(|&column| column != prose && !first[column].trim().is_empty());
    let match_count = others.clone().filter(resembles_column).count();
    match_count > 0 && 2 * match_count >= others.count()
}

/// `cell` with `0` for each run of digits.
fn mask_digits(cell: &str) -> String {
    let mut characters =
        Vec::from_iter(cell.trim().chars().map(|c| if c.is_ascii_digit() { '0' } else { c }));
    characters.dedup_by(|a, b| *a == '0' && *b == '0');
    characters.into_iter().collect()
}

/// `cells` without the trailing blank ones.
fn trim_row(cells: &[String]) -> &[String] {
    &cells[..cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)]
}
