//! The corpus's rows and columns, with a match and a probability for each topic.

use std::collections::HashSet;

use super::findings::Findings;
use crate::Result;
use crate::corpus::FieldRole;
use crate::ids::SourceIndex;
use crate::metadata::ColumnKind;
use crate::model::MetadataColumn;

/// Precedes the name of a corpus's column that another column has.
const INPUT_PREFIX: &str = "input_";

pub enum Cell<'a> {
    /// A value of the corpus, as written.
    Original {
        text: &'a str,
        kind: ColumnKind,
    },
    Match(bool),
    Fraction(f32),
}

enum ColumnSource<'a> {
    Id,
    Text,
    Stored(MetadataColumn<'a>),
}

pub struct RowTable<'a> {
    findings: &'a Findings,
    sources: Vec<ColumnSource<'a>>,
    /// Distinct, in any case.
    pub header: Vec<String>,
    /// The index of the text's column.
    pub text_index: Option<usize>,
}

impl<'a> RowTable<'a> {
    pub fn new(findings: &'a Findings) -> Self {
        let mut columns = list_columns(findings);
        if findings.options.omits_text {
            let metadata = findings.subject.model.get_metadata();
            let suggested = metadata.list_group_columns().into_iter().map(MetadataColumn::get_name);
            let group_names = HashSet::<&str>::from_iter(
                suggested.chain(findings.breakdowns.iter().map(|breakdown| &*breakdown.grouping.column_name)),
            );
            columns.retain(|(name, source)| match source {
                ColumnSource::Id => true,
                ColumnSource::Text => false,
                ColumnSource::Stored(column) => match column.get_role() {
                    FieldRole::Other => {
                        column.get_kind() != ColumnKind::Category || group_names.contains(name)
                    }
                    role => role != FieldRole::TextPrefix,
                },
            });
        }
        let suffixes = &["match", "probability", "share"][..2 + usize::from(findings.has_passages())];
        let topics = findings.subject.topics.iter();
        let added =
            topics.flat_map(|topic| suffixes.iter().map(|suffix| format!("{}_{suffix}", topic.get_name())));
        let mut used_names = HashSet::new();
        let mut reserve_name = |mut name: String, prefix: &str| {
            while !used_names.insert(name.to_lowercase()) {
                name.insert_str(0, prefix);
            }
            name
        };
        let added = Vec::from_iter(added.map(|name| reserve_name(name, "_")));
        let header =
            columns.iter().map(|&(name, _)| reserve_name(name.into(), INPUT_PREFIX)).chain(added).collect();
        let sources = Vec::from_iter(columns.into_iter().map(|(_, source)| source));
        let text_index = sources.iter().position(|source| matches!(source, ColumnSource::Text));
        Self { findings, sources, header, text_index }
    }

    /// Visits the selected rows in the corpus's order.
    pub fn for_each_row(&self, mut visit: impl FnMut(&[Cell]) -> Result<()>) -> Result<()> {
        let subject = &self.findings.subject;
        let documents = subject.model.get_sources();
        let mut cursors = Vec::new();
        for source in &self.sources {
            if let ColumnSource::Stored(column) = source {
                cursors.push(column.open_cursor()?);
            }
        }
        let topics = Vec::from_iter(subject.topics.iter().map(|topic| {
            let mut match_flags = vec![false; subject.model.get_documents().len()];
            topic.matches.get_units().iter().for_each(|&unit| match_flags[unit] = true);
            (topic, match_flags)
        }));
        let mut cells = Vec::new();
        let mut values = Vec::new();
        for (row, &is_selected) in documents.iter().zip(self.findings.selection.get_row_flags()) {
            values.clear();
            values.extend(cursors.iter_mut().map(|cursor| cursor.read_value()));
            if !is_selected {
                continue;
            }
            cells.clear();
            self.push_originals(row, &values, &mut cells)?;
            let units = documents.get_units(row);
            for (topic, match_flags) in &topics {
                let match_count = units.iter().filter(|&&unit| match_flags[unit]).count();
                cells.push(Cell::Match(match_count > 0));
                cells.push(Cell::Fraction(
                    units.iter().map(|&unit| topic.get_probability(unit)).fold(0.0, f32::max),
                ));
                if documents.has_passages() {
                    cells.push(Cell::Fraction(match_count as f32 / units.len() as f32));
                }
            }
            visit(&cells)?;
        }
        Ok(())
    }

    /// `values` has one for each stored column.
    fn push_originals(&self, row: SourceIndex, values: &[&'a str], cells: &mut Vec<Cell<'a>>) -> Result<()> {
        let documents = self.findings.subject.model.get_sources();
        let mut body = if self.text_index.is_some() { documents.get_text(row)? } else { "" };
        let mut values = values.iter();
        let mut prefixes = Vec::new();
        for source in &self.sources {
            cells.push(match source {
                ColumnSource::Id => {
                    Cell::Original { text: documents.get_id(row), kind: ColumnKind::Category }
                }
                ColumnSource::Text => Cell::Match(false),
                ColumnSource::Stored(column) => {
                    let text = values.next().copied().unwrap_or_default();
                    if column.get_role() == FieldRole::TextPrefix && !text.is_empty() {
                        prefixes.push(text.replace("\r\n", "\n").replace('\r', "\n"));
                    }
                    Cell::Original { text, kind: column.get_kind() }
                }
            });
        }
        // The text is its columns joined as paragraphs, in an order that need not be the table's.
        let strip_paragraph = |text: &'a str, prefix: &str| match text.strip_prefix(prefix)? {
            "" => Some(""),
            rest => rest.strip_prefix("\n\n"),
        };
        while let Some(index) = prefixes.iter().position(|prefix| strip_paragraph(body, prefix).is_some()) {
            body = strip_paragraph(body, &prefixes.swap_remove(index)).unwrap_or(body);
        }
        if let Some(index) = self.text_index {
            cells[index] = Cell::Original { text: body, kind: ColumnKind::Category };
        }
        Ok(())
    }
}

/// The corpus's columns by name. A corpus without columns gets an id and a text.
fn list_columns<'a>(findings: &'a Findings) -> Vec<(&'a str, ColumnSource<'a>)> {
    let mut has_text = false;
    let mut columns =
        Vec::from_iter(findings.subject.model.get_metadata().iter_all_columns().map(|column| {
            let source = match column.get_role() {
                FieldRole::Id => ColumnSource::Id,
                FieldRole::Text if !std::mem::replace(&mut has_text, true) => ColumnSource::Text,
                _ => ColumnSource::Stored(column),
            };
            (column.get_name(), source)
        }));
    let has_id = columns.iter().any(|(_, source)| matches!(source, ColumnSource::Id));
    if !has_id && (!has_text || findings.options.omits_text) {
        columns.insert(0, ("id", ColumnSource::Id));
    }
    if !has_text {
        columns.push(("text", ColumnSource::Text));
    }
    columns
}

/// To four decimal places, since further digits are noise.
pub fn round_fraction(fraction: f32) -> f64 {
    (f64::from(fraction) * 1e4).round() / 1e4
}
