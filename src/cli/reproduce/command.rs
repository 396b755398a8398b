//! `tdcs reproduce`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::ValueEnum;

use super::inputs::Inputs;
use super::{accuracy, examples, published, timing};
use crate::cli::error::Result;
use crate::cli::output::print_text;

/// Rerun the TDCS paper's experiments, and print them beside its figures
#[derive(clap::Args)]
#[command(
    after_help = "DIRECTORY holds corpora/ with movies, 20news and webkb, in any format (20news.jsonl.gz), and
trials/ with movies-5.jsonl, movies-10.jsonl, 20news.jsonl and webkb.jsonl, as `tdcs eval` reads them.

Examples:
  tdcs reproduce data > results.md
  tdcs reproduce data --per-label 10
  tdcs reproduce data --only timing"
)]
pub struct Reproduce {
    /// The directory with corpora/ and trials/
    directory: PathBuf,
    /// Run only these parts, separated by commas [default: all]
    #[arg(long, value_name = "PARTS", value_delimiter = ',', ignore_case = true)]
    only: Vec<Part>,
    /// Use only the first N trials of each label [default: all]
    #[arg(long, value_name = "N")]
    per_label: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// Table 4: every method and space
    Accuracy,
    /// Tables 5 and 6: the paper's keyword lists for film reviews; needs no trials
    Movies,
    /// Table 7: its lists for WebKB; needs no trials
    Webkb,
    /// Tables 8 and 9 and Figure 3: its lists for 20 Newsgroups, round by round; needs no trials
    Feedback,
    /// Table 10: sparse against dense scoring; needs an idle machine
    Timing,
}

impl Reproduce {
    pub fn run(self) -> Result<()> {
        let mut inputs = Inputs::new(self.directory, self.per_label.map_or(usize::MAX, NonZeroUsize::get));
        let parts = if self.only.is_empty() { Part::value_variants() } else { &self.only };
        parts.iter().try_for_each(|part| {
            print_text(match part {
                Part::Accuracy => accuracy::report_accuracy(&mut inputs),
                Part::Movies => examples::report_lists(&mut inputs, &published::TABLE_5),
                Part::Webkb => examples::report_lists(&mut inputs, &published::TABLE_7),
                Part::Feedback => examples::report_feedback(&mut inputs),
                Part::Timing => timing::report_timing(&mut inputs),
            }?)
        })
    }
}
