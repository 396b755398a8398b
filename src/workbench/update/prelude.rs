//! The imports that most handlers share.

pub use super::edit::{edit_definition, edit_session, get_definition};
pub use crate::session::{Rule, Session, SessionTopic, Workspace};
pub use crate::topic::{Definition, Keyword, Method};
pub use crate::workbench::action::{Action, ExportKind, LabelSelection, MenuKind, PromptKind};
pub use crate::workbench::context::ViewContext;
pub use crate::workbench::cursor::{Motion, wrap_index};
pub use crate::workbench::format::{format_count, format_path};
pub use crate::workbench::overlay::{Menu, MenuItem, Overlay};
pub use crate::workbench::page::{DocumentFilter, Pane};
pub use crate::workbench::queries::QueryCache;
pub use crate::workbench::state::*;
pub(super) use crate::workbench::views;
pub use crate::{Error, Result};
