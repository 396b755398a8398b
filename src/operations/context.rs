//! What an operation reports besides its result.

use super::summary::summarize_corpus;
use crate::corpus::Input;
use crate::metadata::format_count;
use crate::model::{LinkSummary, Model};
use crate::progress::Progress;
use crate::screening::MarkImportSummary;
use crate::session::{Session, describe_vectors};

/// Receives an operation's progress and warnings. The warnings remain if the operation fails.
pub struct OperationContext<'a> {
    /// Called during long stages, which it may cancel.
    pub progress: Progress<'a>,
    /// In order of occurrence.
    pub warnings: Vec<Warning>,
}

/// A condition that does not stop the operation.
#[derive(Clone, Debug, PartialEq, serde::Serialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Warning {
    #[error("read {corpus}: {summary}")]
    CorpusSummary { corpus: String, summary: String },
    #[error("{message}")]
    SkippedFiles { message: String },
    #[error("{message}")]
    IgnoredEdit { message: String },
    #[error(
        "the session was saved with the pretrained vectors {saved}, and its model now has {current}, so its scores and matches differ"
    )]
    ChangedVectors { saved: String, current: String },
    #[error(
        "the topic has no label and too few marks, so it is tuned for the label that fits best: {label:?}"
    )]
    BestFitLabel { label: String },
    #[error("{corpus} has changed since the session was saved, so its topics are distilled again")]
    ChangedCorpus { corpus: String },
    #[error("{count} of the {total} marks and judgements followed their texts to new ids")]
    MovedAnnotations { count: usize, total: usize },
    #[error(
        "{count} of the {total} marks and judgements are not used, because their documents are not in the corpus"
    )]
    MissingAnnotations { count: usize, total: usize },
    #[error(
        "{count} of the {total} marks and judgements are not used, because they have no text hashes and their \
         ids may now name other texts; open the session in the workbench to confirm the ids, or to save it once \
         with the earlier corpus"
    )]
    UnverifiedAnnotations { count: usize, total: usize },
    #[error("{count} ids of the imported marks name no document, and are not used")]
    UnknownMarkIds { count: usize },
    #[error(
        "{count} imported marks are on test documents, which now teach the topic and no longer measure it"
    )]
    MarkedTestDocuments { count: usize },
    #[error("{path}: skipped the topic {name:?}, which has no keyword")]
    EmptyTopic { path: String, name: String },
    #[error("the model uses the corpus alone, because the pretrained vectors are unavailable: {reason}")]
    EmbeddingsUnavailable { reason: String },
    #[error(
        "no document has the keyword {keyword:?}{}{}",
        format_similar_words(similar_words),
        format_suggestions(suggestions)
    )]
    UnknownKeyword { keyword: String, similar_words: Vec<String>, suggestions: Vec<String> },
    #[error(
        "the keyword {keyword:?} has little weight, and {match_count} of its {document_count} documents match; \
         lower the threshold, or give it a topic of its own"
    )]
    WeakKeyword { keyword: String, match_count: usize, document_count: usize },
    #[error("this model has no concept like {name:?}, so nothing was switched off for it")]
    UnknownConcept { name: String },
    #[error("{message}")]
    PatternNotice { message: String },
    #[error("the stop word {word:?} has no effect, because no document has it; stop words are plain words")]
    UnknownStopWord { word: String },
    #[error("no document meets the filter {filter}")]
    EmptySelection { filter: String },
    #[error("column {column:?}: the trend omits {} without a date", format_count(*count, "document"))]
    UndatedDocuments { column: String, count: usize },
    #[error("the report has no trend: {message}")]
    NoTrend { message: String },
    #[error("{path}: cut {} to a workbook's limit of 32,767 characters; a CSV file keeps whole texts", format_count(*count, "cell"))]
    TruncatedCells { path: String, count: usize },
    #[error("AUC is undefined: the test split lacks documents with the label or without")]
    SingleClassTestSplit,
}

impl Warning {
    /// What the user must know about an import of marks.
    pub fn from_import_summary(summary: MarkImportSummary) -> impl Iterator<Item = Self> {
        let MarkImportSummary { unknown_id_count, test_count, .. } = summary;
        let unknown = (unknown_id_count > 0).then_some(Self::UnknownMarkIds { count: unknown_id_count });
        unknown.into_iter().chain((test_count > 0).then_some(Self::MarkedTestDocuments { count: test_count }))
    }

    /// One warning for each outcome of `summary` other than an unchanged id.
    pub fn from_link_summary(summary: LinkSummary) -> impl Iterator<Item = Self> {
        let LinkSummary { moved_count, missing_count, unverified_count, .. } = summary;
        let total = summary.count_all();
        let warnings = [
            (moved_count > 0).then_some(Self::MovedAnnotations { count: moved_count, total }),
            (missing_count > 0).then_some(Self::MissingAnnotations { count: missing_count, total }),
            (unverified_count > 0).then_some(Self::UnverifiedAnnotations { count: unverified_count, total }),
        ];
        warnings.into_iter().flatten()
    }

    /// What `model` has read from `input`, and whether it lacks the vectors it needed. A model file is
    /// summarized only if it is partly labeled.
    pub fn from_model(model: &Model, input: &Input) -> impl Iterator<Item = Self> + use<> {
        let is_model_file = matches!(input, Input::Path(path) if Model::is_model_file(path));
        let summary = Self::CorpusSummary { corpus: input.to_string(), summary: summarize_corpus(model) };
        let failure = model
            .get_embedding_failure()
            .map(|reason| Self::EmbeddingsUnavailable { reason: reason.to_owned() });
        let is_partly_labeled = !model.get_documents().get_unlabeled_documents().is_empty();
        (!is_model_file || is_partly_labeled).then_some(summary).into_iter().chain(failure)
    }

    /// The warning of a session that was saved with other pretrained vectors than those of `model`.
    pub fn from_session_vectors(session: &Session, model: &Model) -> Option<Self> {
        let current = describe_vectors(model);
        let saved = session.vectors.clone().filter(|saved| *saved != current)?;
        Some(Self::ChangedVectors { saved, current })
    }
}

fn format_similar_words(words: &[String]) -> String {
    if words.is_empty() {
        String::new()
    } else {
        format!(", so it acts through similar words ({})", words.join(", "))
    }
}

fn format_suggestions(words: &[String]) -> String {
    if words.is_empty() { String::new() } else { format!("; did you mean {}?", words.join(" or ")) }
}
