//! Opening a prompt, and its suggestions.

use std::path::{Path, PathBuf};

use super::columns::suggest_conditions;
use super::prelude::*;
use crate::workbench::context::{TermOrigin, TermRow};
use crate::workbench::overlay::{Prompt, Suggestion};
use crate::workbench::queries::{MAX_SUGGESTION_COUNT, complete_path};

const EMBEDDING_CHOICES: [(&str, &str); 3] = [
    ("auto", "English vectors, where the corpus benefits from them"),
    ("none", "the corpus alone"),
    ("minishlab/potion-multilingual-128M", "many languages; a large download"),
];

pub fn open_prompt(workspace: &Workspace, queries: &QueryCache, ui: &mut UiState, kind: PromptKind) {
    let context = ViewContext { workspace, queries, ui };
    let definition = context.get_definition();
    let options = &context.get_session().model_options;
    let input = match kind {
        PromptKind::Keyword(index) => format_keyword_for_editing(context, index),
        PromptKind::Lambda => definition.lambda.map_or_default(|lambda| lambda.to_string()),
        PromptKind::Delta => definition.delta.map_or_default(|delta| delta.to_string()),
        PromptKind::Threshold => definition.threshold.map_or_default(|threshold| threshold.to_string()),
        PromptKind::ConceptCount => options.concepts.map_or_default(|count| count.to_string()),
        PromptKind::SampleSize => options.sample.map_or_default(|count| count.to_string()),
        PromptKind::PassageLength => options.passages.to_string(),
        PromptKind::Filter => ui.columns.report.filter.to_string(),
        PromptKind::StopWords => options.stop_words.join(", "),
        _ => String::new(),
    };
    let default_value = match kind {
        PromptKind::Rule(_) => context.get_selected_word().unwrap_or_default(),
        PromptKind::Embeddings => options.embeddings.to_string(),
        PromptKind::Name => definition.name.clone(),
        PromptKind::Corpus => guess_corpus_path(workspace).as_deref().map_or_default(format_path),
        PromptKind::Export(kind) => suggest_export_path(context, kind),
        _ => String::new(),
    };
    let input = input.into();
    let prompt =
        Prompt { kind, input, default_value, suggestions: Vec::new(), selected_index: None, error: None };
    ui.overlays.push(Overlay::Prompt(prompt));
    refresh_suggestions(workspace, queries, ui);
}

/// A phrase that matches no document is split into its words.
fn format_keyword_for_editing(context: ViewContext, index: usize) -> String {
    let keyword = &context.get_definition().keywords[index];
    let report =
        context.queries.topic.get_current_result().and_then(|result| result.keyword_reports.get(index));
    if report.is_none_or(|report| report.document_count > 0 || !report.spelling_suggestions.is_empty()) {
        return keyword.to_string();
    }
    let keywords = keyword.text.split(' ').map(|word| Keyword { text: word.into(), ..*keyword }.to_string());
    Vec::from_iter(keywords).join(", ")
}

/// The session's corpus path, or else a file of that name beside the session or in the working directory.
fn guess_corpus_path(workspace: &Workspace) -> Option<PathBuf> {
    let corpus = workspace.get_session().corpus.clone()?;
    let name = PathBuf::from(corpus.file_name()?);
    let sibling = workspace.get_path().map(|session_path| session_path.with_file_name(&name));
    [Some(corpus.clone()), sibling, Some(name)]
        .into_iter()
        .flatten()
        .find(|path| path.exists())
        .or(Some(corpus))
}

fn suggest_export_path(context: ViewContext, kind: ExportKind) -> String {
    let name = context.get_definition().name.replace(|character: char| !character.is_alphanumeric(), "-");
    match kind {
        ExportKind::Session { .. } if let Some(path) = context.workspace.get_path() => format_path(path),
        ExportKind::Session { .. } if Path::new("sessions").is_dir() => format!("sessions/{name}.ron"),
        ExportKind::Session { .. } => format!("{name}.ron"),
        ExportKind::Topic => format!("{name}.topic.ron"),
        ExportKind::Codebook => "codebook.ron".into(),
        ExportKind::CodebookTable => "codebook.xlsx".into(),
        ExportKind::Report { .. } => "report.html".into(),
        ExportKind::Workbook => "report.xlsx".into(),
        ExportKind::Matches => format!("{name}-matches.csv"),
        ExportKind::Judgements => format!("{name}-judgements.csv"),
    }
}

/// Vocabulary completions are kept until the `completions` query replaces them.
pub fn refresh_suggestions(workspace: &Workspace, queries: &QueryCache, ui: &mut UiState) {
    let Some(Overlay::Prompt(prompt)) = ui.overlays.last() else { return };
    let input = prompt.input.value();
    let suggestions = match prompt.split_input() {
        (directory, prefix)
            if prompt.is_for_path() && (!input.is_empty() || prompt.default_value.is_empty()) =>
        {
            complete_path(directory, prefix)
        }
        _ if prompt.kind == PromptKind::Embeddings && input.is_empty() => {
            EMBEDDING_CHOICES.map(|(name, detail)| Suggestion::new(name, detail)).into()
        }
        (_, condition) if prompt.kind == PromptKind::Filter => {
            queries.get_model().map_or_default(|model| suggest_conditions(model.get_metadata(), condition))
        }
        (_, "") if prompt.kind == PromptKind::Keywords => {
            suggest_keywords(ViewContext { workspace, queries, ui }, input)
        }
        _ if prompt.get_word_prefix().is_some() => prompt.suggestions.clone(),
        _ => Vec::new(),
    };
    if let Some(prompt) = ui.get_prompt_mut() {
        prompt.suggestions = suggestions;
        prompt.selected_index = None;
        prompt.error = None;
    }
}

/// The first expanded terms that `input` does not contain.
fn suggest_keywords(context: ViewContext, input: &str) -> Vec<Suggestion> {
    let is_new = |row: &TermRow| row.origin != TermOrigin::Feedback && !input.contains(&row.term.word);
    let to_suggestion = |TermRow { term, .. }| {
        Suggestion::new(&term.word, format!("suggested · {}", format_count(term.document_count, "document")))
    };
    context
        .list_term_rows()
        .into_iter()
        .filter(is_new)
        .take(MAX_SUGGESTION_COUNT)
        .map(to_suggestion)
        .collect()
}

pub fn complete_input(workspace: &Workspace, queries: &QueryCache, ui: &mut UiState) {
    let Some(prompt) = ui.get_prompt_mut() else { return };
    if !prompt.suggestions.is_empty() {
        prompt.input = prompt.complete_input(prompt.selected_index.unwrap_or(0)).into();
    } else if prompt.input.value().is_empty() {
        prompt.input = prompt.default_value.as_str().into();
    }
    refresh_suggestions(workspace, queries, ui);
}
