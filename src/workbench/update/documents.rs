//! Viewing, marking and judging documents.

use super::navigation::move_cursor;
use super::prelude::*;
use crate::corpus::Split;
use crate::screening::mark_copies;
use crate::text::Pattern;
use crate::workbench::overlay::DocumentViewer;

/// Terminals reject or truncate longer OSC 52 sequences.
const MAX_COPIED_BYTES: usize = 70_000;

pub fn open_viewer(workspace: &Workspace, queries: &QueryCache, ui: &mut UiState) {
    let Some(document) = ViewContext { workspace, queries, ui }.get_selected_document() else { return };
    let search_text = match ui.overlays.last() {
        Some(Overlay::Concordance(concordance)) => Some(concordance.word.clone()),
        _ => None,
    };
    ui.overlays.push(Overlay::Viewer(DocumentViewer::new(document)));
    search_text.into_iter().for_each(|search_text| search_document(queries, ui, &search_text));
}

pub fn step_document(workspace: &mut Workspace, queries: &QueryCache, ui: &mut UiState, step: isize) {
    let Some(Overlay::Viewer(viewer)) = ui.overlays.pop() else { return };
    // A list other than the ranking may have changed, which puts the next document under the cursor.
    if step < 0 || (ViewContext { workspace, queries, ui }).get_selected_document() == Some(viewer.document) {
        move_cursor(workspace, queries, ui, Motion::Rows(step));
    }
    open_viewer(workspace, queries, ui);
}

/// Matches `search_text` as a keyword or, if that finds nothing, as a case-insensitive substring.
pub fn search_document(queries: &QueryCache, ui: &mut UiState, search_text: &str) {
    let Some(model) = queries.get_model() else { return };
    let Some(Overlay::Viewer(viewer)) = ui.overlays.last_mut() else { return };
    let text = viewer.read_text(model).map_or("", |viewed| viewed.text);
    let mut hits = Pattern::new(search_text, model.get_analyzer()).find_matches(text, model.get_analyzer());
    if hits.is_empty() && !search_text.is_empty() {
        let substring = search_text.to_ascii_lowercase();
        let text = text.to_ascii_lowercase();
        hits.extend(text.match_indices(&substring).map(|(start, hit)| start..start + hit.len()));
    }
    viewer.set_hits(hits);
    if viewer.hits.is_empty() && !search_text.is_empty() {
        ui.show_warning(format!("This document does not have “{search_text}”."));
    }
}

/// `None` removes the mark.
pub fn mark_document(
    workspace: &mut Workspace,
    queries: &QueryCache,
    ui: &mut UiState,
    is_relevant: Option<bool>,
) -> Result<()> {
    let context = ViewContext { workspace, queries, ui };
    let Some(model) = queries.get_model() else { return Ok(()) };
    let Some(document) = context.get_selected_document() else { return Ok(()) };
    let id = model.get_documents().get_id(document);
    let set_mark = |session: &mut Session| {
        mark_copies(&mut session.get_topic_mut().definition, model.get_documents(), document, is_relevant)
    };
    if is_relevant.is_none() {
        return workspace.edit_session(format!("unmark {id}"), set_mark);
    }
    if context.is_focused(Pane::Documents) && ui.filter != DocumentFilter::Marked {
        ui.deferred_action = Some(DeferredAction::GoToUnmarked);
    }
    if model.get_documents().get_split(document) == Split::Test {
        ui.show_warning("That document is held out (◦) to check the topic, so only Find can mark it.");
        return Ok(());
    }
    if get_definition(workspace).method != Method::Tdcs {
        ui.show_warning("The mark is kept, but only the method tdcs learns from marks.");
    }
    workspace.edit_session(format!("mark {id}"), set_mark)
}

/// A judgement applies only to the document on screen, so it is dropped while the next sample is pending.
pub fn judge_document(
    workspace: &mut Workspace,
    queries: &QueryCache,
    is_relevant: Option<bool>,
) -> Result<()> {
    let Some(&Some(document)) = queries.check_sample.get_current_result() else { return Ok(()) };
    let Some(result) = queries.topic.get_current_result() else { return Ok(()) };
    let ranker = result.ranker.with_threshold(get_definition(workspace).threshold);
    let id = result.get_model().get_documents().get_id(document);
    workspace.edit_session(format!("judge {id}"), |session| {
        let check = &mut session.get_topic_mut().check;
        match is_relevant {
            Some(is_relevant) => check.judge_document(&ranker, document, is_relevant),
            None => check.skip_document(&ranker, document),
        }
    })
}

pub fn go_to_threshold(workspace: &Workspace, queries: &QueryCache, ui: &mut UiState) {
    let threshold = ViewContext { workspace, queries, ui }.get_threshold();
    if let Some((result, threshold)) = queries.topic.get_latest_result().zip(threshold) {
        ui.get_cursor_mut(Pane::Documents)
            .center_on(result.count_ranked_matches(threshold).saturating_sub(1));
    }
}

/// Moves the cursor down to the next document that can be marked.
pub fn go_to_unmarked(workspace: &Workspace, ui: &mut UiState) {
    let Some(result) = ui.held_result.clone() else { return };
    let documents = result.get_model().get_documents();
    let marks = &get_definition(workspace).marks;
    let is_markable = |document| {
        documents.get_split(document) != Split::Test && !marks.contains_key(documents.get_id(document))
    };
    let cursor = ui.get_cursor_mut(Pane::Documents);
    let mut ranks = cursor.get_index(result.ranking.len())..result.ranking.len();
    if let Some(rank) = ranks.find(|&rank| result.ranking.get_document(rank).is_some_and(is_markable)) {
        cursor.set_index(rank);
    }
}

/// A mark holds the order of the document list, until an action that is not part of reading the list.
pub fn update_held_order(queries: &QueryCache, ui: &mut UiState, action: Action) {
    use Action::*;
    let is_reading = match action {
        Back | Accept => !ui.overlays.is_empty() && !matches!(ui.overlays.last(), Some(Overlay::Menu(_))),
        MoveCursor(_) | OpenViewer | StepDocument(_) | CycleHit(_) | CopyText | ToggleZoom | ShowHelp => true,
        _ => matches!(action, Mark(_) | ClickPane(Pane::Documents, _) | OpenPrompt(PromptKind::Search)),
    };
    if !is_reading || ui.focus != Pane::Documents || ui.filter == DocumentFilter::Marked {
        ui.held_result = None;
    } else if matches!(action, Mark(_)) && ui.held_result.is_none() {
        ui.held_result = queries.topic.get_latest_result().cloned();
    }
}

pub fn cycle_filter(ui: &mut UiState) {
    ui.filter = match ui.filter {
        DocumentFilter::All => DocumentFilter::WithoutKeywords,
        DocumentFilter::WithoutKeywords => DocumentFilter::Marked,
        DocumentFilter::Marked => DocumentFilter::All,
    };
    ui.get_cursor_mut(Pane::Documents).set_index(0);
}

pub fn copy_text(
    workspace: &Workspace,
    queries: &QueryCache,
    ui: &mut UiState,
    terminal: &mut TerminalState,
) -> Result<()> {
    let document = ViewContext { workspace, queries, ui }.get_selected_document();
    let Some((model, document)) = queries.get_model().zip(document) else { return Ok(()) };
    let text = model.get_documents().get_text(document)?;
    let prefix = &text[..text.floor_char_boundary(MAX_COPIED_BYTES)];
    terminal.commands.push(TerminalCommand::CopyText(prefix.into()));
    let subject = if text.len() > MAX_COPIED_BYTES { "The start of the text" } else { "The text" };
    ui.show_status(format!("{subject} was sent to the terminal's clipboard."));
    Ok(())
}
