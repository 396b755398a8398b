//! The hand-over: findings as a self-contained page, a workbook, a CSV table or JSON.

mod charts;
mod csv;
mod file;
mod findings;
mod html;
mod profile;
mod rows;
mod subject;
mod xlsx;

pub use file::{ReportFormat, WrittenReport, write_report};
pub use findings::{Findings, Overlap, ReportOptions};
pub use subject::{ReportSubject, ReportTopic};
