//! Infers the type of a column from its name and values.

use serde::{Deserialize, Serialize};

use super::dates::parse_readings;
use super::numbers::DecimalMark;

/// The number of distinct values that are examined.
const SAMPLE_VALUE_COUNT: usize = 256;
/// The share of them that must have the type. The others count as missing.
const MIN_TYPED_SHARE: f32 = 0.75;
const MISSING_VALUES: [&str; 11] = ["", "-", ".", "?", "na", "n/a", "#n/a", "nan", "nat", "null", "unknown"];
/// A number is a date only in a column whose name has one of these words.
const DATE_WORDS: &str = "date datetime timestamp year yr day created published submitted posted \
                          datum jahr année annee fecha año ano anno jaar";

/// The type of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum ColumnKind {
    Category,
    Number,
    Date,
}

impl ColumnKind {
    /// The type of the column `name` with these distinct `values`.
    pub fn infer_kind<'a>(name: &str, values: impl Iterator<Item = &'a str>) -> Self {
        let sample = Vec::from_iter(values.filter(|text| !is_missing_value(text)).take(SAMPLE_VALUE_COUNT));
        let has_type = |is_typed: &dyn Fn(&str) -> bool| {
            let typed_count = sample.iter().filter(|text| is_typed(text)).count();
            typed_count > 0 && typed_count as f32 >= MIN_TYPED_SHARE * sample.len() as f32
        };
        let mark = DecimalMark::detect_mark(sample.iter().copied());
        let is_numeric = has_type(&|text| mark.parse_number(text).is_some() || text.parse::<f64>().is_ok());
        if (!is_numeric || is_date_name(name)) && has_type(&|text| parse_readings(text) != [None; 2]) {
            Self::Date
        } else if is_numeric && !sample.iter().any(|text| matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]))
        {
            Self::Number
        } else {
            Self::Category
        }
    }
}

/// Whether `text` is how a spreadsheet or a data frame writes a missing number or date.
pub fn is_missing_value(text: &str) -> bool {
    MISSING_VALUES.iter().any(|marker| marker.eq_ignore_ascii_case(text.trim()))
}

/// Words end at punctuation and at a capital after a small letter, as in `pub_year` and `StartDate`.
fn is_date_name(name: &str) -> bool {
    let characters = Vec::from_iter(name.chars());
    let mut words = characters
        .chunk_by(|a, b| a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase()));
    words.any(|word| {
        let word = String::from_iter(word).to_lowercase();
        DATE_WORDS.split_whitespace().any(|date_word| date_word == word)
    })
}
