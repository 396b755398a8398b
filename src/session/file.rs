//! A session: its edits, and its small, human-editable file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::paths::{make_relative, resolve_parent, resolve_path, validate_unicode};
use super::topic::{Rule, SessionTopic, strip_number_suffix};
use crate::codebook::CodebookDefinition;
use crate::corpus::{Input, ReadOptions};
use crate::error::SessionError;
use crate::model::{DocumentLinker, IdTrust, LinkSummary, Model, ModelOptions};
use crate::source::Source;
use crate::storage::ron_file::{self, Version};
use crate::text::{Analyzer, Pattern};
use crate::topic::{Definition, Keyword, Topic};
use crate::{Error, Result};

/// A corpus, its model options, and the topics defined on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Session {
    version: Version<2>,
    /// The corpus or model; `None` is the bundled demo. Absolute in memory, and relative in the session file.
    // serde would read a missing field as `None`.
    #[serde(deserialize_with = "Option::deserialize")]
    pub corpus: Option<PathBuf>,
    /// The fingerprint of the corpus whose ids the marks and judgements have.
    #[serde(default)]
    pub fingerprint: String,
    /// The pretrained vectors of its model, as [`describe_vectors`] gives them. `None` if they are unknown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub vectors: Option<String>,
    /// How the corpus is read.
    #[serde(default, rename = "read")]
    pub read_options: ReadOptions,
    /// How its model is built.
    #[serde(default, rename = "model")]
    pub model_options: ModelOptions,
    /// The index of the current topic.
    #[serde(default, rename = "current")]
    pub current_index: usize,
    /// Whether the topics compete, so that a document matches at most one.
    #[serde(default, rename = "exclusive", skip_serializing_if = "std::ops::Not::not")]
    pub is_exclusive: bool,
    /// At least one.
    pub topics: Vec<SessionTopic>,
}

impl Session {
    /// A session on `source` with one empty topic.
    pub fn new(source: &Source) -> Result<Self> {
        Ok(Self {
            version: Version,
            corpus: match &source.input {
                Input::Path(path) => Some(resolve_path(path)?),
                Input::Embedded { .. } => None,
                Input::Stdin => return Err(Error::located(&source.input, SessionError::StdinCorpus)),
            },
            fingerprint: String::new(),
            vectors: None,
            read_options: source.read.clone(),
            model_options: source.options.clone(),
            current_index: 0,
            is_exclusive: false,
            topics: vec![SessionTopic::new_unnamed()],
        })
    }

    /// The example session on the bundled demo.
    pub fn demo() -> Self {
        Self::parse(include_str!("../../sessions/city.ron"), Path::new("city.ron")).expect("a test loads it")
    }

    /// Whether `path` has the extension of session and topic files.
    pub fn is_ron_file(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
    }

    /// Reads a session file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&ron_file::read_text(path.as_ref())?, path.as_ref())
    }

    fn parse(text: &str, path: &Path) -> Result<Self> {
        let mut session: Self = ron_file::from_text(text, path)?;
        session.validate_topics().map_err(|cause| Error::located(path.display(), cause))?;
        if let Some(corpus) = &mut session.corpus {
            *corpus = resolve_path(&resolve_parent(path)?.join(&*corpus))?;
        }
        Ok(session)
    }

    pub(super) fn validate_topics(&self) -> Result<()> {
        let current_index = self.current_index;
        let topic_count = self.topics.len();
        if current_index >= topic_count {
            return Err(SessionError::CurrentIndexOutOfRange { current_index, topic_count }.into());
        }
        for definition in self.topics.iter().flat_map(|topic| topic.pinned.iter().chain([&topic.definition]))
        {
            let add_location = |cause| Error::located(format!("topic {:?}", definition.name), cause);
            definition.validate_parameters().map_err(add_location)?;
        }
        Ok(())
    }

    /// Writes a session file atomically. Fails if `path` is an existing file that does not load as a session.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let directory = resolve_parent(path.as_ref())?;
        let corpus = self.corpus.as_deref().map(|corpus| make_relative(corpus, &directory));
        corpus.as_deref().map_or(Ok(()), validate_unicode)?;
        ron_file::save(path.as_ref(), &Self { corpus, ..self.clone() })
    }

    /// Replaces the corpus with `path`, which must exist.
    pub fn set_corpus(&mut self, path: &Path) -> Result<()> {
        path.metadata().map_err(Error::from_io(path))?;
        self.corpus = Some(resolve_path(path)?);
        Ok(())
    }

    /// The source of the session's model.
    pub fn to_source(&self) -> Source {
        let input = self.corpus.clone().map_or(Source::demo().input, Input::Path);
        Source { input, read: self.read_options.clone(), options: self.model_options.clone() }
    }

    /// How far the stored ids hold in the corpus with `fingerprint`. A session without one was written by hand.
    pub fn assess_ids(&self, fingerprint: &str) -> IdTrust {
        if self.fingerprint.is_empty() || self.fingerprint == fingerprint {
            IdTrust::SameCorpus
        } else {
            IdTrust::OtherCorpus { fingerprint: self.fingerprint.clone() }
        }
    }

    /// Moves all marks and judgements to the ids that their texts have in `model`, whose corpus has
    /// `fingerprint`, and records the missing hashes and the model's vectors.
    pub fn link_annotations(
        &mut self,
        model: &Model,
        fingerprint: &str,
        id_trust: IdTrust,
    ) -> Result<LinkSummary> {
        let mut linker = DocumentLinker::new(model.get_documents(), fingerprint, id_trust);
        let mut topics = self.topics.clone();
        topics.iter_mut().try_for_each(|topic| topic.link_annotations(&mut linker))?;
        self.topics = topics;
        self.fingerprint = fingerprint.to_owned();
        self.vectors = Some(describe_vectors(model));
        Ok(linker.summary)
    }

    /// The definitions of all topics, in order.
    pub fn list_definitions(&self) -> Vec<Definition> {
        self.topics.iter().map(|topic| topic.definition.clone()).collect()
    }

    /// The definitions of all topics, and whether they are exclusive.
    pub fn to_codebook_definition(&self) -> CodebookDefinition {
        CodebookDefinition { definitions: self.list_definitions(), is_exclusive: self.is_exclusive }
    }

    /// Adds the topics of `codebook` without their marks and thresholds, and makes the first current. A topic
    /// whose name the session has takes the new keywords and keeps its other work. Returns the number of those.
    pub fn import_codebook(&mut self, codebook: CodebookDefinition) -> usize {
        let mut updated_count = 0;
        let mut first_index = None;
        self.is_exclusive |= codebook.is_exclusive;
        for mut definition in codebook.definitions {
            if let Some(index) = self.topics.iter().position(|topic| topic.definition.name == definition.name)
            {
                let existing = &mut self.topics[index].definition;
                for rule in Rule::ALL.into_iter().filter(|rule| !rule.get_words(&definition).is_empty()) {
                    *rule.get_words_mut(existing) = rule.get_words(&definition).to_vec();
                }
                existing.keywords = definition.keywords;
                self.current_index = index;
                updated_count += 1;
            } else {
                definition.marks.clear();
                self.add_topic(
                    Definition { threshold: None, text_hashes: Default::default(), ..definition }.into(),
                );
            }
            first_index.get_or_insert(self.current_index);
        }
        self.current_index = first_index.unwrap_or(self.current_index);
        updated_count
    }

    /// The current topic.
    pub fn get_topic(&self) -> &SessionTopic {
        &self.topics[self.current_index]
    }

    /// The current topic, mutably.
    pub fn get_topic_mut(&mut self) -> &mut SessionTopic {
        &mut self.topics[self.current_index]
    }

    /// Adds `topic` under a unique name and makes it current. It replaces a current topic that was never edited.
    pub fn add_topic(&mut self, topic: SessionTopic) {
        let blank = Definition { name: self.get_topic().definition.name.clone(), ..Definition::default() };
        if !topic.is_empty() && self.get_topic().is_unnamed() && *self.get_topic() == blank.into() {
            *self.get_topic_mut() = topic;
        } else {
            self.current_index = self.topics.len();
            self.topics.push(topic);
        }
        self.assign_unique_name(&self.get_topic().definition.name.clone());
    }

    /// Deletes the current topic. The only topic is replaced with an empty one.
    pub fn delete_topic(&mut self) {
        self.topics.remove(self.current_index);
        if self.topics.is_empty() {
            self.topics.push(SessionTopic::new_unnamed());
        }
        self.current_index = self.current_index.min(self.topics.len() - 1);
    }

    /// Renames the current topic.
    pub fn rename_topic(&mut self, name: &str) -> Result<()> {
        self.get_topic_mut().definition.name = match name.trim().to_owned() {
            name if name.is_empty() => return Err(SessionError::EmptyTopicName.into()),
            name if self.is_name_used(&name) => return Err(SessionError::DuplicateTopicName { name }.into()),
            name => name,
        };
        Ok(())
    }

    /// Adds the definition in a topic file, without its threshold and the marks that `model` has no document
    /// for. Returns whether marks were kept on their ids alone, which may name other documents here.
    pub fn import_topic(&mut self, path: &Path, model: &Model) -> Result<bool> {
        // Not `Topic::load`: an edited definition is valid here, because it is distilled again.
        let mut definition = Definition { threshold: None, ..ron_file::load::<Topic>(path)?.definition };
        let has_hashes = !definition.text_hashes.is_empty();
        definition.import_marks(model.get_documents())?;
        let is_unverified = !has_hashes && !definition.marks.is_empty();
        self.add_topic(definition.into());
        Ok(is_unverified)
    }

    /// Inserts `keywords` into the current topic at `index`. One with the same pattern as an existing keyword
    /// replaces it instead. They are unbanned, and an unnamed topic is named after the first positive one.
    pub fn add_keywords(&mut self, index: usize, keywords: Vec<Keyword>, analyzer: &Analyzer) {
        if let Some(first) =
            keywords.iter().find(|keyword| !keyword.is_negative && self.get_topic().is_unnamed())
        {
            self.assign_unique_name(first.text.trim_matches(['*', '=']));
        }
        let parse_pattern = |text: &str| Pattern::new(text, analyzer);
        let definition = &mut self.get_topic_mut().definition;
        let mut patterns =
            Vec::from_iter(definition.keywords.iter().map(|keyword| parse_pattern(&keyword.text)));
        let mut index = index.min(patterns.len());
        let mut added = BTreeSet::new();
        for keyword in keywords {
            let pattern = parse_pattern(&keyword.text);
            if let Some(existing_index) = patterns.iter().position(|existing| *existing == pattern) {
                definition.keywords[existing_index] = keyword;
            } else {
                definition.keywords.insert(index, keyword);
                patterns.insert(index, pattern.clone());
                index += 1;
            }
            added.insert(pattern);
        }
        definition.banned.retain(|word| !added.contains(&parse_pattern(word)));
    }

    /// Puts `words` under `rule`, and no other, in the current topic. A banned word stops being a keyword.
    pub fn add_rules(&mut self, rule: Rule, words: &[String], analyzer: &Analyzer) {
        let definition = &mut self.get_topic_mut().definition;
        let mut patterns = BTreeSet::new();
        let mut unique_words = words.to_vec();
        unique_words.retain(|word| patterns.insert(Pattern::new(word, analyzer)));
        let is_added = |text: &str| patterns.contains(&Pattern::new(text, analyzer));
        Rule::ALL.iter().for_each(|rule| rule.get_words_mut(definition).retain(|word| !is_added(word)));
        definition.keywords.retain(|keyword| rule != Rule::Ban || !is_added(&keyword.text));
        rule.get_words_mut(definition).extend(unique_words);
    }

    /// Names the current topic `name`, with a numeric suffix if another topic has that name.
    fn assign_unique_name(&mut self, name: &str) {
        let numbered = (2..).map(|number| format!("{} {number}", strip_number_suffix(name)));
        let unique = std::iter::once(name.to_owned()).chain(numbered).find(|name| !self.is_name_used(name));
        self.get_topic_mut().definition.name = unique.expect("there are more suffixes than topics");
    }

    fn is_name_used(&self, name: &str) -> bool {
        let mut topics = self.topics.iter().enumerate();
        topics.any(|(index, topic)| index != self.current_index && topic.definition.name == name)
    }
}

/// The name and fingerprint of the pretrained vectors of `model`, or `none`.
pub fn describe_vectors(model: &Model) -> String {
    let record = model.get_pretrained().map(|vectors| vectors.get_record());
    record.map_or("none".to_owned(), |record| format!("{} ({})", record.name, record.fingerprint))
}
