//! The headers of several rows that survey tools export.
//!
//! Qualtrics writes the names, the questions' wording and, except in workbooks and its legacy format, a
//! row of `{"ImportId": …}`. SurveyMonkey writes the questions, and then the options of each.

use std::ops::Range;

use super::columns::{matches_role, normalize_name};
use super::options::ReadOptions;
use crate::error::ColumnRole;

/// Normalized names that Qualtrics repeats in its second row.
const REPEATED_NAMES: [&str; 4] = ["responseid", "startdate", "enddate", "recordeddate"];

/// The rows that form the header, if it is a survey's.
pub fn find_header_rows(rows: &[Vec<String>]) -> Option<Range<usize>> {
    if let Some(index) = rows.iter().position(|row| is_import_row(row)).filter(|&index| index > 0) {
        return Some(index.saturating_sub(2)..index + 1);
    }
    let is_header = |[header, next]: &[Vec<String>; 2]| header != next && is_second_row(header, next);
    rows.array_windows().position(is_header).map(|index| index..index + 2)
}

fn is_import_row(row: &[String]) -> bool {
    row.iter().any(|cell| cell.starts_with('{') && normalize_name(cell).starts_with("importid"))
}

fn is_second_row(header: &[String], next: &[String]) -> bool {
    let is_legacy_name =
        |name: &str| name.strip_prefix('v').is_some_and(|number| number.parse::<u8>().is_ok());
    let pairs = Vec::from_iter(header.iter().zip(next).map(|(a, b)| [normalize_name(a), normalize_name(b)]));
    let is_qualtrics = pairs.iter().any(|[name, below]| {
        REPEATED_NAMES.contains(&below.as_str()) && (name == below || is_legacy_name(name))
    });
    let has_options = pairs.iter().any(|[name, below]| !name.is_empty() && below == "openendedresponse");
    let lacks_ids = ["respondentid", "collectorid"]
        .iter()
        .all(|id| pairs.iter().any(|[name, below]| name == id && below.is_empty()));
    is_qualtrics || has_options || lacks_ids
}

/// The first row's names, except where `options` names the second row's, or where a question has several columns.
pub fn merge_names(header: &[String], wording: &[String], options: &ReadOptions) -> Vec<String> {
    let is_named_text =
        |name: &String| !options.text.is_empty() && matches_role(name, ColumnRole::Text, options);
    let mut question = "";
    let merge_column = |column: usize| {
        let name = header.get(column).filter(|name| !name.trim().is_empty());
        let below = wording.get(column).filter(|name| !name.trim().is_empty());
        question = name.map_or(question, String::as_str);
        match (name, below) {
            (_, Some(below)) if is_named_text(below) && !name.is_some_and(is_named_text) => below.clone(),
            (None, Some(below)) => format!("{question} - {below}"),
            _ => name.cloned().unwrap_or_default(),
        }
    };
    (0..header.len().max(wording.len())).map(merge_column).collect()
}
