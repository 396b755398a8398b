//! Errors of sessions.

/// Why a session could not be created, loaded, edited or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum SessionError {
    #[error("a session needs a corpus that it can reopen; save the input to a file first")]
    StdinCorpus,
    #[error(
        "`current` is {current_index}, but there are {topic_count} topics; list one or more, indexed from 0"
    )]
    CurrentIndexOutOfRange { current_index: usize, topic_count: usize },
    #[error("the path is not Unicode, so a session cannot store it; rename it")]
    NonUnicodePath,
    #[error("the topic name is empty; choose another name")]
    EmptyTopicName,
    #[error("another topic is named {name:?}; choose another name")]
    DuplicateTopicName { name: String },
    #[error("the file has changes that this session has not loaded; save under another name")]
    WriteConflict,
}
