//! Errors of loading pretrained word vectors.

/// Pretrained vectors cannot be found, downloaded or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum EmbeddingError {
    #[error(
        "this is neither a directory nor a hub name; use auto, none, OWNER/MODEL or a Model2Vec directory"
    )]
    UnknownSource,
    #[error("the model is not in the Hugging Face cache, and HF_HUB_OFFLINE is set; unset it")]
    Offline,
    #[error("the hub did not provide {file} ({reason}); check the name and the connection")]
    Unavailable { file: &'static str, reason: String },
    #[error("{file} does not have the checksum {expected}, so it was discarded; try again")]
    ChecksumMismatch { file: &'static str, expected: String },
    #[error("{reason}; use a Model2Vec model with a WordPiece or Unigram tokenizer")]
    InvalidModel { reason: String },
}
