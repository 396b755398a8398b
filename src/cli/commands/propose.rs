//! `tdcs propose`

use std::fmt::Write;
use std::path::PathBuf;

use tdcs::error::truncate_text;
use tdcs::operations::{ProposalReport, ProposalRequest, ProposalsReport, report_proposals};

use crate::cli::codebook::open_codebook;
use crate::cli::error::Result;
use crate::cli::flags::TopicArguments;
use crate::cli::output::{print_json, print_text, run_operation};

const MAX_EXAMPLE_LENGTH: usize = 110;

/// Propose topics for the documents that a codebook misses, or for a whole corpus
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tdcs propose reports.csv
  tdcs propose reports.csv --codebook codes.xlsx --exclusive
  tdcs propose sessions/city.ron --count 5 --json")]
pub struct Propose {
    /// The topics so far: a table, a trials file or a codebook file [default: those of a session, or none]
    #[arg(long, value_name = "FILE")]
    codebook: Option<PathBuf>,
    /// A document belongs to at most one of those topics
    #[arg(long)]
    exclusive: bool,
    /// How many topics to propose
    #[arg(long = "count", value_name = "N", default_value_t = 10)]
    max_count: usize,
    /// How many documents to show for each
    #[arg(long = "examples", value_name = "N", default_value_t = 3)]
    example_count: usize,
    #[command(flatten)]
    common: TopicArguments,
}

impl Propose {
    pub fn run(self) -> Result<()> {
        let opened = open_codebook(&self.common, self.codebook.as_deref(), self.exclusive)?;
        let request = ProposalRequest {
            codebook: opened.codebook,
            max_count: self.max_count,
            example_count: self.example_count,
        };
        let report = run_operation(|_| report_proposals(&opened.distiller, &request))?;
        if self.common.json { print_json(&report) } else { print_text(format_report(&report)) }
    }
}

fn format_report(report: &ProposalsReport) -> String {
    let mut text =
        format!("{} of {} documents match no topic", report.unmatched_count, report.document_count);
    if report.proposals.is_empty() {
        text.push_str("\nno group of similar documents is left to propose");
    }
    for (ProposalReport { keywords, document_count, unmatched_count, examples, .. }, number) in
        report.proposals.iter().zip(1..)
    {
        _ = write!(text, "\n\n{number}. {}: {document_count} documents", keywords.join(", "));
        if unmatched_count < document_count {
            _ = write!(text, ", {unmatched_count} unmatched");
        }
        for example in examples {
            let line = Vec::from_iter(example.text.split_whitespace().take(MAX_EXAMPLE_LENGTH)).join(" ");
            _ = write!(text, "\n     {}", truncate_text(&line, MAX_EXAMPLE_LENGTH));
        }
    }
    text
}
