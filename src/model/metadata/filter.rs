//! Conditions on columns, and the documents that meet them.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::column::MetadataColumn;
use super::view::Metadata;
use crate::error::MetadataError;
use crate::ids::DocumentIndex;
use crate::metadata::{ColumnKind, WrittenDate};
use crate::model::documents::Documents;
use crate::{Error, Result};

const CONJUNCTION: &str = " AND ";
const MAX_SUGGESTED_VALUE_COUNT: usize = 8;
const MAX_COMPARED_VALUE_COUNT: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operator {
    NotEqual,
    AtMost,
    AtLeast,
    Equal,
    Less,
    Greater,
    Contains,
}

impl Operator {
    /// A symbol precedes its prefixes.
    const SYMBOLS: [(&str, Self); 9] = [
        ("!=", Self::NotEqual),
        ("<>", Self::NotEqual),
        ("<=", Self::AtMost),
        (">=", Self::AtLeast),
        ("==", Self::Equal),
        ("=", Self::Equal),
        ("<", Self::Less),
        (">", Self::Greater),
        ("~", Self::Contains),
    ];
}

struct Condition<'a> {
    column_name: &'a str,
    operator: Operator,
    value: &'a str,
}

impl<'a> Condition<'a> {
    /// A reading for each operator in `text`, since a name or a value may contain one.
    fn iter_readings(text: &'a str) -> impl Iterator<Item = Self> {
        text.char_indices().skip(1).filter_map(|(index, _)| {
            let (name, rest) = text.split_at(index);
            let (symbol, operator) =
                Operator::SYMBOLS.into_iter().find(|(symbol, _)| rest.starts_with(symbol))?;
            Some(Self { column_name: remove_quotes(name), operator, value: rest[symbol.len()..].trim() })
        })
    }

    /// Whether the condition holds for each code of `column`.
    fn evaluate_codes(&self, column: MetadataColumn) -> Result<Vec<bool>> {
        let mut flags = match self.operator {
            Operator::Contains => {
                let fragment = fold_value(remove_quotes(self.value));
                column
                    .read_values()?
                    .iter_values()
                    .map(|value| fold_value(value).contains(&fragment))
                    .collect()
            }
            // A value may itself contain the separator of alternatives.
            Operator::Equal | Operator::NotEqual if self.value.contains(['|', ',']) => {
                flag_equal_codes(column, self.value).or_else(|_| flag_alternatives(column, self.value))?
            }
            Operator::Equal | Operator::NotEqual => flag_equal_codes(column, self.value)?,
            operator => compare_codes(column, operator, remove_quotes(self.value))?,
        };
        if self.operator == Operator::NotEqual {
            flags.iter_mut().for_each(|flag: &mut bool| *flag = !*flag);
        }
        Ok(flags)
    }
}

/// Conditions that must all hold, such as `airline=United|Delta AND date>=2015-02-20`. The default has none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Filter {
    conditions: Vec<String>,
}

impl FromStr for Filter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let is_condition = |text: &str| Condition::iter_readings(text).next().is_some();
        let mut conditions = Vec::new();
        let mut end = text.len();
        // An "and" that no condition follows is part of a value.
        for (index, _) in text.to_ascii_uppercase().rmatch_indices(CONJUNCTION) {
            if let Some(condition) = text.get(index + CONJUNCTION.len()..end)
                && is_condition(condition)
                && is_condition(&text[..index])
            {
                conditions.push(condition.trim().to_owned());
                end = index;
            }
        }
        match text[..end].trim() {
            "" => {}
            first if is_condition(first) => conditions.push(first.to_owned()),
            first => return Err(MetadataError::InvalidCondition { condition: first.into() }.into()),
        }
        conditions.reverse();
        Ok(Self { conditions })
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.conditions.join(CONJUNCTION))
    }
}

impl FromIterator<Self> for Filter {
    /// The conjunction of `filters`.
    fn from_iter<I: IntoIterator<Item = Self>>(filters: I) -> Self {
        Self { conditions: filters.into_iter().flat_map(|filter| filter.conditions).collect() }
    }
}

impl Filter {
    /// Whether it has no condition, and so selects every document.
    pub fn is_empty(&self) -> bool {
        self.conditions.is_empty()
    }

    /// The byte offset of the condition that is being typed at the end of `text`.
    pub fn find_last_condition(text: &str) -> usize {
        text.to_ascii_uppercase().rfind(CONJUNCTION).map_or(0, |index| index + CONJUNCTION.len())
    }

    /// Evaluates each condition once for each of its column's values, and then passes over the rows' codes.
    pub fn select_documents(&self, metadata: Metadata) -> Result<DocumentSet> {
        let mut row_flags = vec![true; metadata.count_rows()];
        for text in &self.conditions {
            let readings = Vec::from_iter(Condition::iter_readings(text));
            let condition = readings.iter().find(|reading| metadata.find_column(reading.column_name).is_ok());
            let condition = (condition.or(readings.first()))
                .ok_or_else(|| MetadataError::InvalidCondition { condition: text.clone() })?;
            let column = metadata.find_column(condition.column_name)?;
            let code_flags = condition.evaluate_codes(column)?;
            let codes = column.read_values()?.get_codes();
            row_flags.iter_mut().zip(codes).for_each(|(flag, &code)| *flag &= code_flags[code as usize]);
        }
        let documents = Documents(metadata.0).get_all().iter();
        let document_flags = documents.map(|document| row_flags[metadata.get_row(document)]).collect();
        let row_count = row_flags.iter().filter(|&&flag| flag).count();
        Ok(DocumentSet { document_flags, row_flags: row_flags.into(), row_count })
    }
}

/// The result of a filter. Cloning it is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct DocumentSet {
    document_flags: Arc<[bool]>,
    row_flags: Arc<[bool]>,
    row_count: usize,
}

impl DocumentSet {
    /// Whether `document` is selected.
    #[inline]
    pub fn contains(&self, document: DocumentIndex) -> bool {
        self.document_flags[document.to_usize()]
    }

    /// Whether each row of the corpus is selected.
    pub fn get_row_flags(&self) -> &[bool] {
        &self.row_flags
    }

    /// The number of selected rows.
    pub fn get_row_count(&self) -> usize {
        self.row_count
    }
}

fn remove_quotes(text: &str) -> &str {
    let text = text.trim();
    ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text)
}

/// The form in which values that differ in case, outer spaces or Unicode composition are equal.
fn fold_value(value: &str) -> String {
    let value = value.trim();
    if value.is_ascii() { value.to_ascii_lowercase() } else { value.to_lowercase().nfc().collect() }
}

fn flag_alternatives(column: MetadataColumn, list: &str) -> Result<Vec<bool>> {
    let mut flags = vec![false; column.get_value_count() + 1];
    for value in list.split(if list.contains('|') { '|' } else { ',' }) {
        flags.iter_mut().zip(flag_equal_codes(column, value)?).for_each(|(flag, is_equal)| *flag |= is_equal);
    }
    Ok(flags)
}

fn flag_equal_codes(column: MetadataColumn, value: &str) -> Result<Vec<bool>> {
    let value = remove_quotes(value);
    let values = column.read_values()?;
    if column.get_kind() != ColumnKind::Category {
        match compare_codes(column, Operator::Equal, value) {
            Err(error)
                if matches!(error.get_cause(), Error::Metadata(MetadataError::InvalidBound { .. })) => {}
            result => return result,
        }
    }
    let folded = fold_value(value);
    let is_equal = |candidate: &str| match candidate.is_ascii() {
        true => candidate.trim().eq_ignore_ascii_case(&folded),
        false => fold_value(candidate) == folded,
    };
    let flags = Vec::from_iter(values.iter_values().map(is_equal));
    if flags.contains(&true) {
        return Ok(flags);
    }
    let mut nearest = Vec::from_iter(values.iter_values().skip(1).take(MAX_COMPARED_VALUE_COUNT));
    nearest.sort_by_cached_key(|candidate| {
        let prefix = &candidate[..candidate.floor_char_boundary(2 * value.len())];
        (1.0 - strsim::jaro(&fold_value(prefix), &folded)).to_bits()
    });
    let nearest = nearest.into_iter().take(MAX_SUGGESTED_VALUE_COUNT).map(String::from).collect();
    Err(column.locate_error(MetadataError::UnknownValue { value: value.into(), nearest }))
}

/// A `bound` denotes a range: a date's whole period, or the inclusive range `first..last`.
fn compare_codes(column: MetadataColumn, operator: Operator, bound: &str) -> Result<Vec<bool>> {
    let (first, last) = bound.split_once("..").unwrap_or((bound, bound));
    let report_invalid = |expected, example| {
        column.locate_error(MetadataError::InvalidBound { value: bound.into(), expected, example })
    };
    match column.get_kind() {
        ColumnKind::Category => Err(column.locate_error(MetadataError::UnorderedValues)),
        ColumnKind::Number => {
            let parse = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
            let (first, last) =
                parse(first).zip(parse(last)).ok_or_else(|| report_invalid("a number", "1500.5"))?;
            Ok(compare_keys(column.read_numbers()?, operator, first..last.next_up()))
        }
        ColumnKind::Date => {
            let series = column.read_dates()?;
            let parse = |text| -> Option<Range<DateTime>> {
                Some(WrittenDate::parse_text(text, series.order)?.to_range())
            };
            let (first, last) =
                parse(first).zip(parse(last)).ok_or_else(|| report_invalid("a date", "2015-02-24"))?;
            Ok(compare_keys(&series.times, operator, first.start..last.end))
        }
    }
}

fn compare_keys<T: PartialOrd>(keys: &[Option<T>], operator: Operator, range: Range<T>) -> Vec<bool> {
    let is_selected = |key: &T| match operator {
        Operator::Less => *key < range.start,
        Operator::AtMost => *key < range.end,
        Operator::AtLeast => *key >= range.start,
        Operator::Greater => *key >= range.end,
        _ => range.contains(key),
    };
    keys.iter().map(|key| key.as_ref().is_some_and(is_selected)).collect()
}
