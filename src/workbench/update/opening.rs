//! The open screen, and the preview that precedes the first build of a corpus's model.

use std::path::{Path, PathBuf};

use super::files::offer_orphan;
use super::prelude::*;
use crate::corpus::CorpusPreview;
use crate::error::ColumnRole;
use crate::model::Model;
use crate::session::RecentFiles;
use crate::workbench::file_picker::{FilePicker, PickerTarget};
use crate::workbench::jobs::AsyncQuery;
use crate::workbench::overlay::Preview;

/// Asks first if opening another file would discard work.
pub fn request_file_picker(workspace: &Workspace, ui: &mut UiState, files: &mut FileState) {
    if !workspace.is_unsaved() {
        return show_file_picker(ui, files);
    }
    let items = [
        MenuItem::new('y', "Save it first", "", Action::Save { then_quit: false }),
        MenuItem::new('n', "Open another file", "the changes are lost", Action::ShowFilePicker),
        MenuItem::new('c', "Keep working", "", Action::Back),
    ];
    ui.show_menu(Menu::new("Save before opening?", "The session has unsaved changes.", items));
}

pub fn show_file_picker(ui: &mut UiState, files: &mut FileState) {
    let recent_files = files.recent_list_path.as_deref().map_or_default(RecentFiles::load);
    let directory = files.picker_directory.get_or_insert_with(|| std::env::current_dir().unwrap_or_default());
    ui.overlays = vec![Overlay::FilePicker(FilePicker::new(&recent_files, directory.clone()))];
}

pub fn open_selected_entry(state: &mut AppState) -> Result<()> {
    let Some(Overlay::FilePicker(picker)) = state.ui.overlays.last() else { return Ok(()) };
    match picker.get_selected_target().clone() {
        PickerTarget::Demo => replace_workspace(state, Workspace::new(Session::demo())),
        PickerTarget::Source(path) => open_path(state, &path)?,
        PickerTarget::Directory(directory) => list_directory(state, |_| Some(directory)),
    }
    Ok(())
}

/// `choose_directory` gets the directory that is listed now.
pub fn list_directory(state: &mut AppState, choose_directory: impl FnOnce(&Path) -> Option<PathBuf>) {
    if let Some(Overlay::FilePicker(picker)) = state.ui.overlays.last_mut()
        && let Some(directory) = choose_directory(&picker.directory)
    {
        state.files.picker_directory = Some(directory.clone());
        picker.list_directory(directory);
        picker.cursor.set_index(picker.listing_index);
    }
}

pub fn open_path(state: &mut AppState, path: &Path) -> Result<()> {
    replace_workspace(state, Workspace::from_path(path)?);
    Ok(())
}

fn replace_workspace(state: &mut AppState, workspace: Workspace) {
    state.workspace = workspace;
    state.queries = QueryCache::default();
    state.ui = UiState::new(&views::topic::PAGE);
    start_workspace(state, true);
}

/// Offers unsaved work of an earlier run and, if `allows_preview`, the preview of a new corpus.
pub fn start_workspace(AppState { workspace, queries, ui, files, .. }: &mut AppState, allows_preview: bool) {
    let session = workspace.get_session();
    if allows_preview && workspace.get_path().is_none() && session.corpus.is_some() {
        show_preview(session, queries, ui);
    }
    files.orphan = files.recovery.as_ref().and_then(|recovery| recovery.find_orphan(workspace));
    offer_orphan(files, ui);
}

/// Returns whether the corpus has a preview. A model has no columns to choose, and a pipe is read only once.
pub fn show_preview(session: &Session, queries: &mut QueryCache, ui: &mut UiState) -> bool {
    let has_preview = session.to_source().input.is_rereadable()
        && !session.corpus.as_deref().is_some_and(Model::is_model_file);
    if has_preview {
        queries.preview = AsyncQuery::default();
        ui.overlays.push(Overlay::Preview(Preview::default()));
    }
    has_preview
}

/// Gives `role` to the selected column, or takes it away. The text can have several columns.
pub fn toggle_role(
    workspace: &mut Workspace,
    queries: &QueryCache,
    ui: &UiState,
    role: ColumnRole,
) -> Result<()> {
    let Some(Overlay::Preview(state)) = ui.overlays.last() else { return Ok(()) };
    let Some(result) = queries.preview.get_latest_result() else { return Ok(()) };
    let CorpusPreview { description, .. } = &*result.preview;
    let Some(column) = description.columns.get(state.get_selected_index(description.columns.len())) else {
        return Ok(());
    };
    edit_session(workspace, format!("choose the {role} column"), |session| {
        let options = &mut session.read_options;
        // After an error, `description` does not reflect the options.
        let is_rejected = result.error.is_some() && description.find_role(column) != Some(role);
        let mut columns = description.get_columns(role).to_vec();
        let had_role = columns.extract_if(.., |name| name == column).count() > 0;
        match role {
            ColumnRole::Text if had_role => options.text = columns,
            ColumnRole::Text => options.text = [columns, vec![column.clone()]].concat(),
            _ if had_role => options.set_column(role, ""),
            _ => {
                let previous = options.clone();
                options.set_column(role, column);
                if is_rejected && *options == previous {
                    options.set_column(role, "");
                }
            }
        }
    })
}

/// Gives the selected column the role that must be chosen or, if there is none, starts the build.
pub fn accept_preview(workspace: &mut Workspace, queries: &mut QueryCache, ui: &mut UiState) -> Result<()> {
    let Some(result) = queries.preview.get_current_result().filter(|result| result.error.is_none()) else {
        ui.show_warning("The corpus cannot be read with these columns.");
        return Ok(());
    };
    if let Some(choice) = &result.preview.required_choice {
        return toggle_role(workspace, queries, ui, choice.role);
    }
    ui.overlays.pop();
    queries.loader.reset_query();
    // The options of a new session are its initial state, not unsaved work.
    let is_blank = workspace.get_session().topics == [SessionTopic::new_unnamed()];
    if is_blank && queries.get_model().is_none() && workspace.get_path().is_none() {
        *workspace = Workspace::new(workspace.get_session().clone());
    }
    Ok(())
}
