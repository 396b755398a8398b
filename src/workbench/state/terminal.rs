//! What the workbench and its terminal exchange.

use std::collections::VecDeque;

use crossterm::event::Event;

use crate::Error;
use crate::workbench::action::ClickRegion;

/// Why the workbench exited.
#[derive(Debug)]
pub enum ExitReason {
    /// The user quit.
    Quit,
    /// It was interrupted, and the recovery file holds unsaved work.
    Unsaved,
    /// The corpus could not be opened, or the recovery file could not be written.
    Failed(Error),
}

pub enum TerminalCommand {
    CopyText(String),
    SetMouseCapture(bool),
    Suspend,
}

#[derive(Default)]
pub struct TerminalState {
    pub no_color: bool,
    pub no_mouse: bool,
    /// Events that wait for the query result that they act on.
    pub pending_events: VecDeque<Event>,
    /// The regions of the last frame. A later one covers an earlier one.
    pub click_regions: Vec<ClickRegion>,
    pub commands: Vec<TerminalCommand>,
    pub exit_reason: Option<ExitReason>,
}
