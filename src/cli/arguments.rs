//! The top-level parser, and dispatch to the commands.

use clap::{CommandFactory, Parser, Subcommand};

use super::commands::{
    build, cache, distill, eval, export, fetch, manual, propose, report, score, tune, workbench,
};
use super::error::Result;
use super::reproduce;

/// Distill a few keywords into a sparse topic, tune it live, and score any text with it.
#[derive(Parser)]
#[command(name = "tdcs", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Examples:
  tdcs                       try the workbench on the demo
  tdcs reports.csv           open your own corpus
  tdcs distill reports.csv -k leak -k pipe --name water -o water.ron
  tdcs score -t water.ron new-reports.csv --only-matches")]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    workbench: workbench::Workbench,
}

#[derive(Subcommand)]
enum Command {
    Build(build::Build),
    Distill(Box<distill::Distill>),
    Propose(propose::Propose),
    Eval(eval::Eval),
    Reproduce(reproduce::Reproduce),
    Tune(tune::Tune),
    Score(score::Score),
    Report(report::Report),
    Export(export::Export),
    Fetch(fetch::Fetch),
    Cache(cache::ManageCache),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        match self.command {
            Some(Command::Build(command)) => command.run(),
            Some(Command::Distill(command)) => command.run(),
            Some(Command::Propose(command)) => command.run(),
            Some(Command::Eval(command)) => command.run(),
            Some(Command::Reproduce(command)) => command.run(),
            Some(Command::Tune(command)) => command.run(),
            Some(Command::Score(command)) => command.run(),
            Some(Command::Report(command)) => command.run(),
            Some(Command::Export(command)) => command.run(),
            Some(Command::Fetch(command)) => command.run(),
            Some(Command::Cache(command)) => command.run(),
            Some(Command::Completions(command)) => command.run(Self::command()),
            Some(Command::Man(command)) => command.run(Self::command()),
            None => self.workbench.run(),
        }
    }
}
