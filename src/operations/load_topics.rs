//! Loads topics from topic files, codebook files and sessions.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::codebook::remove_empty_topics;
use super::context::{OperationContext, Warning};
use super::open::{ResolvedSource, find_topic_index};
use super::topic_source::TopicSource;
use crate::codebook::Coding;
use crate::error::{OperationError, TopicError};
use crate::session::{Session, SessionTopic};
use crate::topic::Topic;
use crate::{Error, Result};

/// The topics of all `arguments`, in order. Each is `FILE` or `NAME=FILE`. A session's topics are distilled.
pub fn load_topics(arguments: &[PathBuf], context: &mut OperationContext) -> Result<Vec<Topic>> {
    let arguments = Vec::from_iter(arguments.iter().flat_map(|argument| expand_wildcards(argument)));
    let named_paths: Vec<_> = arguments.iter().map(|argument| NamedPath::parse(argument)).collect();
    let sources: Vec<_> = named_paths.par_iter().map(|named| TopicSource::load(named.path)).collect();
    let mut all_topics = Vec::new();
    for (file_index, (NamedPath { name, path }, source)) in named_paths.into_iter().zip(sources).enumerate() {
        let mut topics = match source? {
            TopicSource::Topic(topic) => vec![*topic],
            TopicSource::Codebook(codebook) => codebook.into_topics(),
            TopicSource::Session(session) => distill_session(*session, path, context)?,
        };
        topics
            .iter_mut()
            .filter_map(|topic| topic.exclusive_group.as_mut())
            .for_each(|group| *group = file_index);
        for topic in &topics {
            topic.validate_edits().map_err(|cause| Error::located(path.display(), cause))?;
            if let Some(ignored) = topic.definition.threshold.filter(|&ignored| ignored != topic.threshold) {
                let conflict = TopicError::ConflictingThresholds { ignored, effective: topic.threshold };
                context
                    .warnings
                    .push(Warning::IgnoredEdit { message: format!("{}: {conflict}", path.display()) });
            }
        }
        match (name, &mut topics[..]) {
            (None, _) => {}
            (Some(name), [only]) => only.definition.name = name.to_owned(),
            (Some(name), several) => {
                several.iter_mut().for_each(|topic| topic.definition.name.insert_str(0, &format!("{name}.")));
            }
        }
        all_topics.extend(topics);
    }
    Ok(all_topics)
}

/// The topic `name` of the file at `path`, or its only topic.
pub fn load_topic(path: &Path, name: Option<&str>, context: &mut OperationContext) -> Result<Topic> {
    let mut topics = load_topics(&[path.to_owned()], context)?;
    let names = topics.iter().map(|topic| topic.definition.name.clone()).collect();
    let index = match name {
        Some(name) => find_topic_index(names, name),
        None if topics.len() == 1 => Ok(0),
        None => Err(OperationError::AmbiguousTopic { names }),
    };
    Ok(topics.swap_remove(index.map_err(|error| Error::located(path.display(), error))?))
}

/// Windows shells leave `topics/*.ron` to the program. A pattern that matches nothing stays, and fails to load.
fn expand_wildcards(argument: &Path) -> Vec<PathBuf> {
    let pattern = argument.to_str().filter(|text| text.contains(['*', '?']) && !argument.exists());
    let paths = pattern.and_then(|pattern| glob::glob(pattern).ok()).into_iter().flatten();
    let paths = Vec::from_iter(paths.map(|path| path.unwrap_or_else(|error| error.path().to_owned())));
    if paths.is_empty() { vec![argument.to_owned()] } else { paths }
}

struct NamedPath<'a> {
    name: Option<&'a str>,
    path: &'a Path,
}

impl<'a> NamedPath<'a> {
    fn parse(argument: &'a Path) -> Self {
        match argument.to_str().and_then(|text| text.split_once('=')) {
            Some((name, file))
                if !name.is_empty() && !name.contains(std::path::is_separator) && !argument.exists() =>
            {
                Self { name: Some(name), path: Path::new(file) }
            }
            _ => Self { name: None, path: argument },
        }
    }
}

fn distill_session(session: Session, path: &Path, context: &mut OperationContext) -> Result<Vec<Topic>> {
    if session.topics.iter().all(SessionTopic::is_empty) {
        return Err(Error::located(path.display(), OperationError::EmptySession));
    }
    let mut source = ResolvedSource { source: session.to_source(), session: Some(session) };
    let distiller = source.open_distiller(context)?;
    let mut codebook = source.session.map_or_default(|session| session.to_codebook_definition());
    remove_empty_topics(&mut codebook, path, context)?;
    let coding = Coding::new(&distiller, &codebook.definitions, codebook.is_exclusive, None);
    let codebook = coding.and_then(|coding| coding.to_codebook());
    Ok(codebook.map_err(|error| Error::located(path.display(), error))?.into_topics())
}
