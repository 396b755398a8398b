//! `tdcs completions` and `tdcs man`, both generated from the definitions that parse the arguments.

use std::fs;
use std::io;
use std::path::PathBuf;

use clap::Command;
use clap_complete::Shell;
use tdcs::Error;

use crate::cli::error::Result;
use crate::cli::output::print_bytes;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tdcs completions bash > ~/.local/share/bash-completion/completions/tdcs
  tdcs completions fish > ~/.config/fish/completions/tdcs.fish")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut command: Command) -> Result<()> {
        // Buffered, because the generator panics on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "tdcs", &mut script);
        print_bytes(script)
    }
}

/// Print the man page, or write one for each command
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tdcs man | man -l -
  tdcs man --folder ~/.local/share/man/man1 && man tdcs-score")]
pub struct Man {
    /// Write tdcs.1, tdcs-score.1 and the others here
    #[arg(long = "folder", value_name = "DIRECTORY")]
    output_directory: Option<PathBuf>,
}

impl Man {
    pub fn run(self, command: Command) -> Result<()> {
        let command = command.disable_help_subcommand(true);
        Ok(match &self.output_directory {
            Some(directory) => fs::create_dir_all(directory)
                .and_then(|()| clap_mangen::generate_to(command, directory))
                .map_err(Error::from_io(directory)),
            None => clap_mangen::Man::new(command)
                .render(&mut io::stdout())
                .map_err(Error::from_io("standard output")),
        }?)
    }
}
