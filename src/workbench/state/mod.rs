//! The workbench's mutable state, in parts.

mod app_state;
mod columns;
mod files;
mod terminal;
mod ui;

pub use app_state::AppState;
pub use files::{ExportTarget, FileState};
pub use terminal::{ExitReason, TerminalCommand, TerminalState};
pub use ui::{DeferredAction, StatusMessage, UiState};
