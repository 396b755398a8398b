//! `tdcs score`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use tdcs::corpus::Input;
use tdcs::operations::{load_topics, open_corpus};
use tdcs::scoring::{ColumnSelection, OutputFormat, ScoreOptions, write_scores};
use tdcs::session::Session;
use tdcs::source::Source;

use crate::cli::error::{CliError, Result};
use crate::cli::flags::ReadFlags;
use crate::cli::output::{DataWriter, print_message, run_operation};
use crate::cli::streams::{CsvWriter, ensure_output_differs};

/// Score any text with saved topics
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tdcs score -t water.ron -t roads.ron reports.csv
  tdcs score -t topics/*.ron reports.xlsx --best --keep-columns --format csv > scored.csv
  tdcs score -t sessions/city.ron archive.jsonl.gz --top 20 --explain --keep text
  tdcs score -t immigration.ron speeches/ --passages --only-matches
  tail -f inbox.jsonl | tdcs score -t water.ron --only-matches")]
pub struct Score {
    /// A topic file, or a session for all its topics; NAME=FILE gives a topic another name
    #[arg(short, long, value_name = "TOPIC.ron", required = true)]
    topic: Vec<PathBuf>,
    /// The documents [default: standard input, as JSON Lines]. Any .ron files here are further topics
    corpus: Vec<PathBuf>,
    /// How to write the scores
    #[arg(long, default_value = "jsonl", ignore_case = true)]
    format: OutputFormat,
    /// Write CSV for a program, not a spreadsheet: no byte order mark, and no apostrophe before = + - or @
    #[arg(long)]
    raw: bool,
    /// Omit documents that match no topic
    #[arg(short = 'm', long, alias = "matches")]
    only_matches: bool,
    /// Keep the N documents with the highest score under any topic, highest first
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Name the matching topic with the highest score, or none
    #[arg(long)]
    best: bool,
    /// Give the probability that the document is relevant to each topic
    #[arg(long)]
    probability: bool,
    /// Write a row for each passage of each document
    #[arg(long)]
    passages: bool,
    /// Give the N words that contribute most to each score [default: 5]
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "5")]
    explain: Option<usize>,
    /// Pass all the input's columns through
    #[arg(long, conflicts_with = "keep")]
    keep_columns: bool,
    /// Pass these columns through, separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    keep: Vec<String>,
    #[command(flatten)]
    read: ReadFlags,
}

impl Score {
    pub fn run(mut self) -> Result<()> {
        // The shell expands `-t *.ron` to one flag and many positional arguments.
        self.topic.extend(self.corpus.extract_if(.., |path| Session::is_ron_file(path)));
        let mut source = Source::at(select_corpus_path(&self.corpus)?)?;
        ensure_output_differs(&source.input)?;
        self.topic.iter().try_for_each(|path| ensure_output_differs(&Input::Path(path.clone())))?;
        self.read.apply_overrides(&mut source.read);
        source.read.ignore_labels = true;
        source.read.keep_columns = self.keep_columns || !self.keep.is_empty();
        let options = ScoreOptions {
            format: self.format,
            only_matches: self.only_matches,
            top_count: self.top,
            include_best: self.best,
            include_probability: self.probability,
            explained_word_count: self.explain,
            raw_values: self.raw,
            by_passage: self.passages,
            passthrough: match self.keep {
                _ if self.keep_columns => ColumnSelection::All,
                names if names.is_empty() => ColumnSelection::None,
                names => ColumnSelection::Named(names),
            },
        };
        let topics = run_operation(|context| load_topics(&self.topic, context))?;
        let corpus = run_operation(|context| open_corpus(&source, context))?;
        let summary = if self.format == OutputFormat::Csv && !self.raw {
            write_scores(corpus, &topics, &options, CsvWriter::default())?
        } else {
            write_scores(corpus, &topics, &options, DataWriter)?
        };
        if let count @ 1.. = summary.changed_id_count {
            print_message(format!(
                "ids that a spreadsheet would run as formulas got an apostrophe in front ({count} of them), and \
                 no longer join to the input; --raw leaves them unchanged"
            ));
        }
        for column in summary.missing_columns {
            print_message(format!("no document has the column {column:?}"));
        }
        Ok(())
    }
}

fn select_corpus_path(paths: &[PathBuf]) -> Result<&Path> {
    let is_number = |path: &PathBuf| path.to_string_lossy().parse::<usize>().is_ok();
    match paths {
        [] if io::stdin().is_terminal() => Err(CliError::NoCorpus),
        [] => Ok(Path::new("-")),
        [path] => Ok(path),
        _ if paths.iter().any(is_number) => Err(CliError::DetachedWordCount),
        [_, second, ..] => Err(CliError::SecondCorpus(second.clone())),
    }
}
