//! The user's specification of a codebook.

use super::params::MAX_TOPIC_COUNT;
use crate::Result;
use crate::error::CodebookError;
use crate::model::Documents;
use crate::topic::Definition;

/// Topics as the user defines them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CodebookDefinition {
    /// In the order of the results.
    pub definitions: Vec<Definition>,
    /// Whether a document belongs to at most one topic.
    pub is_exclusive: bool,
}

impl CodebookDefinition {
    /// [`Definition::import_marks`] for every topic.
    pub fn import_marks(&mut self, documents: Documents) -> Result<()> {
        self.definitions.iter_mut().try_for_each(|definition| definition.import_marks(documents))
    }
}

pub(super) fn validate_topic_count(topic_count: usize) -> Result<()> {
    if topic_count > MAX_TOPIC_COUNT {
        return Err(CodebookError::TooManyTopics { max_count: MAX_TOPIC_COUNT }.into());
    }
    Ok(())
}
