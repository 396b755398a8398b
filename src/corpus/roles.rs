//! Assigns the roles of text, id, label and split to a table's columns.

use super::columns::{self, TITLE_NAMES, find_unique, is_in_tier};
use super::{options::ReadOptions, table_sample::TableSample};
use crate::error::{ColumnChoiceCause, ColumnRole};

/// The tiers of names for a nested text. A nested `description` is usually that of a user or a link.
const NESTED_TEXT_NAMES: [&str; 3] = ["fulltext", "text", "body content selftext rendered"];

type Choice<T> = Result<T, ColumnChoiceCause>;

pub struct RoleDetector<'a> {
    sample: &'a TableSample,
    options: &'a ReadOptions,
    /// For each column, the name that is compared with the conventional ones. Empty if it has no role.
    aliases: Vec<&'a str>,
    /// The path, with its final dot, of the object that contains the text. Empty at the top level.
    pub scope: &'a str,
}

impl<'a> RoleDetector<'a> {
    pub fn new(sample: &'a TableSample, options: &'a ReadOptions) -> Self {
        let mut aliases = Vec::from_iter(sample.columns.iter().map(String::as_str));
        if columns::is_web_of_science(&sample.columns) {
            aliases.iter_mut().for_each(|name| {
                *name = match &*name.to_uppercase() {
                    "TI" => "title",
                    "AB" => "abstract",
                    "UT" => "record id",
                    "ID" => "",
                    _ => name,
                }
            });
        }
        sample.nested_columns.iter().for_each(|nested| aliases[nested.column] = "");
        Self { sample, options, aliases, scope: "" }
    }

    /// The columns that have `role`. The text must come first, since it determines the scope of the others.
    pub fn find_columns(&mut self, role: ColumnRole) -> Choice<Vec<usize>> {
        let columns = match columns::get_configured_names(role, self.options) {
            Some(names) => {
                let find_named = |name: &String| columns::find_named_column(&self.sample.columns, name, role);
                names.iter().map(find_named).collect::<Choice<_>>()?
            }
            None if role == ColumnRole::Text => vec![self.detect_body()?],
            None => self.detect_column(role, |_| true).into_iter().collect::<Choice<_>>()?,
        };
        if role == ColumnRole::Text {
            columns.last().into_iter().for_each(|&body| self.enter_scope(body));
        }
        Ok(columns)
    }

    /// The first column with a conventional name for a title, among those that `is_free` accepts.
    pub fn detect_title(&self, is_free: impl Fn(usize) -> bool) -> Option<usize> {
        let indices = (0..self.aliases.len()).filter(|&column| is_free(column) && !self.is_object(column));
        TITLE_NAMES
            .iter()
            .find_map(|tier| indices.clone().find(|&column| is_in_tier(tier, self.aliases[column])))
    }

    fn detect_column(&self, role: ColumnRole, is_eligible: impl Fn(usize) -> bool) -> Option<Choice<usize>> {
        columns::get_conventional_names(role).iter().find_map(|tier| {
            let is_match = |column: usize| is_in_tier(tier, self.aliases[column]) && is_eligible(column);
            match (0..self.aliases.len()).find(|&column| is_match(column))? {
                first if role == ColumnRole::Id && columns::is_weak_id(self.aliases[first]) => {
                    Some(Ok(first))
                }
                _ => find_unique(&self.sample.columns, role, is_match),
            }
        })
    }

    fn detect_body(&self) -> Choice<usize> {
        self.detect_column(ColumnRole::Text, |column| !self.is_object(column))
            .or_else(|| self.detect_nested_body())
            // The reader then explains that an object is not a text.
            .or_else(|| self.detect_column(ColumnRole::Text, |_| true))
            .or_else(|| self.detect_unnamed_body().map(Ok))
            .unwrap_or(Err(ColumnChoiceCause::NoTextColumn))
    }

    /// The shallowest nested key with a conventional name.
    fn detect_nested_body(&self) -> Option<Choice<usize>> {
        let TableSample { columns, nested_columns, .. } = self.sample;
        let first_nested = nested_columns.first()?.column;
        let get_rank = |column: usize| {
            let (path, key) = columns[column].rsplit_once('.').filter(|_| column >= first_nested)?;
            Some((
                path.matches('.').count(),
                NESTED_TEXT_NAMES.iter().position(|tier| is_in_tier(tier, key))?,
            ))
        };
        let best_rank = (0..columns.len()).filter_map(get_rank).min()?;
        find_unique(columns, ColumnRole::Text, |column| get_rank(column) == Some(best_rank))
    }

    /// The prose of a table without a header, or a title that is longer than any other column.
    fn detect_unnamed_body(&self) -> Option<usize> {
        if self.sample.is_headerless {
            return self.sample.find_prose_column();
        }
        let title = self.detect_title(|_| true)?;
        let letter_count = self.sample.count_letters(title);
        let is_shorter = |column| column == title || self.sample.count_letters(column) < letter_count;
        (0..self.aliases.len()).all(is_shorter).then_some(title)
    }

    fn is_object(&self, column: usize) -> bool {
        self.sample.nested_columns.iter().any(|nested| nested.parent == column)
    }

    /// Lets the siblings of a nested `body` have roles, unless a top-level column has the same name.
    fn enter_scope(&mut self, body: usize) {
        let TableSample { columns, nested_columns, .. } = self.sample;
        if !nested_columns.iter().any(|nested| nested.column == body) {
            return;
        }
        self.scope = &columns[body][..columns[body].rfind('.').map_or(0, |index| index + 1)];
        for nested in nested_columns {
            let key = columns[nested.column].strip_prefix(self.scope).filter(|key| !key.contains('.'));
            self.aliases[nested.column] = key.filter(|key| !self.aliases.contains(key)).unwrap_or_default();
        }
    }
}
