//! The three kinds of RON file that hold topics.

use std::path::Path;

use crate::Result;
use crate::codebook::{Codebook, CodebookDefinition};
use crate::session::Session;
use crate::storage::ron_file;
use crate::topic::Topic;

pub enum TopicSource {
    Topic(Box<Topic>),
    Codebook(Codebook),
    Session(Box<Session>),
}

impl TopicSource {
    /// A malformed file gets the error of the kind that it resembles.
    pub fn load(path: &Path) -> Result<Self> {
        let text = ron_file::read_text(path)?;
        if Codebook::is_codebook_text(&text) {
            return Codebook::parse(&text, path).map(Self::Codebook);
        }
        let is_session_line = |line: &str| line.starts_with("Session") || line.starts_with("topics:");
        ron_file::from_text(&text, path).map(Self::Topic).or_else(|topic_error| {
            let is_session = text.lines().map(str::trim_start).any(is_session_line);
            let session =
                Session::load(path).map_err(|error| if is_session { error } else { topic_error })?;
            Ok(Self::Session(session.into()))
        })
    }

    pub fn to_definition(&self) -> CodebookDefinition {
        match self {
            Self::Topic(topic) => {
                CodebookDefinition { definitions: vec![topic.to_definition()], is_exclusive: false }
            }
            Self::Codebook(codebook) => codebook.to_definition(),
            Self::Session(session) => session.to_codebook_definition(),
        }
    }
}
