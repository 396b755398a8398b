//! From a path to a corpus, a topic definition or a distiller.

use std::path::Path;

use super::context::{OperationContext, Warning};
use crate::Result;
use crate::corpus::Corpus;
use crate::error::OperationError;
use crate::model::IdTrust;
use crate::model::Model;
use crate::session::{Session, SessionTopic};
use crate::source::Source;
use crate::text::split_word_list;
use crate::topic::{Definition, Distiller, Keyword};

/// A corpus or model, possibly named by a session.
pub struct ResolvedSource {
    /// Its options may be changed before it is opened.
    pub source: Source,
    /// The session that names it.
    pub session: Option<Session>,
}

impl ResolvedSource {
    /// Resolves the path of a corpus, model or session.
    pub fn from_path(path: &Path) -> Result<Self> {
        let session = Session::is_ron_file(path).then(|| Session::load(path)).transpose()?;
        let source = session.as_ref().map_or_else(|| Source::at(path), |session| Ok(session.to_source()))?;
        Ok(Self { source, session })
    }

    /// Builds the model or loads it from the user's cache, and moves the session's marks and judgements to
    /// its ids. Take the session's topics after this call.
    pub fn open_distiller(&mut self, context: &mut OperationContext) -> Result<Distiller> {
        let loaded = self.source.open(context.progress)?;
        context.warnings.extend(loaded.warning.map(|message| Warning::SkippedFiles { message }));
        context.warnings.extend(Warning::from_model(&loaded.model, &self.source.input));
        context.warnings.extend(warn_unknown_stop_words(&loaded.model));
        if let Some(session) = &mut self.session {
            context.warnings.extend(Warning::from_session_vectors(session, &loaded.model));
            let mut id_trust = session.assess_ids(&loaded.fingerprint);
            if id_trust != IdTrust::SameCorpus {
                context.warnings.push(Warning::ChangedCorpus { corpus: self.source.input.to_string() });
            } else if self.source.read.id != session.read_options.id
                || self.source.read.sheet != session.read_options.sheet
            {
                id_trust = IdTrust::OtherCorpus { fingerprint: String::new() };
            }
            let summary = session.link_annotations(&loaded.model, &loaded.fingerprint, id_trust)?;
            context.warnings.extend(Warning::from_link_summary(summary));
        }
        Ok(Distiller::new(loaded.model))
    }

    /// A new topic from `keyword_lists`. Without keywords, the session's topic `name` or its current one.
    pub fn select_topic(&self, keyword_lists: &[String], name: Option<&str>) -> Result<SessionTopic> {
        let keywords = Keyword::parse_lists(keyword_lists)?;
        if let Some(first) = keywords.first() {
            let name = name.unwrap_or(&first.text).to_owned();
            return Ok(Definition { name, keywords, ..Definition::default() }.into());
        }
        let session = self.session.as_ref().ok_or(OperationError::NoKeywords)?;
        let names = session.topics.iter().map(|topic| topic.definition.name.clone()).collect();
        let index = name.map_or(Ok(session.current_index), |name| find_topic_index(names, name))?;
        Ok(session.topics[index].clone())
    }
}

fn warn_unknown_stop_words(model: &Model) -> impl Iterator<Item = Warning> {
    let analyzer = model.get_analyzer();
    let is_unknown = |word: &String| model.get_vocabulary().find_term(&analyzer.derive_term(word)).is_none();
    let entries = model.get_options().stop_words.iter().flat_map(|list| split_word_list(list));
    let unknown = entries.filter(move |entry| analyzer.split_words(entry).iter().all(is_unknown));
    unknown.map(|entry| Warning::UnknownStopWord { word: entry.to_owned() })
}

pub(super) fn find_topic_index(names: Vec<String>, name: &str) -> Result<usize, OperationError> {
    let index = names.iter().position(|candidate| candidate == name);
    index.ok_or_else(|| OperationError::UnknownTopic { name: name.to_owned(), names })
}

/// Starts reading the documents of `source`.
pub fn open_corpus(source: &Source, context: &mut OperationContext) -> Result<Corpus> {
    let corpus = source.corpus()?;
    let message = corpus.get_progress().get_warning().map(String::from);
    context.warnings.extend(message.map(|message| Warning::SkippedFiles { message }));
    Ok(corpus)
}
