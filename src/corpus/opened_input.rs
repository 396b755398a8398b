//! The result of opening an input with the reader of its format.

use super::{description::CorpusDescription, pipeline::Producer};

pub struct OpenedInput {
    pub producer: Producer,
    pub description: CorpusDescription,
    /// Whether each document has its own set of columns, as in JSON.
    pub has_dynamic_schema: bool,
}

impl OpenedInput {
    pub fn new(description: CorpusDescription, producer: Producer) -> Self {
        Self { producer, description, has_dynamic_schema: false }
    }

    /// For a format that has no columns.
    pub fn from_format(format: &str, producer: Producer) -> Self {
        Self::new(CorpusDescription::from_format(format), producer)
    }

    /// For an input with no records.
    pub fn create_empty() -> Self {
        Self::from_format("", Box::new(|_| Ok(())))
    }
}
