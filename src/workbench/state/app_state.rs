//! All parts of the state, for code that routes an action or a result to the parts that it changes.

use super::files::FileState;
use super::terminal::TerminalState;
use super::ui::UiState;
use crate::session::Workspace;
use crate::workbench::queries::QueryCache;

pub struct AppState {
    pub workspace: Workspace,
    pub queries: QueryCache,
    pub ui: UiState,
    pub files: FileState,
    pub terminal: TerminalState,
}
