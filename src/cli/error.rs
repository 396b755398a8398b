//! The errors of the command line.

use std::io::ErrorKind;
use std::path::PathBuf;

use super::hints::format_error;

pub type Result<T> = std::result::Result<T, CliError>;

#[derive(Debug, thiserror::Error)]
pub enum CliError {
    #[error("{}", format_error(.0))]
    Library(#[from] tdcs::Error),
    #[error("there is no home directory for the cache; set HOME")]
    NoHomeDirectory,
    #[error("no corpus was given; name one, pipe one in, or give - to type documents")]
    NoCorpus,
    #[error("a number was given besides the corpus; write a word count as --explain=N")]
    DetachedWordCount,
    #[error("{0}: this is a second corpus; score one corpus at a time")]
    SecondCorpus(PathBuf),
    #[error("-o writes only a codebook's table; redirect the output with > FILE")]
    OutputWithoutTable,
    #[error("{0}: the file exists, and may have more columns than the export; remove it, or name another")]
    TableExists(PathBuf),
    #[error("a workbook cannot be written to a terminal; add -o FILE.xlsx")]
    WorkbookOnTerminal,
    #[error("no keyword or trial was given; add -k car --label autos, or --trials FILE")]
    NoTuningTarget,
    #[error("{directory}: {name} is missing; add {name}.jsonl (`tdcs reproduce --help` lists the inputs)")]
    MissingInput { directory: PathBuf, name: String },
    #[error(
        "{corpus}: the test split lacks documents with the label {label:?} or without; use the whole corpus"
    )]
    SingleClassTestSplit { corpus: &'static str, label: &'static str },
}

impl CliError {
    /// Whether the reader closed the output, as `head` does, which is not a failure.
    pub fn is_broken_pipe(&self) -> bool {
        let Self::Library(error) = self else { return false };
        matches!(error.get_cause(), tdcs::Error::Io(cause) if cause.kind() == ErrorKind::BrokenPipe)
    }
}
