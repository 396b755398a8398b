//! Results go to standard output; progress and messages to standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use tdcs::Error;
use tdcs::operations::OperationContext;
use tdcs::text::is_control_character;

use super::error::Result;

/// Line breaks stay.
fn escape_control_characters(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_control_character(character) && character != '\n' {
            escaped.extend(character.escape_default())
        } else {
            escaped.push(character)
        }
    }
    escaped
}

pub fn print_bytes(bytes: impl AsRef<[u8]>) -> Result<()> {
    Ok(io::stdout().write_all(bytes.as_ref()).map_err(Error::from_io("standard output"))?)
}

pub fn print_text(text: impl Display) -> Result<()> {
    print_bytes(escape_control_characters(&format!("{text}\n")))
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print_bytes(serde_json::to_string(value).expect("results have string keys only") + "\n")
}

/// Prints a warning or an error. A closed standard error must not fail the command.
pub fn print_message(text: impl Display) {
    _ = writeln!(io::stderr(), "tdcs: {}", escape_control_characters(&text.to_string()));
}

/// Runs `operation` under a progress bar, drawn only on a terminal, and then prints its warnings.
pub fn run_operation<T>(operation: impl FnOnce(&mut OperationContext) -> tdcs::Result<T>) -> Result<T> {
    const STEP_COUNT: f32 = 1000.0;
    let style = ProgressStyle::with_template("{msg:20} {bar:40} {percent:>3}%  {elapsed}");
    let bar = ProgressBar::new(STEP_COUNT as u64).with_style(style.expect("the template is valid"));
    let progress = &|stage, fraction| {
        if !bar.is_hidden() {
            bar.set_message(stage);
            bar.set_position((fraction * STEP_COUNT) as u64);
        }
        Ok(())
    };
    let mut context = OperationContext { progress, warnings: Vec::new() };
    let result = operation(&mut context);
    bar.finish_and_clear();
    context.warnings.iter().for_each(print_message);
    Ok(result?)
}

/// Standard output for data. Control characters are escaped only on a terminal, which would interpret them.
pub struct DataWriter;

impl Write for DataWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut stdout = io::stdout();
        let escaped =
            stdout.is_terminal().then(|| escape_control_characters(&String::from_utf8_lossy(bytes)));
        stdout.write_all(escaped.as_ref().map_or(bytes, String::as_bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
