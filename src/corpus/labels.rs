//! One cell → a document's set of labels.

use foldhash::HashSet;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::{cell::format_cell, columns, limits, location::RecordResult, options::ReadOptions};
use crate::error::CorpusError;

/// In these columns a comma separates labels. In others it is part of one, as in "Food, drink".
const PLURAL_NAMES: [&str; 5] = ["labels", "categories", "classes", "topics", "tags"];

/// How several labels are written in one cell.
#[derive(Clone)]
pub enum LabelSyntax {
    /// Separated by any of these characters, or as a list literal: `['a', 'b']`.
    Detected(&'static [char]),
    Separator(String),
    SingleLabel,
}

impl LabelSyntax {
    pub fn new(column: Option<&str>, options: &ReadOptions) -> Self {
        let is_plural = column.is_some_and(|name| PLURAL_NAMES.contains(&&*columns::normalize_name(name)));
        match options.label_separator.as_deref() {
            Some("") => Self::SingleLabel,
            Some(separator) => Self::Separator(separator.to_owned()),
            None => Self::Detected(if is_plural { &[';', '|', ','] } else { &[';', '|'] }),
        }
    }

    /// The distinct labels in `cell`, in input order.
    pub fn parse_labels(&self, cell: &Value) -> RecordResult<Vec<String>> {
        let items = cell.as_array().map_or(std::slice::from_ref(cell), Vec::as_slice);
        if items.iter().any(Value::is_object) {
            return Err(CorpusError::LabelIsObject);
        }
        let mut texts: Vec<_> = items.iter().map(format_cell).collect();
        limits::check_value_size(texts.iter().map(|text| text.len()).sum())?;
        // macOS decomposes accents in directory names.
        for text in texts.iter_mut().filter(|text| !text.is_ascii()) {
            *text = text.nfc().collect();
        }
        let mut labels = match cell {
            Value::String(_) => self.split_labels(texts[0].trim()),
            _ => texts.iter().map(|text| &**text).collect(),
        };
        labels.iter_mut().for_each(|label| *label = label.trim());
        if labels.len() > 1 {
            let mut seen = HashSet::default();
            labels.retain(|label| seen.insert(*label));
        }
        Ok(labels.into_iter().filter(|label| !label.is_empty()).map(str::to_owned).collect())
    }

    fn split_labels<'a>(&self, text: &'a str) -> Vec<&'a str> {
        match self {
            Self::SingleLabel => vec![text],
            Self::Separator(separator) => text.split(separator.as_str()).collect(),
            Self::Detected(_) if let Some(items) = parse_list_literal(text) => items,
            Self::Detected(separators) => text.split(*separators).collect(),
        }
    }
}

/// Whether `cell` is a list with no items, or the literal of one.
pub fn is_empty_list(cell: &Value) -> bool {
    cell.as_array().is_some_and(Vec::is_empty) || cell.as_str().is_some_and(|text| text.trim() == "[]")
}

/// The items of a list as Python, NumPy or JSON prints it.
fn parse_list_literal(text: &str) -> Option<Vec<&str>> {
    let mut rest = text.strip_prefix('[')?.strip_suffix(']')?.trim();
    let mut items = Vec::new();
    while let Some(first) = rest.chars().next() {
        let (item, suffix) = match first {
            '\'' | '"' => rest[1..].split_once(first)?,
            _ => rest.split_once(',').unwrap_or((rest, "")),
        };
        items.push(item);
        rest = suffix.trim_start_matches([',', ' ', '\n']);
    }
    Some(items)
}
