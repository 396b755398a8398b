//! Input columns that are copied to the output, under names that collide with no generated column.

use std::borrow::Cow;

use foldhash::HashMap;
use serde_json::Value;

use super::options::{ColumnSelection, ScoreOptions};
use crate::corpus::{Corpus, Document};
use crate::error::EvaluationError;
use crate::{Error, Result};

/// Prepended to the name of an input column that collides with another.
pub const INPUT_PREFIX: &str = "input_";
/// A table has at most this many columns more than its widest record, or keys that never repeat would give every
/// row thousands of empty cells.
const MAX_SPARSE_COLUMN_COUNT: usize = 100;

pub struct Cell<'a> {
    pub name: &'a str,
    pub value: &'a Value,
}

pub struct PassthroughColumns<'a> {
    selection: &'a ColumnSelection,
    /// The text column, if the rows are passages: each row would repeat the whole document.
    omitted_name: Option<String>,
    /// The columns that are known before the first row is written. A name may repeat.
    pub names: Vec<String>,
    indices_by_name: HashMap<String, Vec<usize>>,
    /// Whether later documents may have other columns.
    pub is_dynamic: bool,
}

impl<'a> PassthroughColumns<'a> {
    pub fn new(corpus: &mut Corpus, options: &'a ScoreOptions) -> Result<Self> {
        let selection = &options.passthrough;
        // A model's documents have no description, and the column `text`.
        let text_column = corpus.get_description().text_columns.last().map_or("text", String::as_str);
        let omitted_name = options.by_passage.then(|| text_column.to_owned());
        let is_dynamic = *selection == ColumnSelection::All && corpus.has_dynamic_schema();
        let mut passthrough = Self {
            selection,
            omitted_name,
            names: Vec::new(),
            indices_by_name: HashMap::default(),
            is_dynamic,
        };
        match selection {
            ColumnSelection::None => {}
            ColumnSelection::All => {
                let documents = corpus.peek_batch()?;
                let widths = documents.iter().map(|document| document.columns.len());
                let max_count = widths.max().unwrap_or(0) + MAX_SPARSE_COLUMN_COUNT;
                for document in &documents {
                    let unaligned = passthrough.align_cells(document).unaligned;
                    let new_names = unaligned.iter().take(max_count - passthrough.names.len());
                    Vec::from_iter(new_names.map(|cell| cell.name.to_owned()))
                        .into_iter()
                        .for_each(|name| passthrough.add_name(name));
                }
            }
            ColumnSelection::Named(names) => {
                if !corpus.has_dynamic_schema()
                    && let [first] = &corpus.peek_documents(1)?[..]
                    && let Some(name) = names.iter().find(|name| first.find_value(name).is_none())
                {
                    let columns = first.columns.iter().map(|column| column.name.clone()).collect();
                    let cause = EvaluationError::UnknownColumn { name: name.clone(), columns };
                    return Err(Error::located(corpus.get_name(), cause));
                }
                names.iter().for_each(|name| passthrough.add_name(name.clone()));
            }
        }
        Ok(passthrough)
    }

    fn add_name(&mut self, name: String) {
        self.indices_by_name.entry(name.clone()).or_default().push(self.names.len());
        self.names.push(name);
    }

    pub fn select_cells(&self, document: &'a Document) -> Vec<Cell<'a>> {
        match self.selection {
            ColumnSelection::None => Vec::new(),
            ColumnSelection::All => (document.columns.iter())
                .map(|column| Cell { name: &column.name, value: &column.value })
                .filter(|cell| {
                    !is_redundant_id(cell, document) && Some(cell.name) != self.omitted_name.as_deref()
                })
                .collect(),
            ColumnSelection::Named(names) => names
                .iter()
                .filter_map(|name| Some(Cell { name, value: document.find_value(name)? }))
                .collect(),
        }
    }

    pub fn align_cells(&self, document: &'a Document) -> AlignedCells<'a> {
        let count = self.names.len();
        let mut aligned = AlignedCells { values: vec![None; count], unaligned: Vec::new() };
        for cell in self.select_cells(document) {
            let mut indices = self.indices_by_name.get(cell.name).into_iter().flatten().copied();
            match indices.find(|&index| aligned.values[index].is_none()) {
                Some(index) => aligned.values[index] = Some(cell.value),
                None => aligned.unaligned.push(cell),
            }
        }
        aligned
    }
}

pub struct AlignedCells<'a> {
    /// One for each of [`PassthroughColumns::names`].
    pub values: Vec<Option<&'a Value>>,
    pub unaligned: Vec<Cell<'a>>,
}

/// The text of a table cell. Arrays and objects stay JSON.
pub fn format_value(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        other => other.to_string().into(),
    }
}

fn is_redundant_id(cell: &Cell, document: &Document) -> bool {
    cell.name.eq_ignore_ascii_case("id")
        && format_value(cell.value) == if document.is_id_derived { "" } else { &document.id }
}

/// `names`, with `prefix` prepended to each that is `reserved` or a duplicate, until it is unique.
pub fn deduplicate_names<'a>(
    names: &[&'a str],
    reserved: &[impl AsRef<str>],
    prefix: &str,
) -> Vec<Cow<'a, str>> {
    let mut unique_names: Vec<Cow<str>> = Vec::with_capacity(names.len());
    // For each input name, whether it has been given out. Generated names count as given out.
    let mut is_taken = HashMap::from_iter(names.iter().map(|&name| (Cow::from(name), false)));
    for &name in names {
        let mut candidate = Cow::from(name);
        while reserved.iter().any(|other| other.as_ref().eq_ignore_ascii_case(&candidate))
            || is_taken.get(&candidate).is_some_and(|&is_taken| is_taken || candidate != name)
        {
            candidate = format!("{prefix}{candidate}").into();
        }
        is_taken.insert(candidate.clone(), true);
        unique_names.push(candidate);
    }
    unique_names
}
