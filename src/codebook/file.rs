//! The codebook file: every topic's word weights, which score new text with no corpus or model.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::definition::CodebookDefinition;
use crate::error::CodebookError;
use crate::storage::ron_file::{self, Version};
use crate::topic::Topic;
use crate::{Error, Result};

/// Self-contained distilled topics. A [`Scorer`](crate::topic::Scorer) of them applies their exclusivity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Codebook {
    version: Version<1>,
    #[serde(rename = "exclusive")]
    is_exclusive: bool,
    topics: Vec<Topic>,
}

impl Codebook {
    pub(super) fn new(mut topics: Vec<Topic>, is_exclusive: bool) -> Result<Self> {
        if topics.is_empty() {
            return Err(CodebookError::NoTopics.into());
        }
        topics.iter_mut().for_each(|topic| topic.exclusive_group = is_exclusive.then_some(0));
        Ok(Self { version: Version, is_exclusive, topics })
    }

    /// Reads a codebook file. Fails if a topic was edited in a way that its weights do not follow.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let codebook = Self::parse(&ron_file::read_text(path)?, path)?;
        codebook
            .topics
            .iter()
            .try_for_each(Topic::validate_edits)
            .map_err(|cause| Error::located(path.display(), cause))?;
        Ok(codebook)
    }

    /// Whether `text` starts, after any comment lines, with this type's name.
    pub(crate) fn is_codebook_text(text: &str) -> bool {
        let mut lines = text.lines().map(str::trim_start);
        lines
            .find(|line| !line.is_empty() && !line.starts_with("//"))
            .is_some_and(|line| line.starts_with("Codebook"))
    }

    pub(crate) fn parse(text: &str, path: &Path) -> Result<Self> {
        let Self { topics, is_exclusive, .. } = ron_file::from_text(text, path)?;
        Self::new(topics, is_exclusive).map_err(|cause| Error::located(path.display(), cause))
    }

    /// Writes a codebook file atomically. Fails if `path` holds another kind of file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        ron_file::save(path.as_ref(), self)
    }

    /// Whether a document matches at most one topic.
    pub fn is_exclusive(&self) -> bool {
        self.is_exclusive
    }

    /// At least one.
    pub fn get_topics(&self) -> &[Topic] {
        &self.topics
    }

    /// The same topics, owned.
    pub fn into_topics(self) -> Vec<Topic> {
        self.topics
    }

    /// What it was distilled from.
    pub fn to_definition(&self) -> CodebookDefinition {
        let definitions = self.topics.iter().map(Topic::to_definition).collect();
        CodebookDefinition { definitions, is_exclusive: self.is_exclusive }
    }
}
