//! Gathers the topics of a report, and writes its files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::context::{OperationContext, Warning};
use super::load_topics::load_topics;
use super::open::ResolvedSource;
use crate::Result;
use crate::codebook::Coding;
use crate::corpus::Input;
use crate::error::{EvaluationError, OperationError};
use crate::model::PassageChoice;
use crate::report::{Findings, ReportFormat, ReportOptions, ReportSubject, ReportTopic, write_report};
use crate::session::Session;

/// The input of [`report_topics`].
pub struct ReportRequest {
    /// As for [`load_topics`]. Without any, the source must be a session, and its topics are used.
    pub topic_paths: Vec<PathBuf>,
    /// What to count and show.
    pub options: ReportOptions,
    /// The files to write. Their extensions give their formats.
    pub output_paths: Vec<PathBuf>,
}

/// Counts the topics in `source`, and writes each output.
pub fn report_topics(
    source: ResolvedSource,
    request: &ReportRequest,
    context: &mut OperationContext,
) -> Result<Findings> {
    request.output_paths.iter().try_for_each(|path| ReportFormat::from_path(path).map(drop))?;
    let subject = match &request.topic_paths[..] {
        [] => distill_session(source, context)?,
        // Its blind checks are of this corpus, and so give estimates.
        [path] if let Some(session) = load_session_of(path, &source) => {
            distill_session(ResolvedSource { source: session.to_source(), session: Some(session) }, context)?
        }
        paths => score_saved_topics(source, paths, context)?,
    };
    let mut names = HashSet::new();
    if let Some(topic) = subject.topics.iter().find(|topic| !names.insert(topic.get_name())) {
        return Err(EvaluationError::DuplicateTopicName { name: topic.get_name().into() }.into());
    }
    let findings = Findings::new(&subject, &request.options)?;
    let mut warnings = Vec::new();
    if findings.size.document_count == 0 {
        warnings.push(Warning::EmptySelection { filter: request.options.filter.to_string() });
    }
    if let Some(column) = request.options.date_column.clone().filter(|_| findings.count_undated() > 0) {
        warnings.push(Warning::UndatedDocuments { column, count: findings.count_undated() });
    }
    for path in &request.output_paths {
        let written = write_report(&subject, &request.options, path)?;
        warnings.extend(written.trend_error.map(|error| Warning::NoTrend { message: error.to_string() }));
        if written.truncated_cell_count > 0 {
            warnings.push(Warning::TruncatedCells {
                path: path.display().to_string(),
                count: written.truncated_cell_count,
            });
        }
    }
    warnings.dedup();
    context.warnings.extend(warnings);
    Ok(findings)
}

/// The session at `path`, if it reads the same file as `source`, and `source` has no options that it lacks.
fn load_session_of(path: &Path, source: &ResolvedSource) -> Option<Session> {
    let Input::Path(corpus) = &source.source.input else { return None };
    let session = Session::load(path).ok()?;
    let defaults = ResolvedSource::from_path(corpus).ok()?.source;
    let is_same_corpus = session.corpus.as_ref()?.canonicalize().ok()? == corpus.canonicalize().ok()?;
    let has_same_options = [&defaults, &session.to_source()]
        .iter()
        .any(|other| other.read == source.source.read && other.options == source.source.options);
    (is_same_corpus && has_same_options).then_some(session)
}

fn distill_session(mut source: ResolvedSource, context: &mut OperationContext) -> Result<ReportSubject> {
    match &source.session {
        None => return Err(OperationError::NoTopics.into()),
        Some(session) if session.topics.iter().all(|topic| topic.is_empty()) => {
            return Err(OperationError::EmptySession.into());
        }
        Some(_) => {}
    }
    let distiller = source.open_distiller(context)?;
    let session = source.session.expect("opening keeps the session");
    (context.progress)("Distilling", 0.0)?;
    let coding = Coding::new(&distiller, &session.list_definitions(), session.is_exclusive, None)?;
    ReportSubject::from_coding(source.source, &session, &coding)
}

fn score_saved_topics(
    mut source: ResolvedSource,
    paths: &[PathBuf],
    context: &mut OperationContext,
) -> Result<ReportSubject> {
    let topics = load_topics(paths, context)?;
    let is_exclusive = topics.iter().any(|topic| topic.exclusive_group.is_some());
    // A topic's threshold holds only for the units that it was distilled on, whole documents or passages.
    let passage_length = topics.first().and_then(|topic| topic.passage_length);
    if let Some(topic) = topics.iter().find(|topic| topic.passage_length != passage_length) {
        let names = [&topics[0], topic].map(|topic| topic.definition.name.clone());
        return Err(OperationError::MixedUnits { names }.into());
    }
    let mut model = None;
    if source.source.input.is_rereadable() {
        model = Some(source.open_distiller(context)?.get_model().clone());
    }
    let model = match model.filter(|model| model.get_sources().get_passage_length() == passage_length) {
        Some(model) => model,
        None => {
            source.source.options.passages = passage_length.map_or(PassageChoice::Off, PassageChoice::Words);
            source.open_distiller(context)?.get_model().clone()
        }
    };
    (context.progress)("Scoring", 0.0)?;
    let topics = ReportTopic::from_saved_topics(&model, topics)?;
    Ok(ReportSubject { source: source.source, model, topics, is_exclusive })
}
