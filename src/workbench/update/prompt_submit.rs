//! Applying the value that a prompt submits.

use std::str::FromStr;

use super::codebook::{self, holds_codebook};
use super::prelude::*;
use super::{columns, documents, files, opening, settings, topics, words};
use crate::error::WorkbenchError;
use crate::text::split_word_list;
use crate::workbench::overlay::Prompt;
use crate::workbench::queries::parse_path;

/// A rejected value reopens its prompt, with the error.
pub fn submit_prompt(state: &mut AppState, mut prompt: Prompt) {
    let input =
        prompt.selected_index.map_or_else(|| prompt.input.to_string(), |index| prompt.complete_input(index));
    let value = if input.trim().is_empty() { &prompt.default_value } else { input.trim() };
    if let Err(error) = apply_value(state, prompt.kind, value) {
        prompt.error = Some(error.to_string());
        state.ui.overlays.push(Overlay::Prompt(prompt));
    }
}

fn apply_value(state: &mut AppState, kind: PromptKind, value: &str) -> Result<()> {
    use PromptKind::*;
    let AppState { workspace, queries, ui, .. } = state;
    match kind {
        Keyword(index) => {
            words::add_keywords(workspace, queries, ui, self::Keyword::parse_list(value)?, Some(index))?
        }
        Search => documents::search_document(queries, ui, value),
        Lambda => {
            let lambda = parse_number(value)?;
            edit_definition(workspace, "set λ", |definition| definition.lambda = lambda)?;
        }
        Delta => {
            let delta = parse_number(value)?;
            edit_definition(workspace, "set δ", |definition| definition.delta = delta)?;
        }
        Threshold => settings::set_threshold(workspace, ui, parse_number(value)?)?,
        ConceptCount => {
            let count = parse_number(value)?;
            edit_session(workspace, "set the concepts", |session| session.model_options.concepts = count)?;
        }
        SampleSize => {
            let count = parse_number(&value.replace(',', ""))?.filter(|&count| count > 0);
            edit_session(workspace, "set the sample", |session| session.model_options.sample = count)?;
        }
        Embeddings => edit_session(workspace, "choose the word vectors", |session| {
            session.model_options.embeddings = value.to_owned().into()
        })?,
        PassageLength => {
            let choice = value.parse()?;
            edit_session(workspace, "set the passages", |session| session.model_options.passages = choice)?;
        }
        StopWords => {
            let words = split_words(value);
            edit_session(workspace, "set the stop words", |session| {
                session.model_options.stop_words = words
            })?;
        }
        Name => workspace.edit_session("rename the topic", |session| session.rename_topic(value))?,
        Filter if let Some(model) = queries.get_model() => {
            columns::set_filter(model.get_metadata(), ui, value.parse()?)?
        }
        Filter => {}
        _ if value.is_empty() => {}
        Keywords => words::add_keywords(workspace, queries, ui, self::Keyword::parse_list(value)?, None)?,
        Rule(rule) => words::add_rules(workspace, queries, ui, rule, &split_words(value))?,
        Vocabulary => words::show_concordance(ui, value.parse::<self::Keyword>()?.text),
        Open => opening::open_path(state, &parse_path(value))?,
        Corpus if queries.get_model().is_some() => {
            workspace.edit_session("change the corpus", |session| session.set_corpus(&parse_path(value)))?;
        }
        Corpus => {
            workspace.get_session_mut().set_corpus(&parse_path(value))?;
            queries.loader.reset_query();
        }
        Marks => super::marks::import_typed_source(workspace, queries, ui, value)?,
        Import
            if let Some(model) = queries.get_model()
                && holds_codebook(&parse_path(value)) =>
        {
            codebook::import_codebook(workspace, model, ui, &parse_path(value))?
        }
        Import if let Some(model) = queries.get_model() => {
            topics::import_topic(workspace, model, ui, &parse_path(value))?
        }
        Import => {}
        Export(kind) => files::write_file(state, ExportTarget { kind, path: parse_path(value) }, false)?,
    }
    Ok(())
}

fn split_words(input: &str) -> Vec<String> {
    split_word_list(input).into_iter().map(String::from).collect()
}

/// `None` if `input` is empty. A decimal comma is accepted.
fn parse_number<T: FromStr>(input: &str) -> Result<Option<T>, WorkbenchError> {
    let number = (!input.is_empty()).then(|| input.replace(',', ".").parse()).transpose();
    number.map_err(|_| WorkbenchError::InvalidNumber { input: input.into() })
}
