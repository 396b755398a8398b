//! Errors of building, opening and querying a model.

/// A model cannot be built or read, or lacks a label.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ModelError {
    #[error("this is not a tdcs model; build one from a corpus")]
    NotAModel,
    #[error("the model has version {found}, and this tdcs reads 1 to {newest}; upgrade tdcs, or rebuild it")]
    UnsupportedVersion { found: u32, newest: u32 },
    #[error("the model is corrupt or truncated; build it again")]
    Corrupt,
    #[error("the cached model is corrupt; open the corpus again to rebuild it")]
    CorruptCacheEntry,
    #[error("the corpus has no documents; give a corpus that contains text")]
    NoDocuments,
    #[error("the documents contain no words; select the column that holds the text")]
    NoWords,
    #[error("every document is in the test split, so there is none to fit on; add training documents")]
    OnlyTestDocuments,
    #[error(
        "the corpus is over the limit of {} million distinct words; \
         check that it is text and not encoded data, or build on a sample",
        max_word_count / 1_000_000
    )]
    TooManyWords { max_word_count: usize },
    #[error("label {label:?}: the corpus has no labels; select the label column, or omit the label")]
    NoLabels { label: String },
    #[error("label {label:?}: no document has it; the nearest are {}", nearest.join(", "))]
    UnknownLabel { label: String, nearest: Vec<String> },
}
