//! The command line: flags, text output, and hints that name flags.

mod arguments;
mod codebook;
mod commands;
mod error;
mod flags;
mod hints;
mod output;
mod reproduce;
mod streams;

pub use self::arguments::Arguments;
pub use self::output::print_message;
