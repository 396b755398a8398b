//! Which pretrained vectors a model uses.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// The hub name of the vectors that [`EmbeddingChoice::Auto`] uses. They are English.
pub const DEFAULT_EMBEDDING_MODEL: &str = "minishlab/potion-base-8M";
const CHOICE_VARIABLE: &str = "TDCS_EMBEDDINGS";

/// A source of pretrained vectors. It converts from and to the text that a user types.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum EmbeddingChoice {
    /// The corpus alone.
    #[default]
    None,
    /// The default model where the corpus benefits from it and it is available, and otherwise none.
    Auto,
    /// A hub name or a directory, which must be available.
    Named(String),
}

impl EmbeddingChoice {
    /// The choice for a newly opened corpus: the value of `TDCS_EMBEDDINGS`, or else `Auto`.
    pub fn from_environment() -> Self {
        let setting = std::env::var(CHOICE_VARIABLE).ok().filter(|text| !text.trim().is_empty());
        setting.map_or(Self::Auto, Self::from)
    }

    /// The hub name or directory, unless the choice is `None`.
    pub fn get_name(&self) -> Option<&str> {
        match self {
            Self::None => None,
            Self::Auto => Some(DEFAULT_EMBEDDING_MODEL),
            Self::Named(name) => Some(name),
        }
    }
}

impl From<String> for EmbeddingChoice {
    fn from(text: String) -> Self {
        match text.trim().to_lowercase().as_str() {
            "auto" => Self::Auto,
            "none" => Self::None,
            // Absolute, so that a session finds it from any working directory.
            _ if Path::new(&text).is_dir() => {
                Self::Named(std::path::absolute(&text).map_or(text, |path| path.display().to_string()))
            }
            _ => Self::Named(text.trim().to_owned()),
        }
    }
}

impl From<EmbeddingChoice> for String {
    fn from(choice: EmbeddingChoice) -> Self {
        choice.to_string()
    }
}

impl fmt::Display for EmbeddingChoice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if *self == Self::Auto { "auto" } else { self.get_name().unwrap_or("none") })
    }
}
