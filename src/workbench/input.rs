//! Maps terminal events to actions.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;
use tui_input::InputRequest;
use tui_input::backend::crossterm::to_input_request;

use super::action::{Action, PromptKind};
use super::context::ViewContext;
use super::cursor::Motion;
use super::jobs::JobRunner;
use super::keymap::find_action;
use super::overlay::Overlay;
use super::schedule::schedule_queries;
use super::state::AppState;
use super::update::{perform_action, refresh_suggestions};
use crate::text::split_word_list;

const WHEEL_ROW_COUNT: isize = 3;
/// More than any keyword list or path needs.
const MAX_INPUT_BYTES: usize = 64 << 10;

pub fn handle_event(state: &mut AppState, jobs: &mut JobRunner, event: Event) {
    match event {
        Event::Key(key) if key.kind != KeyEventKind::Release => {
            match find_action(ViewContext::from_state(state), key) {
                Some(action @ (Action::Interrupt | Action::Suspend)) => perform_action(state, action),
                // Esc cancels a single blocked event. After several, it was typed ahead to close a prompt.
                Some(Action::Back) if state.terminal.pending_events.len() == 1 => {
                    state.terminal.pending_events.clear()
                }
                _ => state.terminal.pending_events.push_back(event),
            }
        }
        Event::Mouse(mouse) if !state.terminal.no_mouse && mouse.kind != MouseEventKind::Moved => {
            handle_mouse(state, mouse)
        }
        Event::Paste(_) => state.terminal.pending_events.push_back(event),
        _ => return,
    }
    process_pending_events(state, jobs);
}

/// Collects finished results, handles the events that are no longer blocked, and schedules new queries.
pub fn process_pending_events(state: &mut AppState, jobs: &mut JobRunner) {
    schedule_queries(state, jobs);
    while state.terminal.exit_reason.is_none()
        && state.terminal.pending_events.front().is_some_and(|event| !is_event_blocked(state, event))
        && let Some(event) = state.terminal.pending_events.pop_front()
    {
        state.ui.status = None;
        // The event may invalidate the last frame.
        state.terminal.click_regions.clear();
        match event {
            Event::Key(key) => handle_key(state, key),
            Event::Paste(text) => handle_paste(state, &text),
            _ => {}
        }
        schedule_queries(state, jobs);
    }
}

fn is_event_blocked(state: &AppState, event: &Event) -> bool {
    let action = event.as_key_event().and_then(|key| find_action(ViewContext::from_state(state), key));
    action.is_some_and(|action| is_action_blocked(state, action))
}

/// Whether `action` would act on a result that is still pending.
fn is_action_blocked(state: &AppState, action: Action) -> bool {
    use Action::*;
    match action {
        StepRound(_) | StepThreshold(_) | GoToThreshold | ToggleConcept => state.queries.topic.is_pending(),
        Complete | MoveCursor(_) => {
            state.queries.completions.is_pending() || state.queries.preview.is_pending()
        }
        Accept | ToggleRole(_) if state.queries.preview.is_pending() => true,
        Accept | Quit => state.files.export_target.is_some(),
        _ => false,
    }
}

fn handle_key(state: &mut AppState, key: KeyEvent) {
    if let Some(Overlay::Menu(menu)) = state.ui.overlays.last()
        && let KeyCode::Char(character) = key.code
        && let Some(index) = menu.items.iter().position(|item| item.key == Some(character))
    {
        perform_action(state, Action::ClickOverlayRow(index));
    } else if let Some(action) = find_action(ViewContext::from_state(state), key) {
        perform_action(state, action);
    } else if let Some(edit) = to_input_request(&Event::Key(key)) {
        edit_text(state, edit);
    }
}

/// A paste is never interpreted as keys. It opens the keyword prompt or, on the open screen, the path prompt.
fn handle_paste(state: &mut AppState, text: &str) {
    if state.ui.overlays.is_empty() && !ViewContext::from_state(state).is_loading() {
        perform_action(state, Action::OpenPrompt(PromptKind::Keywords));
    } else if let Some(Overlay::FilePicker(_)) = state.ui.overlays.last() {
        perform_action(state, Action::OpenPrompt(PromptKind::Open));
    }
    let lines: Vec<_> = text.split(['\n', '\r', '\t']).filter(|line| !line.trim().is_empty()).collect();
    match state.ui.get_prompt_mut() {
        Some(prompt) if text.len() + prompt.input.value().len() > MAX_INPUT_BYTES => {
            prompt.error = Some(format!("A line holds at most {} KB.", MAX_INPUT_BYTES >> 10));
        }
        Some(prompt) => {
            let mut value = prompt.input.value().to_owned();
            let pasted = if lines.len() > 1 { split_word_list(text).join(", ") } else { lines.concat() };
            let cursor = prompt.input.cursor();
            value.insert_str(
                value.char_indices().nth(cursor).map_or(value.len(), |(offset, _)| offset),
                &pasted,
            );
            prompt.input = tui_input::Input::new(value).with_cursor(cursor + pasted.chars().count());
            refresh_suggestions(&state.workspace, &state.queries, &mut state.ui);
        }
        None => {
            let characters = lines.first().into_iter().flat_map(|line| line.chars());
            characters.for_each(|character| edit_text(state, InputRequest::InsertChar(character)));
        }
    }
}

fn edit_text(AppState { workspace, queries, ui, .. }: &mut AppState, edit: InputRequest) {
    match ui.overlays.last_mut() {
        Some(Overlay::Prompt(prompt)) => {
            // A typed character replaces the default value, and any other key starts editing it.
            if prompt.input.value().is_empty()
                && !matches!(edit, InputRequest::InsertChar(_) | InputRequest::DeleteLine)
            {
                prompt.input = prompt.default_value.as_str().into();
            }
            if prompt.input.handle(edit).is_some_and(|changed| changed.value) {
                refresh_suggestions(workspace, queries, ui);
            }
        }
        Some(Overlay::Menu(menu)) => {
            match (&mut menu.filter, edit) {
                (Some(filter), InputRequest::InsertChar(character)) => filter.push(character),
                (Some(filter), InputRequest::DeletePrevChar) => _ = filter.pop(),
                _ => return,
            }
            menu.cursor.set_index(0);
        }
        _ => {}
    }
}

fn handle_mouse(state: &mut AppState, mouse: MouseEvent) {
    let position = Position::new(mouse.column, mouse.row);
    let region = state.terminal.click_regions.iter().rfind(|region| region.area.contains(position));
    let click = region.map(|region| region.action);
    let is_slider = matches!(click, Some(Action::SetParameters { .. } | Action::SetThreshold(_)));
    let focus =
        if let Some(Action::ClickPane(pane, _)) = click { Some(Action::ClickPane(pane, None)) } else { None };
    let actions = match mouse.kind {
        MouseEventKind::Down(MouseButton::Left) => {
            // A second click is aimed at the result of the first, which is not drawn yet.
            state.terminal.click_regions.clear();
            [click, None]
        }
        MouseEventKind::Drag(MouseButton::Left) if is_slider => [click, None],
        MouseEventKind::ScrollUp => [focus, Some(Action::MoveCursor(Motion::Rows(-WHEEL_ROW_COUNT)))],
        MouseEventKind::ScrollDown => [focus, Some(Action::MoveCursor(Motion::Rows(WHEEL_ROW_COUNT)))],
        _ => return,
    };
    for action in actions.into_iter().flatten() {
        if state.terminal.pending_events.is_empty() && !is_action_blocked(state, action) {
            state.ui.status = None;
            perform_action(state, action);
        }
    }
}
