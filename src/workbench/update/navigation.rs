//! Navigation among views, panes and rows.

use crossterm::event::KeyCode;

use super::prelude::*;
use super::topics::select_topic;
use crate::workbench::keymap::find_action;

pub fn leave_page(ui: &mut UiState) {
    if ui.is_zoomed {
        ui.is_zoomed = false;
    } else if *ui.page != views::topic::PAGE {
        ui.show_page(&views::topic::PAGE);
    } else {
        ui.half_step = None;
        ui.filter = DocumentFilter::All;
    }
}

pub fn cycle_pane(ui: &mut UiState, step: isize) {
    let index = ui.page.panes.iter().position(|pane| *pane == ui.focus).unwrap_or(0);
    ui.focus = ui.page.panes[wrap_index(index, step, ui.page.panes.len())];
}

pub fn move_cursor(workspace: &mut Workspace, queries: &QueryCache, ui: &mut UiState, motion: Motion) {
    let row_count = ViewContext { workspace, queries, ui }.count_rows(ui.focus);
    match ui.overlays.last_mut() {
        Some(Overlay::Prompt(prompt)) => {
            let step = if matches!(motion, Motion::Rows(..0)) { -1 } else { 1 };
            // Position 0 selects no suggestion.
            let position = prompt.selected_index.map_or(0, |index| index + 1);
            prompt.selected_index = wrap_index(position, step, prompt.suggestions.len() + 1).checked_sub(1);
        }
        Some(Overlay::Menu(menu)) => menu.cursor.apply_motion(motion, menu.get_visible_items().len()),
        Some(Overlay::FilePicker(picker)) => picker.cursor.apply_motion(motion, picker.entries.len()),
        Some(Overlay::Preview(preview)) => {
            let result = queries.preview.get_latest_result();
            preview
                .cursor
                .get_or_insert_default()
                .apply_motion(motion, result.map_or(0, |result| result.preview.description.columns.len()));
        }
        Some(Overlay::Concordance(concordance)) => {
            let occurrences = queries.occurrences.get_current_result();
            concordance
                .cursor
                .apply_motion(motion, occurrences.map_or(0, |result| result.get_documents().len()));
        }
        Some(Overlay::Help(scroll)) => scroll.apply_motion(motion),
        Some(Overlay::Viewer(viewer)) => viewer.scroll.apply_motion(motion),
        None if matches!(ui.focus, Pane::MarkCandidate | Pane::ScreeningCandidate | Pane::CheckSample) => {
            ui.review_viewer.scroll.apply_motion(motion)
        }
        None => {
            for pane in [Pane::Topics, Pane::Counts] {
                ui.get_cursor_mut(pane).set_index(workspace.get_session().current_index);
            }
            ui.get_cursor_mut(ui.focus).apply_motion(motion, row_count);
            propagate_selection(workspace, ui);
        }
    }
}

/// A click selects a row. A click on the selected row returns the action of Enter.
pub fn click_pane(
    workspace: &mut Workspace,
    queries: &QueryCache,
    ui: &mut UiState,
    pane: Pane,
    row_index: Option<usize>,
) -> Option<Action> {
    if !ui.page.panes.contains(&pane) || !ui.overlays.is_empty() {
        return None;
    }
    let context = ViewContext { workspace, queries, ui };
    if ui.focus == pane
        && row_index == Some(context.get_selected_index(pane))
        && let Some(action) = find_action(context, KeyCode::Enter.into())
    {
        return Some(action);
    }
    ui.focus = pane;
    ui.get_cursor_mut(pane).set_index(row_index?);
    propagate_selection(workspace, ui);
    None
}

/// Some lists select what another pane shows.
fn propagate_selection(workspace: &mut Workspace, ui: &mut UiState) {
    match ui.focus {
        Pane::ConceptBrowser => ui.get_cursor_mut(Pane::ConceptExamples).set_index(0),
        pane @ (Pane::Topics | Pane::Counts) => {
            let index = ui.get_cursor(pane).get_index(workspace.get_session().topics.len());
            select_topic(workspace, ui, index);
        }
        _ => {}
    }
}

/// Selects the row, and returns the action that the click implies.
pub fn click_overlay_row(ui: &mut UiState, index: usize) -> Option<Action> {
    let (cursor, action) = match ui.overlays.last_mut()? {
        Overlay::Prompt(prompt) if index < prompt.suggestions.len() => {
            prompt.selected_index = Some(index);
            return Some(Action::Complete);
        }
        Overlay::Menu(menu) => (&mut menu.cursor, Some(Action::Accept)),
        Overlay::FilePicker(picker) => (&mut picker.cursor, Some(Action::Accept)),
        Overlay::Preview(preview) => (preview.cursor.get_or_insert_default(), None),
        Overlay::Concordance(concordance) => (&mut concordance.cursor, Some(Action::OpenViewer)),
        _ => return None,
    };
    cursor.set_index(index);
    action
}

pub fn toggle_mouse(ui: &mut UiState, terminal: &mut TerminalState) {
    terminal.no_mouse ^= true;
    terminal.commands.push(TerminalCommand::SetMouseCapture(!terminal.no_mouse));
    ui.show_status(if terminal.no_mouse {
        "The mouse is off, so the terminal can select text."
    } else {
        "The mouse is on."
    });
}
