//! The imports that nearly all rendering code needs.

pub use ratatui::layout::Constraint::{Fill, Length};
pub use ratatui::layout::Rect;
pub use ratatui::style::Style;
pub use ratatui::text::{Line, Span};

pub use super::canvas::{Canvas, ListState};
pub use super::{geometry::*, text::*, theme::*};
pub use crate::workbench::action::{Action, MenuKind, PromptKind};
pub use crate::workbench::page::{Page, Pane, Query};
pub use crate::workbench::{context::ViewContext, cursor::Cursor, format::*, scope::Scope};
