//! Loading the model that the session describes, and recovering from a load error.

use super::linking::link_annotations;
use super::opening::{show_file_picker, show_preview};
use super::prelude::*;
use super::prompts::open_prompt;
use crate::error::CorpusError;
use crate::source::LoadedModel;
use crate::workbench::cursor::Cursor;
use crate::workbench::jobs::{AsyncQuery, JobQueue, JobRunner};
use crate::workbench::overlay::DocumentViewer;
use crate::workbench::queries::{ModelKey, ModelLoader, PreviewResult};

pub fn sync_model(state: &mut AppState, jobs: &mut JobRunner) {
    sync_preview(state, jobs);
    if state.ui.is_opening() {
        return;
    }
    let session = state.workspace.get_session();
    let loader = &mut state.queries.loader;
    // Restoring an orphaned session may select another model.
    if !loader.is_loading(session) || state.files.orphan.is_some() {
        loader.query = AsyncQuery::default();
        // An undo can restore a state whose ids are those of another corpus.
        if state.files.orphan.is_none() && session.fingerprint != loader.fingerprint {
            link_annotations(&mut state.workspace, &state.queries, &mut state.ui, false);
        }
        return;
    }
    let key = ModelKey::from_session(session);
    let source = session.to_source();
    let cache = state.files.model_cache.clone();
    loader.query.request_result(jobs, JobQueue::Build, Some(key.clone()), move |_, job| {
        source.open_isolated(cache.as_ref(), &|stage, fraction| job.report_progress(stage, fraction))
    });
    if let Some(loaded) = loader.query.get_current_result().cloned() {
        install_model(state, key, loaded);
    } else if let Some(error) = jobs.errors.pop() {
        handle_load_error(state, error);
        sync_preview(state, jobs);
    } else if let Some(error) =
        loader.error.take_if(|_| !loader.query.is_pending() && state.ui.overlays.is_empty())
    {
        abort_loading(state, error);
    }
}

fn sync_preview(state: &mut AppState, jobs: &mut JobRunner) {
    let AppState { workspace, queries, ui, .. } = state;
    let is_preview = |overlay: &Overlay| matches!(overlay, Overlay::Preview(_));
    let source = ui.overlays.iter().any(is_preview).then(|| workspace.get_session().to_source());
    let Some(source) = source else { return queries.preview = AsyncQuery::default() };
    let previous = queries.preview.get_latest_result().map(|result| result.preview.clone());
    let key = Some(source.read.clone());
    queries
        .preview
        .request_result(jobs, JobQueue::Build, key, move |_, _| PreviewResult::new(&source, previous));
    for overlay in &mut ui.overlays {
        if let (Overlay::Preview(preview), Some(result)) = (overlay, queries.preview.get_current_result()) {
            preview.cursor.get_or_insert_with(|| Cursor::new(result.find_text_column()));
        }
    }
    let is_empty = |result: &PreviewResult| {
        result.preview.document_count == 0 && result.preview.required_choice.is_none()
    };
    if queries.loader.error.is_none() && queries.preview.get_current_result().is_some_and(is_empty) {
        // The build reports why there is no document.
        ui.overlays.retain(|overlay| !is_preview(overlay));
    } else if queries.preview.get_latest_result().is_none()
        && let Some(error) = jobs.errors.pop()
    {
        ui.overlays.retain(|overlay| !is_preview(overlay));
        abort_loading(state, error);
    }
}

fn install_model(state: &mut AppState, key: ModelKey, loaded: LoadedModel) {
    let AppState { workspace, queries, ui, files, terminal } = state;
    let is_first_model = queries.get_model().is_none();
    let path = workspace.get_path().or(workspace.get_session().corpus.as_deref());
    path.filter(|_| is_first_model).into_iter().for_each(|path| files.record_recent_path(path));
    // The query results and these selections hold indices of the previous model.
    *queries = QueryCache { loader: ModelLoader::from_model(key, loaded.clone()), ..QueryCache::default() };
    ui.columns.retain_valid(loaded.model.get_metadata());
    ui.review_viewer = DocumentViewer::default();
    ui.held_result = None;
    ui.skipped_candidates.clear();
    ui.overlays.retain(|overlay| is_first_model || matches!(overlay, Overlay::Help(_)));
    let warnings =
        Vec::from_iter(loaded.warning.as_deref().into_iter().chain(loaded.model.get_embedding_failure()));
    if !warnings.is_empty() {
        ui.show_warning(warnings.join(". "));
    }
    if link_annotations(workspace, queries, ui, is_first_model) {
        terminal.pending_events.clear();
    }
}

fn handle_load_error(state: &mut AppState, error: Error) {
    let AppState { workspace, queries, ui, terminal, .. } = state;
    terminal.pending_events.clear();
    if matches!(error.get_cause(), Error::Corpus(CorpusError::Columns(_))) {
        if !show_preview(workspace.get_session(), queries, ui) {
            return abort_loading(state, error);
        }
    } else if queries.get_model().is_none() && (workspace.get_path().is_some() || workspace.is_unsaved()) {
        open_prompt(workspace, queries, ui, PromptKind::Corpus);
        if let Some(prompt) = ui.get_prompt_mut() {
            prompt.error = Some(format!("This session's corpus has moved or cannot be read. {error}"));
        }
    } else {
        return abort_loading(state, error);
    }
    queries.loader.error = Some(error);
}

/// Keeps the loaded model or, if there is none, returns to the open screen or exits with `error`.
fn abort_loading(AppState { workspace, queries, ui, files, terminal }: &mut AppState, error: Error) {
    if queries.get_model().is_some() {
        revert_to_loaded_model(workspace, &mut queries.loader);
        ui.show_warning(error);
    } else if files.picker_directory.is_some() {
        show_file_picker(ui, files);
        ui.show_warning(error);
    } else {
        terminal.exit_reason = Some(ExitReason::Failed(error));
    }
}

pub fn revert_to_loaded_model(workspace: &mut Workspace, loader: &mut ModelLoader) {
    loader.loaded_key.clone().into_iter().for_each(|key| key.apply_to(workspace.get_session_mut()));
    loader.reset_query();
}
