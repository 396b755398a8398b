//! Errors of codebooks and their tables.

use super::corpus::truncate_text;

const MAX_LISTED_LENGTH: usize = 200;

/// Why a codebook could not be read, built or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum CodebookError {
    #[error("the codebook has no topic with a keyword; give each topic a row with its name and its keywords")]
    NoTopics,
    #[error("the codebook has more than {max_count} topics; split it into several")]
    TooManyTopics { max_count: usize },
    #[error("the table exceeds {max_megabytes} MB; check that it is a codebook, and not a corpus")]
    TableTooLarge { max_megabytes: usize },
    #[error(
        "no single table has a column of names and a column of keywords{}; add the header `name,keywords`",
        format_columns(columns)
    )]
    MissingColumns { columns: Vec<String> },
    #[error("the row has keywords and no name; name its topic")]
    MissingName,
    #[error("{column} has a value and no header; give it one, or put a list of keywords in quotes")]
    SurplusCell { column: String },
    #[error("the extension names no table format; use .csv, .xlsx or .jsonl")]
    UnknownExtension,
    #[error("the workbook cannot hold the codebook: {reason}; write CSV instead")]
    Workbook { reason: String },
}

fn format_columns(columns: &[String]) -> String {
    if columns.is_empty() {
        return String::new();
    }
    format!(" (found {})", truncate_text(&columns.join(", "), MAX_LISTED_LENGTH))
}
