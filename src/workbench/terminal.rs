//! The real terminal: setup, the event loop, and restoration on every exit path.

use std::io::{self, IsTerminal, Write};
use std::mem::{self, ManuallyDrop};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{panic, thread};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
    MouseEventKind,
};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use crossterm::{Command, cursor, execute};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use super::app::{Options, Workbench};
use super::jobs::{Message, lock_mutex};
use super::state::{ExitReason, TerminalCommand};
use crate::error::{StorageError, WorkbenchError};
use crate::platform::{self, Signal};
use crate::session::Workspace;
use crate::{Error, Result};

/// How long a frame waits for a pending result, so that a fast one appears without flicker.
const REDRAW_TIMEOUT: Duration = Duration::from_millis(40);

static IS_RAW_MODE: AtomicBool = AtomicBool::new(false);
static HAS_MOUSE_CAPTURE: AtomicBool = AtomicBool::new(false);

/// Runs the workbench on the terminal until it exits.
pub fn run(workspace: Workspace, options: Options) -> Result<ExitReason> {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    if is_dumb || !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Err(WorkbenchError::NotATerminal.into());
    }
    platform::exit_on_truncated_map(format!(
        "{}tdcs: {}\n",
        format_restore_sequence(),
        StorageError::TruncatedInUse
    ));
    let _guard = TerminalGuard::new();
    let mut workbench = Workbench::new(workspace, options);
    spawn_listeners(workbench.jobs.sender.clone())
        .and_then(|()| run_event_loop(&mut workbench))
        .map_err(Error::from_io("the terminal"))?;
    Ok(workbench.state.terminal.exit_reason.take().unwrap_or(ExitReason::Quit))
}

/// Restores the terminal when it is dropped, and before a panic is reported.
struct TerminalGuard {
    /// The last panic message of another thread. It is printed only if the panic reaches the UI thread: a file
    /// reader's panic, for example, becomes an ordinary error.
    worker_panic: Arc<Mutex<String>>,
}

impl TerminalGuard {
    fn new() -> Self {
        let previous_hook = panic::take_hook();
        let ui_thread = thread::current().id();
        let guard = Self { worker_panic: Arc::default() };
        let worker_panic = guard.worker_panic.clone();
        panic::set_hook(Box::new(move |panic| {
            if thread::current().id() == ui_thread || !IS_RAW_MODE.load(SeqCst) {
                restore_terminal();
                previous_hook(panic);
            } else {
                *lock_mutex(&worker_panic) = panic.to_string();
            }
        }));
        guard
    }
}

impl Drop for TerminalGuard {
    fn drop(&mut self) {
        let is_unreported = thread::panicking() && IS_RAW_MODE.load(SeqCst);
        restore_terminal();
        if is_unreported {
            _ = writeln!(io::stderr(), "tdcs {}", lock_mutex(&self.worker_panic));
        }
    }
}

/// A ratatui terminal prints when it is dropped, which panics if the terminal is closed, so it is never dropped.
fn enter_raw_mode(no_mouse: bool) -> io::Result<ManuallyDrop<Terminal<CrosstermBackend<impl Write>>>> {
    IS_RAW_MODE.store(true, SeqCst);
    enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen)?;
    // Old Windows consoles have no bracketed paste.
    _ = execute!(io::stdout(), EnableBracketedPaste);
    set_mouse_capture(!no_mouse)?;
    Terminal::new(CrosstermBackend::new(io::BufWriter::with_capacity(1 << 16, io::stdout())))
        .map(ManuallyDrop::new)
}

fn set_mouse_capture(is_on: bool) -> io::Result<()> {
    // On Windows, disabling fails unless capture has been enabled.
    match (HAS_MOUSE_CAPTURE.swap(is_on, SeqCst), is_on) {
        (_, true) => execute!(io::stdout(), EnableMouseCapture),
        (true, false) => execute!(io::stdout(), DisableMouseCapture),
        (false, false) => Ok(()),
    }
}

/// The escape sequences of [`restore_terminal`], for a signal handler.
fn format_restore_sequence() -> String {
    let mut sequence = String::new();
    _ = DisableMouseCapture.write_ansi(&mut sequence);
    _ = DisableBracketedPaste.write_ansi(&mut sequence);
    _ = LeaveAlternateScreen.write_ansi(&mut sequence);
    _ = cursor::Show.write_ansi(&mut sequence);
    sequence
}

/// Ignores each step's error, because the terminal may be closed.
fn restore_terminal() {
    if IS_RAW_MODE.swap(false, SeqCst) {
        _ = set_mouse_capture(false);
        _ = execute!(io::stdout(), DisableBracketedPaste);
        _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show);
        _ = disable_raw_mode();
    }
}

/// Starts the threads that turn signals and input into messages. Both block, so an idle workbench uses no CPU.
fn spawn_listeners(sender: Sender<Message>) -> io::Result<()> {
    let signal_sender = sender.clone();
    platform::listen_for_signals(move |signal| {
        signal_sender.send(if signal == Signal::Suspend { Message::Suspend } else { Message::Hangup }).is_ok()
    })?;
    thread::spawn(move || {
        while let Ok(event) = event::read() {
            // Mouse motion changes nothing, so it must not cause a redraw.
            let is_motion = event.as_mouse_event().is_some_and(|mouse| mouse.kind == MouseEventKind::Moved);
            if !is_motion && sender.send(Message::Input(event)).is_err() {
                break;
            }
        }
        _ = sender.send(Message::Hangup);
    });
    Ok(())
}

fn run_event_loop(workbench: &mut Workbench) -> io::Result<()> {
    let mut terminal = enter_raw_mode(workbench.state.terminal.no_mouse)?;
    let mut timeout = REDRAW_TIMEOUT;
    while workbench.get_exit_reason().is_none() {
        drain_messages(workbench, timeout);
        for command in mem::take(&mut workbench.state.terminal.commands) {
            match command {
                TerminalCommand::CopyText(text) => {
                    execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))?
                }
                TerminalCommand::SetMouseCapture(is_on) => set_mouse_capture(is_on)?,
                TerminalCommand::Suspend => {
                    restore_terminal();
                    platform::suspend_process()?;
                    terminal = enter_raw_mode(workbench.state.terminal.no_mouse)?;
                }
            }
        }
        if workbench.get_exit_reason().is_none() {
            terminal.draw(|frame| workbench.draw(frame))?;
            timeout = if workbench.state.queries.is_primary_result_pending() {
                Duration::ZERO
            } else {
                REDRAW_TIMEOUT
            };
            workbench.messages.recv().into_iter().for_each(|message| workbench.handle_message(message));
        }
    }
    io::stdout().flush()
}

/// Handles the queued messages, and waits up to `timeout` for a pending primary result.
fn drain_messages(workbench: &mut Workbench, timeout: Duration) {
    let start = Instant::now();
    while workbench.get_exit_reason().is_none() && start.elapsed() < REDRAW_TIMEOUT {
        let is_pending = workbench.state.queries.is_primary_result_pending();
        let remaining = if is_pending { timeout.saturating_sub(start.elapsed()) } else { Duration::ZERO };
        let Ok(message) = workbench.messages.recv_timeout(remaining) else { return };
        workbench.handle_message(message);
    }
}
