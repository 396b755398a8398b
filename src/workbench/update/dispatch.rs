//! Routes each action to its handler.

use super::prelude::*;
use super::{
    concepts, documents, files, loading, menus, navigation, opening, palette, prompt_submit, prompts,
    settings, topics, words,
};
use crate::workbench::action::{DELTA_STOPS, LAMBDA_STOPS};
use crate::workbench::next_step::suggest_next_step;

/// An error is shown as a warning, and changes nothing.
pub fn perform_action(state: &mut AppState, action: Action) {
    state.ui.deferred_action = None;
    state.ui.shows_change = action.is_step();
    documents::update_held_order(&state.queries, &mut state.ui, action);
    if let Err(error) = dispatch_action(state, action) {
        state.ui.show_warning(error);
    }
}

#[rustfmt::skip]
fn dispatch_action(state: &mut AppState, action: Action) -> Result<()> {
    use Action::*;
    let AppState { workspace, queries, ui, files, terminal } = state;
    let context = ViewContext { workspace, queries, ui };
    match action {
        ShowHelp => ui.overlays.push(Overlay::Help(Default::default())),
        Back => go_back(state),
        ShowView(index) => ui.show_page(views::VIEWS[index].get_next_page(ui.page)),
        ShowPage(page) => ui.show_page(page),
        RevealCommand(scope, action) => if let Some(action) = palette::reveal_command(ui, scope, *action) {
            perform_action(state, action);
        },
        TakeNextStep => if let Some(step) = suggest_next_step(context) {
            perform_action(state, step.action);
        },
        CyclePane(step) => navigation::cycle_pane(ui, step),
        ToggleZoom => ui.is_zoomed ^= true,
        MoveCursor(motion) => navigation::move_cursor(workspace, queries, ui, motion),
        ClickPane(pane, row) => if let Some(action) = navigation::click_pane(workspace, queries, ui, pane, row) {
            perform_action(state, action);
        },
        ToggleMouse => navigation::toggle_mouse(ui, terminal),
        Suspend => terminal.commands.push(TerminalCommand::Suspend),
        Quit => files::request_quit(workspace, ui, terminal),
        Interrupt => terminal.exit_reason = Some(files::flush_recovery(workspace, files)),

        OpenPrompt(kind) => prompts::open_prompt(workspace, queries, ui, kind),
        OpenMenu(kind) => match menus::build_menu(context, kind) {
            Ok(menu) => ui.show_menu(menu),
            Err(warning) => ui.show_warning(warning),
        },
        Accept => accept_overlay(state)?,
        Complete => prompts::complete_input(workspace, queries, ui),
        ClickOverlayRow(index) => if let Some(action) = navigation::click_overlay_row(ui, index) {
            perform_action(state, action);
        },

        RequestFilePicker => opening::request_file_picker(workspace, ui, files),
        ShowFilePicker => opening::show_file_picker(ui, files),
        ListParentDirectory => opening::list_directory(state, |directory| directory.parent().map(Into::into)),
        ShowPreview => if !opening::show_preview(workspace.get_session(), queries, ui) {
            ui.show_warning("The columns of a model or a pipe cannot be changed; open the corpus's file.");
        },
        ToggleRole(role) => opening::toggle_role(workspace, queries, ui, role)?,

        EditWord => prompts::open_prompt(workspace, queries, ui, words::choose_edit_prompt(context)),
        RemoveWord => words::remove_word(workspace, queries, ui)?,
        StepConfidence(step) => words::step_confidence(workspace, queries, ui, step)?,
        FlipSign => words::edit_keyword(workspace, queries, ui, "turn", |keyword| keyword.is_negative ^= true)?,
        PromoteWord { is_negative } => words::promote_word(workspace, queries, ui, is_negative)?,
        BanWord => words::ban_word(workspace, queries, ui)?,
        ShowConcordance => context.get_selected_word().into_iter().for_each(|word| words::show_concordance(ui, word)),
        BrowseConcept => concepts::browse_concept(workspace, queries, ui),
        ToggleConcept => concepts::toggle_concept(workspace, queries, ui)?,
        TopicFromConcept => topics::add_from_concept(workspace, queries, ui)?,

        StepLambda(step) => settings::step_parameters(workspace, &LAMBDA_STOPS, step, &[], 0)?,
        StepDelta(step) => settings::step_parameters(workspace, &[], 0, &DELTA_STOPS, step)?,
        StepGrid { lambda, delta } => if let Some(result) = queries.grid.get_latest_result() {
            settings::step_parameters(workspace, &result.grid.lambdas, lambda, &result.grid.deltas, delta)?;
        },
        StepThreshold(step) => settings::step_threshold(workspace, queries, ui, step)?,
        StepRound(step) => settings::step_round(queries, ui, step),
        Tune => settings::start_tuning(ui),
        SetParameters { lambda, delta } => settings::set_parameters(workspace, lambda, delta)?,
        AlignThreshold => settings::align_threshold(workspace, queries, ui)?,
        SetThreshold(threshold) => settings::set_threshold(workspace, ui, threshold)?,
        SetMethod(method) => settings::set_method(workspace, ui, method)?,
        SetLabel(selection) => settings::set_label(workspace, queries, selection)?,
        SetLanguage(language) => edit_session(workspace, "set the language", |session| session.model_options.language = language)?,
        SetSpace(space) => settings::set_space(workspace, space)?,

        OpenViewer => documents::open_viewer(workspace, queries, ui),
        StepDocument(step) => documents::step_document(workspace, queries, ui, step),
        CycleHit(step) => if let Some(Overlay::Viewer(viewer)) = ui.overlays.last_mut() {
            viewer.cycle_hit(step);
        },
        Mark(is_relevant) => super::marks::mark_selection(workspace, queries, ui, is_relevant)?,
        Judge(is_relevant) => documents::judge_document(workspace, queries, is_relevant)?,
        SkipCandidate => super::marks::skip_candidate(queries, ui)?,
        ConfirmIds => super::linking::confirm_ids(workspace, queries, ui)?,
        ClearMarks => edit_definition(workspace, "drop the marks", |definition| definition.marks.clear())?,
        GoToThreshold => documents::go_to_threshold(workspace, queries, ui),
        CycleFilter => documents::cycle_filter(ui),
        TopicFromDocument => topics::add_from_document(workspace, queries, ui)?,
        CopyText => documents::copy_text(workspace, queries, ui, terminal)?,

        Columns(action) => super::columns::perform_column_action(state, action)?,

        NewTopic => {
            topics::add_topic(workspace, ui, SessionTopic::new_unnamed())?;
            prompts::open_prompt(workspace, queries, ui, PromptKind::Keywords);
        }
        DuplicateTopic => topics::duplicate_topic(workspace, ui)?,
        DeleteTopic => topics::delete_topic(workspace, ui)?,
        CycleTopic(step) => {
            let session = context.get_session();
            topics::select_topic(workspace, ui, wrap_index(session.current_index, step, session.topics.len()));
        }
        SelectTopic(index) => topics::select_topic(workspace, ui, index),
        Pin => topics::pin_definition(workspace, ui)?,
        Unpin => edit_session(workspace, "drop the pin", |session| session.get_topic_mut().pinned = None)?,
        Codebook(action) => super::codebook::perform_codebook_action(workspace, queries, ui, action)?,
        RevertToPin => topics::revert_to_pin(workspace)?,

        Undo => ui.show_status(workspace.undo().map_or("Nothing to undo.".into(), |name| format!("Undone: {name}."))),
        Redo => ui.show_status(workspace.redo().map_or("Nothing to redo.".into(), |name| format!("Redone: {name}."))),
        Save { then_quit } => files::save_session(state, then_quit)?,
        ConfirmOverwrite => if let Some(target) = files.overwrite_target.take() {
            files::write_file(state, target, true)?;
        },
        DiscardAndQuit => terminal.exit_reason = Some(ExitReason::Quit),
        RestoreOrphan => {
            // The restored session has its own columns, so it needs no preview.
            ui.overlays.clear();
            files::restore_orphan(workspace, files)?;
        }
        DiscardOrphan => files.orphan.take().map_or(Ok(()), |orphan| orphan.discard())?,
    }
    Ok(())
}

/// Leaves the innermost of: an overlay, model loading, zoom, a view, a selected round or filter.
fn go_back(AppState { workspace, queries, ui, files, terminal }: &mut AppState) {
    match ui.overlays.pop() {
        // An orphan that is neither restored nor discarded is offered again in the next run.
        Some(Overlay::Menu(_)) => files.orphan = None,
        Some(Overlay::Preview(_)) if queries.get_model().is_some() => {
            loading::revert_to_loaded_model(workspace, &mut queries.loader)
        }
        // The load error is reported when no overlay is left.
        Some(Overlay::Preview(_)) if queries.loader.error.is_some() => {}
        Some(Overlay::Preview(_)) if files.picker_directory.is_some() => opening::show_file_picker(ui, files),
        Some(Overlay::Preview(_) | Overlay::FilePicker(_)) if queries.get_model().is_none() => {
            terminal.exit_reason = Some(ExitReason::Quit)
        }
        Some(_) => {}
        None if queries.get_model().is_none() => files::request_quit(workspace, ui, terminal),
        None if queries.loader.is_loading(workspace.get_session()) => {
            loading::revert_to_loaded_model(workspace, &mut queries.loader);
            ui.show_status("The earlier model stays.");
        }
        None => navigation::leave_page(ui),
    }
}

fn accept_overlay(state: &mut AppState) -> Result<()> {
    match state.ui.overlays.pop_if(|overlay| matches!(overlay, Overlay::Prompt(_) | Overlay::Menu(_))) {
        Some(Overlay::Prompt(prompt)) => prompt_submit::submit_prompt(state, prompt),
        Some(Overlay::Menu(menu)) => {
            let items = menu.get_visible_items();
            match items.get(menu.cursor.get_index(items.len())).map(|item| item.action) {
                Some(Action::Back) | None => state.files.orphan = None,
                Some(action) => perform_action(state, action),
            }
        }
        _ if matches!(state.ui.overlays.last(), Some(Overlay::Preview(_))) => {
            opening::accept_preview(&mut state.workspace, &mut state.queries, &mut state.ui)?
        }
        _ => opening::open_selected_entry(state)?,
    }
    Ok(())
}

/// Runs the deferred action if its query result has arrived. Returns whether it did.
pub fn run_deferred_action(AppState { workspace, queries, ui, .. }: &mut AppState) -> bool {
    let Some(action) = ui.deferred_action.take_if(|action| match action {
        DeferredAction::ApplyTunedParameters => queries.grid.get_current_result().is_some(),
        DeferredAction::GoToUnmarked => true,
        _ => queries.topic.get_current_result().is_some(),
    }) else {
        return false;
    };
    match action {
        DeferredAction::ApplyTunedParameters => settings::apply_tuned_parameters(workspace, queries, ui),
        DeferredAction::GoToUnmarked => documents::go_to_unmarked(workspace, ui),
        DeferredAction::GoToThreshold => documents::go_to_threshold(workspace, queries, ui),
        DeferredAction::ReportRules(rule, start_index) => words::report_rules(queries, ui, rule, start_index),
        DeferredAction::ReportUnknownKeyword(start_index) => {
            words::report_unknown_keyword(queries, ui, start_index)
        }
    }
    true
}
