//! Errors of columns, filters and reports.

use super::corpus::format_names;

/// A column cannot be used as requested, or a report cannot be written.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum MetadataError {
    #[error("column {name:?}: there is none; choose one of {}", format_names(.columns))]
    UnknownColumn { name: String, columns: Vec<String> },
    #[error(
        "column {name:?}: the model has no column but id and text; build it from a table that has this one"
    )]
    NoColumns { name: String },
    #[error("day and month cannot be told apart in dates such as {example:?}; specify the date order")]
    AmbiguousDates { example: String },
    #[error("its values, such as {example:?}, are not dates; choose a column of dates or years")]
    NotDates { example: String },
    #[error(
        "filter {condition:?}: this is not a condition; write a column, one of = != < <= > >= ~, and a value"
    )]
    InvalidCondition { condition: String },
    #[error("no document has the value {value:?}; the nearest are {}", format_names(.nearest))]
    UnknownValue { value: String, nearest: Vec<String> },
    #[error("the value {value:?} is not {expected}; write one such as {example}")]
    InvalidBound { value: String, expected: &'static str, example: &'static str },
    #[error("its values are categories, which have no order; compare them with =, != or ~")]
    UnorderedValues,
    #[error(
        "its dates span more than {max_count} periods of one {period}; choose a longer period, or filter the dates"
    )]
    TooManyPeriods { period: &'static str, max_count: usize },
    #[error("the extension names no report format; end the name with .html, .xlsx or .csv")]
    UnknownReportFormat,
    #[error("the table has {count} columns, and a workbook holds {max_count}; write a CSV file")]
    TooManyColumns { count: usize, max_count: usize },
}
