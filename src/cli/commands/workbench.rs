//! `tdcs [SOURCE]`

use std::path::PathBuf;

use tdcs::session::{Session, Workspace};
use tdcs::workbench::{self, ExitReason, Options, StartScreen};

use crate::cli::error::Result;
use crate::cli::flags::SourceFlags;
use crate::cli::output::{print_json, print_message};

const TIMED_PRESS_COUNT: usize = 200;

#[derive(clap::Args)]
pub struct Workbench {
    /// A corpus, model or session to open in the workbench [default: choose one, or the bundled demo]
    source: Option<PathBuf>,
    /// Do not capture the mouse
    #[arg(long)]
    no_mouse: bool,
    /// Measure the latency of five kinds of key press off screen, and print the milliseconds as JSON
    #[arg(long, hide = true)]
    measure_latency: bool,
    #[command(flatten)]
    flags: SourceFlags,
}

impl Workbench {
    pub fn run(self) -> Result<()> {
        let workspace = self.open_workspace()?;
        let options = Options { no_mouse: self.no_mouse, ..Options::for_user()? };
        if self.measure_latency {
            let options = Options { recovery_directory: None, ..options };
            return print_json(&workbench::measure_latency(workspace, options, TIMED_PRESS_COUNT)?);
        }
        // Without a source, flags that change the model apply to the demo.
        let is_plain_demo = self.source.is_none() && *workspace.get_session() == Session::demo();
        let start_screen = if is_plain_demo { StartScreen::Open } else { StartScreen::Preview };
        match workbench::run(workspace, Options { start_screen, ..options })? {
            ExitReason::Quit => {}
            ExitReason::Unsaved => print_message("unsaved work is kept; run the same command to restore it"),
            ExitReason::Failed(error) => return Err(error.into()),
        }
        Ok(())
    }

    fn open_workspace(&self) -> Result<Workspace> {
        let mut workspace = match &self.source {
            None => Workspace::new(Session::demo()),
            Some(path) => Workspace::from_path(path)?,
        };
        let mut source = workspace.get_session().to_source();
        self.flags.apply_overrides(&mut source);
        let session = workspace.get_session_mut();
        session.read_options = source.read;
        session.model_options = source.options;
        // Without a file, the flags are the initial state, not an unsaved edit.
        let has_file = workspace.get_path().is_some();
        Ok(if has_file { workspace } else { Workspace::new(workspace.get_session().clone()) })
    }
}
