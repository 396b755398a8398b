//! Adds to a library error the flag or command that resolves it.

use tdcs::Error::{self, Corpus, Evaluation, Fetch, Model, Operation, Parameter, Workbench};
use tdcs::error::{
    CorpusError::*, EvaluationError, FetchError::*, ModelError::*, OperationError::*, WorkbenchError,
};

pub fn format_error(error: &Error) -> String {
    let hint = match error.get_cause() {
        Parameter(parameter) if parameter.name == "encoding" => "--encoding NAME",
        Corpus(Columns(choice)) if choice.cause == tdcs::error::ColumnChoiceCause::NoTextColumn => {
            "--text-column NAME; --no-header if the first row is a document"
        }
        Corpus(Columns(choice)) => &format!("--{}-column NAME", choice.role),
        Corpus(DuplicateId { .. } | FloatId) => "--id-column '' derives ids from the texts",
        Corpus(UnknownSplit { .. }) => "--split-column '' ignores that column",
        Corpus(LabelIsObject) => "--label-column NAME, or --label-column '' for none",
        Corpus(MixedEncodings) => "--encoding NAME; --encoding utf-8 replaces the invalid bytes",
        Corpus(BinaryData) => "--encoding utf-16le",
        Corpus(UnknownFormat | MissingHeader | NotJsonObject) => {
            "--input-format jsonl|json|csv|tsv|ris|lines"
        }
        Corpus(UnclosedQuote | QuoteSpansRows) => "--no-quotes if quotes are ordinary text",
        Corpus(AmbiguousSheet { .. } | AmbiguousArray { .. }) => "--sheet NAME",
        Fetch(ChecksumMismatch { .. } | DownloadFailed { .. }) => "--url names a mirror",
        Fetch(FileExists { .. }) => "-o names another file",
        Model(NotAModel | Corrupt) => "`tdcs build` writes a model",
        Error::Metadata(tdcs::error::MetadataError::AmbiguousDates { .. }) => "--date-order dmy|mdy",
        Model(NoWords) => "--text-column NAME",
        Model(TooManyWords { .. }) => "--sample N builds on part of the corpus",
        Model(NoLabels { .. }) => "--label-column NAME",
        Evaluation(EvaluationError::DuplicateTopicName { .. }) => "-t NAME=FILE renames a topic",
        Operation(NoTopics) => "-t TOPIC.ron",
        Operation(NoKeywords) => "as in -k car -k engine",
        Operation(UnknownTopic { .. } | AmbiguousTopic { .. }) => "--name NAME",
        Operation(NoKnownKeywords) => "`tdcs distill` suggests spellings",
        Operation(TooFewMarks) => "or add --label",
        Workbench(WorkbenchError::NotATerminal) => "`tdcs --help` lists commands, such as `tdcs distill`",
        _ => return error.to_string(),
    };
    format!("{error} ({hint})")
}
