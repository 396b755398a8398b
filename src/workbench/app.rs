//! The workbench's entry points.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};

use crossterm::event::Event;
use ratatui::Frame;

use super::action::Action;
use super::context::ViewContext;
use super::input::{handle_event, process_pending_events};
use super::jobs::{JobRunner, Message};
use super::queries::QueryCache;
use super::render::render_frame;
use super::state::{AppState, ExitReason, FileState, TerminalState, UiState};
use super::update::{perform_action, show_file_picker, start_workspace};
use super::views;
use crate::Result;
use crate::session::{Recovery, Session, Workspace};
use crate::source::Cache;

/// The workbench's environment. The default uses none of the user's directories.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Whether to draw without color.
    pub no_color: bool,
    /// Whether to leave mouse events to the terminal.
    pub no_mouse: bool,
    /// Where models are cached.
    pub cache: Option<Cache>,
    /// Where unsaved work is autosaved.
    pub recovery_directory: Option<PathBuf>,
    /// The file that lists the recently opened sessions and corpora.
    pub recent_list_path: Option<PathBuf>,
    /// What is shown before a model is loaded.
    pub start_screen: StartScreen,
}

/// The first screen of the workbench.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum StartScreen {
    /// The workspace's topic.
    #[default]
    Topic,
    /// How the corpus is read, if the workspace is new and its corpus is a file.
    Preview,
    /// The demo, the recent files and a file picker. The choice replaces the workspace.
    Open,
}

impl Options {
    /// The user's cache and recovery directories, and `NO_COLOR`.
    pub fn for_user() -> Result<Self> {
        let no_color = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let recovery_directory = Recovery::get_user_directory();
        let recent_list_path = recovery_directory.as_ref().map(|path| path.with_file_name("recent.ron"));
        let cache = Cache::from_environment()?;
        Ok(Self { no_color, cache, recovery_directory, recent_list_path, ..Self::default() })
    }
}

/// The workbench without its terminal: it consumes events and draws frames.
pub struct Workbench {
    pub(super) state: AppState,
    pub(super) jobs: JobRunner,
    pub(super) messages: Receiver<Message>,
}

impl Workbench {
    /// Starts loading the workspace's model.
    pub fn new(workspace: Workspace, options: Options) -> Self {
        let Options { no_color, no_mouse, cache, recovery_directory, recent_list_path, start_screen } =
            options;
        let files = FileState::new(cache, recovery_directory.as_deref(), recent_list_path);
        let ui = UiState::new(&views::topic::PAGE);
        let terminal = TerminalState { no_color, no_mouse, ..TerminalState::default() };
        let mut state = AppState { workspace, queries: QueryCache::default(), ui, files, terminal };
        match start_screen {
            StartScreen::Open => show_file_picker(&mut state.ui, &mut state.files),
            _ => start_workspace(&mut state, start_screen == StartScreen::Preview),
        }
        let (sender, messages) = mpsc::channel();
        let mut jobs = JobRunner::new(sender);
        process_pending_events(&mut state, &mut jobs);
        Self { state, jobs, messages }
    }

    /// The session, with every edit so far.
    pub fn get_session(&self) -> &Session {
        self.state.workspace.get_session()
    }

    /// `None` until the workbench exits.
    pub fn get_exit_reason(&self) -> Option<&ExitReason> {
        self.state.terminal.exit_reason.as_ref()
    }

    /// Handles a key, paste or mouse event without blocking.
    pub fn handle_event(&mut self, event: Event) {
        handle_event(&mut self.state, &mut self.jobs, event);
    }

    pub(super) fn handle_message(&mut self, message: Message) {
        match message {
            Message::Input(event) => self.handle_event(event),
            Message::JobUpdated => process_pending_events(&mut self.state, &mut self.jobs),
            Message::Hangup => perform_action(&mut self.state, Action::Interrupt),
            Message::Suspend => perform_action(&mut self.state, Action::Suspend),
        }
    }

    /// Blocks until every result that the screen needs has arrived.
    pub fn wait_until_idle(&mut self) {
        self.wait_until(|_| false);
    }

    /// Also returns when no query is pending.
    pub(super) fn wait_until(&mut self, predicate: impl Fn(&QueryCache) -> bool) {
        while !predicate(&self.state.queries)
            && self.jobs.pending_count > 0
            && let Ok(message) = self.messages.recv()
        {
            self.handle_message(message);
        }
    }

    /// Draws a frame without blocking. Stale results are grayed out.
    pub fn draw(&mut self, frame: &mut Frame) {
        let context = ViewContext::from_state(&self.state);
        self.state.terminal.click_regions = render_frame(context, frame, self.state.terminal.no_color);
    }
}
