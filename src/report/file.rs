//! Writes a report in the format that its path names.

use std::io::Write;
use std::path::Path;

use super::csv::write_csv;
use super::findings::{Findings, MAX_DATA_GROUP_COUNT, ReportOptions};
use super::html::render_page;
use super::subject::ReportSubject;
use super::xlsx::write_xlsx;
use crate::error::MetadataError;
use crate::{Error, Result};

/// The kinds of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportFormat {
    /// A self-contained page.
    Html,
    /// The rows with their matches, and sheets of counts and of the codebook.
    Xlsx,
    /// The rows with their matches.
    Csv,
}

impl ReportFormat {
    /// The format that the extension of `path` names.
    pub fn from_path(path: &Path) -> Result<Self> {
        match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "html" | "htm" => Ok(Self::Html),
            "xlsx" => Ok(Self::Xlsx),
            "csv" => Ok(Self::Csv),
            _ => Err(Error::located(path.display(), MetadataError::UnknownReportFormat)),
        }
    }
}

/// What the user should know about a written report.
#[derive(Debug)]
pub struct WrittenReport {
    /// The number of cells that were cut to a workbook's limit.
    pub truncated_cell_count: usize,
    /// Why the corpus's dates gave no trend, although none was requested.
    pub trend_error: Option<Error>,
}

/// Replaces the file at `path` atomically. Where `options` name no group or date column, a page or a workbook
/// uses the most suitable one.
pub fn write_report(subject: &ReportSubject, options: &ReportOptions, path: &Path) -> Result<WrittenReport> {
    let format = ReportFormat::from_path(path)?;
    let mut file = subject.model.create_text_file(path)?;
    let findings = match format {
        ReportFormat::Html => Findings::for_display(subject, options)?,
        ReportFormat::Xlsx => Findings::with_default_columns(subject, options, MAX_DATA_GROUP_COUNT)?,
        ReportFormat::Csv => Findings::new(subject, options)?,
    };
    let mut truncated_cell_count = 0;
    match format {
        ReportFormat::Html => {
            file.write_all(render_page(&findings)?.as_bytes()).map_err(Error::from_io(path))?
        }
        ReportFormat::Xlsx => truncated_cell_count = write_xlsx(&findings, &mut file, path)?,
        ReportFormat::Csv => write_csv(&findings, &mut file, path)?,
    }
    file.commit()?;
    Ok(WrittenReport { truncated_cell_count, trend_error: findings.trend_error })
}
