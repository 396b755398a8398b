//! Keywords, rules and expanded terms.

use super::prelude::*;
use crate::model::Model;
use crate::topic::is_same_keyword;
use crate::topic::{Distillation, split_independent_rules, split_required_rules};
use crate::workbench::context::KeywordRow;
use crate::workbench::overlay::Concordance;

/// The number of confidence steps from 0 to 1.
const CONFIDENCE_STEP_COUNT: f32 = 10.0;

/// Bounds the pairwise comparison of a long pasted list.
const MAX_COMPARED_COUNT: usize = 50;

/// Appends `keywords`, or replaces the keyword at `replaced_index` with them.
pub fn add_keywords(
    workspace: &mut Workspace,
    queries: &QueryCache,
    ui: &mut UiState,
    keywords: Vec<Keyword>,
    replaced_index: Option<usize>,
) -> Result<()> {
    let Some(model) = queries.get_model() else { return Ok(()) };
    let start_index = replaced_index.unwrap_or(get_definition(workspace).keywords.len());
    let mut kept = get_definition(workspace).keywords.clone();
    replaced_index.map(|index| kept.remove(index));
    describe_merge(model, &kept, &keywords).into_iter().for_each(|message| ui.show_status(message));
    let verb = if replaced_index.is_some() { "edit" } else { "add" };
    let name = format!("{verb} {}", Vec::from_iter(keywords.iter().map(Keyword::to_string)).join(", "));
    edit_session(workspace, name, |session| {
        if let Some(index) = replaced_index {
            session.get_topic_mut().definition.keywords.remove(index);
        }
        session.add_keywords(start_index, keywords, model.get_analyzer());
    })?;
    ui.deferred_action = Some(DeferredAction::ReportUnknownKeyword(start_index));
    let last_index = get_definition(workspace).keywords.len().saturating_sub(1);
    ui.get_cursor_mut(Pane::Keywords).set_index(replaced_index.unwrap_or(last_index));
    Ok(())
}

/// Names the first of `added` that replaces a keyword with another spelling.
fn describe_merge(model: &Model, kept: &[Keyword], added: &[Keyword]) -> Option<String> {
    added.iter().take(MAX_COMPARED_COUNT).enumerate().find_map(|(index, Keyword { text, .. })| {
        let mut earlier = kept.iter().chain(&added[..index]).take(MAX_COMPARED_COUNT).map(|keyword| &keyword.text);
        let other = earlier.find(|other| *other != text && is_same_keyword(model, other, text))?;
        Some(format!("“{other}” and “{text}” are forms of one word, so they are one keyword. Type ={text} for that form alone."))
    })
}

pub fn add_rules(
    workspace: &mut Workspace,
    queries: &QueryCache,
    ui: &mut UiState,
    rule: Rule,
    words: &[String],
) -> Result<()> {
    let Some(model) = queries.get_model() else { return Ok(()) };
    let name = format!("{} {}", format!("{rule:?}").to_lowercase(), words.join(", "));
    match rule {
        Rule::Require => split_required_rules(words, model.get_analyzer())?,
        _ => split_independent_rules(words, model.get_analyzer())?,
    };
    ui.deferred_action =
        Some(DeferredAction::ReportRules(rule, rule.get_words(get_definition(workspace)).len()));
    edit_session(workspace, name, |session| session.add_rules(rule, words, model.get_analyzer()))
}

/// Shows a notice about the words under `rule` from `start_index`, if there is one.
pub fn report_rules(queries: &QueryCache, ui: &mut UiState, rule: Rule, start_index: usize) {
    let Some(result) = queries.topic.get_current_result() else { return };
    let words = rule.get_words(&result.distillation.definition).iter().skip(start_index);
    report_notice(&result.distillation, ui, words);
}

fn report_notice<'a>(
    distillation: &Distillation,
    ui: &mut UiState,
    texts: impl Iterator<Item = &'a String> + Clone,
) {
    let mut notices = distillation.list_pattern_notices().into_iter();
    if let Some(notice) = notices.find(|notice| texts.clone().any(|text| text.contains(notice.get_subject())))
    {
        ui.show_warning(notice.to_string());
    }
}

pub fn report_unknown_keyword(queries: &QueryCache, ui: &mut UiState, start_index: usize) {
    let Some(result) = queries.topic.get_current_result() else { return };
    if let Some(refusal) = &result.refusal {
        return ui.show_warning(refusal);
    }
    let keywords = result.distillation.definition.keywords.iter().skip(start_index);
    report_notice(&result.distillation, ui, keywords.map(|keyword| &keyword.text));
    let mut reports = result.keyword_reports.iter().enumerate().skip(start_index);
    let Some((index, report)) = reports.find(|(_, report)| report.document_count == 0) else { return };
    let text = &result.distillation.definition.keywords[index].text;
    let hint = match &report.spelling_suggestions[..] {
        [] if text.contains(' ') => " as a phrase. Press e to split it into keywords.".into(),
        [] if !report.similar_words.is_empty() => {
            format!(". It acts through {}.", report.similar_words.join(", "))
        }
        [] => ".".into(),
        spellings => format!(". Did you mean {}? Press e to edit it.", spellings.join(" or ")),
    };
    ui.show_warning(format!("No document has “{text}”{hint}"));
    ui.get_cursor_mut(Pane::Keywords).set_index(index);
    if ui.page.panes.contains(&Pane::Keywords) {
        ui.focus = Pane::Keywords;
    }
}

pub fn choose_edit_prompt(context: ViewContext) -> PromptKind {
    match context.get_selected_keyword_row() {
        Some(KeywordRow::Keyword(index)) => PromptKind::Keyword(index),
        Some(KeywordRow::Rule(rule, _)) => PromptKind::Rule(rule),
        None => PromptKind::Keywords,
    }
}

pub fn remove_word(workspace: &mut Workspace, queries: &QueryCache, ui: &UiState) -> Result<()> {
    let context = ViewContext { workspace, queries, ui };
    let Some(row) = context.get_selected_keyword_row() else { return Ok(()) };
    edit_definition(workspace, format!("remove {}", context.get_word(row)), |definition| match row {
        KeywordRow::Keyword(index) => _ = definition.keywords.remove(index),
        KeywordRow::Rule(rule, index) => _ = rule.get_words_mut(definition).remove(index),
    })
}

pub fn edit_keyword(
    workspace: &mut Workspace,
    queries: &QueryCache,
    ui: &UiState,
    verb: &str,
    change: impl FnOnce(&mut Keyword),
) -> Result<()> {
    let context = ViewContext { workspace, queries, ui };
    let Some(row @ KeywordRow::Keyword(index)) = context.get_selected_keyword_row() else { return Ok(()) };
    let name = format!("{verb} {}", context.get_word(row));
    edit_definition(workspace, name, |definition| change(&mut definition.keywords[index]))
}

pub fn step_confidence(
    workspace: &mut Workspace,
    queries: &QueryCache,
    ui: &UiState,
    step: isize,
) -> Result<()> {
    edit_keyword(workspace, queries, ui, "reweight", |keyword| {
        let level = (keyword.confidence * CONFIDENCE_STEP_COUNT).round() + step as f32;
        keyword.confidence = level.clamp(1.0, CONFIDENCE_STEP_COUNT) / CONFIDENCE_STEP_COUNT;
    })
}

pub fn promote_word(
    workspace: &mut Workspace,
    queries: &QueryCache,
    ui: &mut UiState,
    is_negative: bool,
) -> Result<()> {
    let Some(word) = ViewContext { workspace, queries, ui }.get_selected_word() else { return Ok(()) };
    add_keywords(workspace, queries, ui, vec![Keyword { is_negative, ..Keyword::new(&word) }], None)?;
    ui.overlays.clear();
    let suffix = if is_negative { " against the topic" } else { "" };
    ui.show_status(format!("“{word}” is now a keyword{suffix}."));
    Ok(())
}

pub fn ban_word(workspace: &mut Workspace, queries: &QueryCache, ui: &mut UiState) -> Result<()> {
    let Some(word) = ViewContext { workspace, queries, ui }.get_selected_word() else { return Ok(()) };
    add_rules(workspace, queries, ui, Rule::Ban, std::slice::from_ref(&word))?;
    ui.overlays.clear();
    ui.show_status(format!("“{word}” is banned, and listed under the keywords."));
    Ok(())
}

pub fn show_concordance(ui: &mut UiState, word: String) {
    ui.overlays.push(Overlay::Concordance(Concordance { word, ..Concordance::default() }));
}
