//! `tdcs eval`

use std::path::PathBuf;

use tdcs::corpus::Split;
use tdcs::eval::check::{CountSimulation, CountSummary, run_count_trials};
use tdcs::eval::{Trial, TrialSummary, run_trials};
use tdcs::screening::{ScreeningSummary, run_screening_trials};
use tdcs::topic::Definition;

use crate::cli::codebook::print_joint_evaluation;
use crate::cli::error::Result;
use crate::cli::flags::TopicArguments;
use crate::cli::output::{print_json, print_message, print_text, run_operation};

/// Measure a method on many keyword lists, against the labels of SOURCE
#[derive(clap::Args)]
#[command(after_help = r#"A trial is one line: {"label": "water", "keywords": ["leak", "pipe"]}

Examples:
  tdcs eval reports.csv --trials trials.jsonl
  tdcs eval reports.csv --trials trials.jsonl --method paper --json
  tdcs eval reports.csv --trials trials.jsonl --marks 50
  tdcs eval abstracts.csv --trials trials.jsonl --best-first
  tdcs eval reports.csv --trials codes.csv --joint
  tdcs eval reports.csv --trials trials.jsonl --judgements 100"#)]
pub struct Eval {
    /// The trials, as JSON Lines
    #[arg(long, value_name = "FILE")]
    trials: PathBuf,
    /// Simulate active learning: mark N documents from the training labels
    #[arg(long = "marks", value_name = "N", default_value_t = 0)]
    mark_count: usize,
    /// Treat the trials, which may then be a table, as one exclusive codebook, and measure its accuracy
    #[arg(long, conflicts_with = "mark_count")]
    joint: bool,
    /// Also leave out each topic in turn, and count how often its label is proposed
    #[arg(long, requires = "joint")]
    leave_one_out: bool,
    /// Simulate reading every document, the most likely first, with the labels as marks
    #[arg(long, conflicts_with_all = ["mark_count", "dev", "joint"])]
    best_first: bool,
    /// Simulate blind checks of N judgements, and measure the intervals of their counts
    #[arg(long = "judgements", alias = "judgments", value_name = "N", conflicts_with_all = ["joint", "best_first"])]
    judgement_count: Option<usize>,
    /// Measure on the dev split, to choose settings without looking at the test split
    #[arg(long)]
    dev: bool,
    #[command(flatten)]
    common: TopicArguments,
}

#[derive(serde::Serialize)]
struct EvalReport {
    #[serde(flatten)]
    summary: TrialSummary,
    #[serde(flatten)]
    counts: Option<CountSummary>,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let split = if self.dev { Split::Dev } else { Split::Test };
        if self.joint {
            return print_joint_evaluation(&self.common, &self.trials, split, self.leave_one_out);
        }
        let settings = self.common.method.apply_overrides(Definition::default())?;
        let trials = Trial::load_all(&self.trials)?;
        let mut source = self.common.flags.resolve_source(&self.common.source)?;
        let distiller = run_operation(|context| source.open_distiller(context))?;
        if self.best_first {
            let summary = run_operation(|context| {
                run_screening_trials(&distiller, &trials, &settings, context.progress)
            })?;
            return if self.common.json {
                print_json(&summary)
            } else {
                print_text(format_screening(&summary))
            };
        }
        let summary = run_operation(|context| {
            run_trials(&distiller, &trials, &settings, self.mark_count, split, context.progress)
        })?;
        let simulate_checks = |judgement_count| {
            let simulation = CountSimulation { judgement_count, mark_count: self.mark_count, split };
            run_operation(|context| {
                run_count_trials(&distiller, &trials, &settings, simulation, context.progress)
            })
        };
        let counts = self.judgement_count.map(simulate_checks).transpose()?;
        let TrialSummary { trial_count, skipped_count, auc, first_round_auc, f1, best_f1, .. } = summary;
        let split = split.as_str();
        if skipped_count > 0 {
            print_message(format!(
                "skipped {skipped_count} trials: the {split} split has no document with their label, or none without"
            ));
        }
        if self.common.json {
            return print_json(&EvalReport { summary, counts });
        }
        print_text(format!(
            "{trial_count} trials on the {split} split: AUC {auc:.4} (before feedback {first_round_auc:.4}), \
             average precision {:.4}, F1 {f1:.3} (best threshold {best_f1:.3}, keyword search {:.3}), {:.1} concepts",
            summary.average_precision, summary.search_f1, summary.mean_concept_count
        ))?;
        let Some(CountSummary { coverage, width_ratio }) = counts else { return Ok(()) };
        print_text(format!(
            "{:.1}% of the 90% intervals contain the true count, at {width_ratio:.2} of the width of a simple \
             random sample's",
            100.0 * coverage
        ))
    }
}

fn format_screening(summary: &ScreeningSummary) -> String {
    let ScreeningSummary { trial_count, wss95, recall_at_10_percent, stop_fraction, stop_recall, .. } =
        summary;
    format!(
        "{trial_count} trials, most likely first: WSS@95 {wss95:.3}, recall after 10% {recall_at_10_percent:.3}; \
         the stopping test passes after {:.0}% of the documents, at a recall of {stop_recall:.3}",
        100.0 * stop_fraction
    )
}
