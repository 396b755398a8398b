//! Errors of evaluation, export and scoring.

const TRIAL_EXAMPLE: &str = r#"{"label": "autos", "keywords": ["car", "engine"]}"#;

/// Why a topic could not be evaluated, exported or scored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum EvaluationError {
    #[error("{message}; write one trial per line, as {TRIAL_EXAMPLE}")]
    InvalidTrials { message: String },
    #[error("the file contains no trials; write one trial per line, as {TRIAL_EXAMPLE}")]
    NoTrials,
    #[error("method {method} does not learn from marks; use method tdcs, or omit the marks")]
    MarksUnsupported { method: String },
    #[error("no trial has both positive and negative documents in the {split} split; use a larger corpus")]
    NoMeasurableTrial { split: &'static str },
    #[error("every document has the label, so no order of reading saves work; use another label")]
    NoIrrelevantDocument,
    #[error("document {document} is not in the test split; judge only documents that the check samples")]
    NotInTestSplit { document: usize },
    #[error("no exported term has a positive weight; add a keyword, or export more terms")]
    NoPositiveTerm,
    #[error("two topics are named {name:?}, so their scores would be ambiguous; rename one")]
    DuplicateTopicName { name: String },
    #[error("there is no column {name:?}; keep any of {columns:?}")]
    UnknownColumn { name: String, columns: Vec<String> },
}
