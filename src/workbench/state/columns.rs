//! The choices that refer to the corpus's columns.

use crate::model::Metadata;
use crate::report::ReportOptions;

#[derive(Default)]
pub struct ColumnChoices {
    /// The filter of lists and counts, and the columns of groups and trends.
    pub report: ReportOptions,
    /// The columns that lists and the reader show besides title and date.
    pub shown_names: Vec<String>,
}

impl ColumnChoices {
    /// Drops what another corpus does not support.
    pub fn retain_valid(&mut self, metadata: Metadata) {
        self.shown_names.retain(|name| metadata.find_column(name).is_ok());
        self.report.group_columns.retain(|name| metadata.find_column(name).is_ok());
        self.report
            .date_column
            .take_if(|name| metadata.find_column(name).and_then(|column| column.read_dates()).is_err());
        if self.report.filter.select_documents(metadata).is_err() {
            self.report.filter = Default::default();
        }
    }
}
