//! `tdcs tune`

use std::fmt::Write;
use std::path::PathBuf;

use tdcs::eval::Trial;
use tdcs::operations::{ResolvedSource, TuneReport, TuneRequest, TuneTarget, tune_parameters};
use tdcs::session::SessionTopic;

use crate::cli::error::{CliError, Result};
use crate::cli::flags::TopicArguments;
use crate::cli::output::{print_json, print_text, run_operation};

/// Find the sparsest λ and δ within noise of the best, on the dev split
#[derive(clap::Args)]
#[command(after_help = "The test split plays no part in the choice. It only measures the chosen setting.

Examples:
  tdcs tune reports.csv -k leak -k pipe --label water
  tdcs tune reports.csv --trials trials.jsonl --json
  tdcs tune sessions/city.ron      (the session's current topic, against its label, marks or best-fitting label)")]
pub struct Tune {
    /// Tune one setting for all these trials, given as JSON Lines
    #[arg(long, value_name = "FILE", conflicts_with_all = ["keyword", "label"])]
    trials: Option<PathBuf>,
    /// A word, a phrase or a prefix*; -word counts against, and word:0.5 counts half
    #[arg(short, long, allow_hyphen_values = true, requires = "label")]
    keyword: Vec<String>,
    /// The label that the topic should find
    #[arg(long)]
    label: Option<String>,
    #[command(flatten)]
    common: TopicArguments,
}

impl Tune {
    fn build_request(&self, source: &ResolvedSource, trials: Option<Vec<Trial>>) -> Result<TuneRequest> {
        let topic = match trials {
            Some(_) => SessionTopic::default(),
            None if self.keyword.is_empty() && source.session.is_none() => {
                return Err(CliError::NoTuningTarget);
            }
            None => source.select_topic(&self.keyword, None)?,
        };
        let target = match (trials, self.label.clone().or(topic.label)) {
            (Some(trials), _) => TuneTarget::Trials(trials),
            (None, None) if !topic.ignore_labels => TuneTarget::MarksOrBestLabel,
            (None, label) => TuneTarget::Label(label),
        };
        let request =
            TuneRequest { definition: self.common.method.apply_overrides(topic.definition)?, target };
        request.validate_method()?;
        Ok(request)
    }

    pub fn run(self) -> Result<()> {
        let mut source = self.common.flags.resolve_source(&self.common.source)?;
        let trials = self.trials.as_deref().map(Trial::load_all).transpose()?;
        // A bad request fails before the model is built.
        self.build_request(&source, trials.clone())?;
        let distiller = run_operation(|context| source.open_distiller(context))?;
        let request = self.build_request(&source, trials)?;
        let report = run_operation(|context| tune_parameters(&distiller, &request, context))?;
        if self.common.json { print_json(&report) } else { print_text(format_report(&report)) }
    }
}

fn format_report(report: &TuneReport) -> String {
    let TuneReport { lambda, delta, mean_concept_count, grid, .. } = report;
    let mut text = format!("--lambda {lambda} --delta {delta}: {mean_concept_count:.0} concepts");
    for (split, auc) in [("dev", report.dev_auc), ("test", report.auc)] {
        text.extend(auc.map(|auc| format!(", {split} AUC {auc:.4}")));
    }
    text += if report.dev_auc.is_some() { "\n\nDev AUC" } else { "\n\nAUC on held-out marks" };
    text += " and concepts";
    text.extend((grid.topic_count > 1).then(|| format!(", over {} trials", grid.topic_count)));
    text += ". * is chosen, + is within noise of the best.\n\nλ \\ δ";
    text.extend(grid.deltas.iter().map(|delta| format!("{delta:>13}")));
    for row in grid.cells.chunks(grid.deltas.len()) {
        _ = write!(text, "\n{:<5}", row[0].lambda);
        for cell in row {
            let is_chosen = cell.lambda == *lambda && cell.delta == *delta;
            let marker = if is_chosen { '*' } else { [' ', '+'][usize::from(cell.is_near_best)] };
            _ = write!(text, "  {marker}{:.4} {:3.0}", cell.auc.unwrap_or(0.5), cell.mean_concept_count);
        }
    }
    text
}
