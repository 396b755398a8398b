//! The `tdcs` program: commands and the workbench, both thin callers of the library.

mod cli;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    tdcs::platform::exit_on_truncated_map(format!("tdcs: {}\n", tdcs::error::StorageError::TruncatedInUse));
    match cli::Arguments::parse().run() {
        Err(error) if !error.is_broken_pipe() => {
            cli::print_message(error);
            ExitCode::from(2)
        }
        _ => ExitCode::SUCCESS,
    }
}
