//! One topic of a session.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::eval::check::Check;
use crate::model::DocumentLinker;
use crate::screening::Screening;
use crate::topic::Definition;

const DEFAULT_NAME: &str = "topic";

/// A topic with its evaluation settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SessionTopic {
    /// The topic.
    pub definition: Definition,
    /// The label to evaluate against. `None` selects the one that fits best on the dev split.
    pub label: Option<String>,
    /// Whether the corpus's labels are unrelated to this topic, so that none is selected.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ignore_labels: bool,
    /// Blind judgements of held-out documents.
    #[serde(skip_serializing_if = "Check::is_empty")]
    pub check: Check,
    /// The order in which documents were read most likely first.
    #[serde(skip_serializing_if = "Screening::is_empty")]
    pub screening: Screening,
    /// An earlier definition to compare the topic with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pinned: Option<Definition>,
}

impl SessionTopic {
    /// An empty topic, which will be named after its first keyword.
    pub fn new_unnamed() -> Self {
        Definition { name: DEFAULT_NAME.into(), ..Definition::default() }.into()
    }

    /// Whether there is nothing to distill.
    pub fn is_empty(&self) -> bool {
        self.definition.is_empty()
    }

    /// Every map by document id that a topic holds must be linked here.
    pub(super) fn link_annotations(&mut self, linker: &mut DocumentLinker) -> Result<()> {
        self.definition.link_marks(linker)?;
        self.check.link_judgements(linker)?;
        // The pinned marks and the order of reading repeat the marks, which are not counted twice.
        let summary = linker.summary;
        self.screening.link_positions(linker)?;
        self.pinned.iter_mut().try_for_each(|pinned| pinned.link_marks(linker))?;
        linker.summary = summary;
        Ok(())
    }

    pub(super) fn is_unnamed(&self) -> bool {
        strip_number_suffix(&self.definition.name) == DEFAULT_NAME
    }
}

impl From<Definition> for SessionTopic {
    fn from(definition: Definition) -> Self {
        Self { definition, ..Self::default() }
    }
}

pub(super) fn strip_number_suffix(name: &str) -> &str {
    name.rsplit_once(' ').filter(|(_, suffix)| suffix.parse::<u8>().is_ok()).map_or(name, |(base, _)| base)
}

/// A constraint that a topic puts on a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// Every match must contain it.
    Require,
    /// No match may contain it.
    Exclude,
    /// Its weight is 0, and feedback may not add it.
    Ban,
}

impl Rule {
    /// Every variant.
    pub const ALL: [Self; 3] = [Self::Require, Self::Exclude, Self::Ban];

    /// The words under this rule.
    pub fn get_words(self, definition: &Definition) -> &[String] {
        match self {
            Self::Require => &definition.required,
            Self::Exclude => &definition.excluded,
            Self::Ban => &definition.banned,
        }
    }

    /// The words under this rule, mutably.
    pub fn get_words_mut(self, definition: &mut Definition) -> &mut Vec<String> {
        match self {
            Self::Require => &mut definition.required,
            Self::Exclude => &mut definition.excluded,
            Self::Ban => &mut definition.banned,
        }
    }
}
