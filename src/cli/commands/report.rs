//! `tdcs report`

use std::fmt::Write;
use std::path::PathBuf;

use tdcs::analysis::{Breakdown, Tally};
use tdcs::metadata::{Period, format_count, format_percentage, format_thousands};
use tdcs::model::Filter;
use tdcs::operations::{ReportRequest, report_topics};
use tdcs::report::{Findings, ReportOptions};
use unicode_width::UnicodeWidthStr;

use crate::cli::error::Result;
use crate::cli::flags::SourceFlags;
use crate::cli::output::{print_json, print_text, run_operation};

/// Count topics by group and over time, and write a page, a workbook or a table
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tdcs report sessions/city.ron --by district --over date -o city.html -o city.xlsx
  tdcs report reports.csv -t water.ron -t noise.ron --where 'date>=2025-07' --by district --json")]
pub struct Report {
    /// A session, or a corpus or model
    source: PathBuf,
    /// A topic file, a codebook or a session; NAME=FILE renames it [default: the topics of SOURCE]
    #[arg(short, long = "topic", value_name = "FILE", num_args = 1..)]
    topics: Vec<PathBuf>,
    /// Count by the values of this column; repeat it for several
    #[arg(long = "by", value_name = "COLUMN", num_args = 1..)]
    group_columns: Vec<String>,
    /// Count over time, by this column of dates or years
    #[arg(long = "over", value_name = "COLUMN")]
    date_column: Option<String>,
    /// The trend's period [default: one that suits the range]
    #[arg(long, ignore_case = true)]
    period: Option<Period>,
    /// Count only where a column meets this, as in 'district=Harbour|Old Town' or 'date>=2025-07'; repeatable
    #[arg(long = "where", value_name = "CONDITION")]
    filters: Vec<String>,
    /// Write FILE.html, FILE.xlsx or FILE.csv; repeat it for several
    #[arg(short, long = "output", value_name = "FILE")]
    outputs: Vec<PathBuf>,
    /// The page's heading
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Leave all quoted text out of the files
    #[arg(long = "no-text")]
    omits_text: bool,
    /// Print the counts as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: SourceFlags,
}

impl Report {
    pub fn run(self) -> Result<()> {
        let options = ReportOptions {
            filter: self.filters.iter().map(|text| text.parse::<Filter>()).collect::<tdcs::Result<_>>()?,
            group_columns: self.group_columns,
            date_column: self.date_column,
            period: self.period,
            title: self.title,
            omits_text: self.omits_text,
        };
        let request = ReportRequest { topic_paths: self.topics, options, output_paths: self.outputs };
        let source = self.flags.resolve_source(&self.source)?;
        let findings = run_operation(|context| report_topics(source, &request, context))?;
        if self.json {
            print_json(&findings)
        } else {
            print_text(format_findings(&findings, &request.output_paths))
        }
    }
}

fn format_findings(findings: &Findings, output_paths: &[PathBuf]) -> String {
    let names = Vec::from_iter(findings.subject.topics.iter().map(|topic| topic.get_name()));
    let unmatched = findings.count_unmatched();
    let rows = names.iter().copied().zip(&findings.totals).chain([("(no topic)", &unmatched)]);
    let mut text = format_table(&format_count(findings.size.unit_count, findings.get_unit_noun()), rows);
    for Breakdown { grouping, tallies } in
        findings.breakdowns.iter().chain(&findings.trend).filter(|_| output_paths.is_empty())
    {
        for (name, tallies) in names.iter().zip(tallies) {
            let labels = grouping.groups.iter().map(|group| group.get_display_label());
            text += "\n";
            text += &format_table(&format!("{name} by {}", grouping.column_name), labels.zip(tallies));
        }
    }
    text += "\nThe number of matches is a guess. A count to quote comes from a blind check in the workbench.";
    output_paths.iter().for_each(|path| _ = write!(text, "\nWrote {}.", path.display()));
    text
}

fn format_table<'a>(heading: &str, rows: impl Iterator<Item = (&'a str, &'a Tally)> + Clone) -> String {
    let width = rows.clone().map(|(name, _)| name.width()).fold(heading.width(), usize::max);
    let pad = |name: &str| name.replace('\n', " ") + &" ".repeat(width - name.width());
    let has_estimates = rows.clone().any(|(_, tally)| tally.estimate.is_some());
    let estimate_heading = if has_estimates { "  estimate (90% interval)" } else { "" };
    let mut text = format!("{}    matches         of  share{estimate_heading}\n", pad(heading));
    for (name, tally) in rows {
        let [matches, total] = [tally.matches, tally.total].map(|size| format_thousands(size.unit_count));
        _ = write!(
            text,
            "{}  {matches:>9}  {total:>9}  {:>5}",
            pad(name),
            format_percentage(tally.compute_match_share())
        );
        if let Some(estimate) = tally.estimate {
            let [count, low, high] = [estimate.count, estimate.low, estimate.high].map(format_thousands);
            _ = write!(text, "  {count:>8} ({low} to {high})");
        }
        text.push('\n');
    }
    text
}
