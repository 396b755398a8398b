//! What the standard streams are connected to.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use same_file::Handle;
use tdcs::corpus::Input;
use tdcs::error::StorageError;
use tdcs::{Error, Result};

use super::output::DataWriter;

/// Standard output, if it is a regular file.
fn find_output_file() -> Option<Handle> {
    Handle::stdout()
        .ok()
        .filter(|handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
}

/// Fails if standard output is redirected to `input`, or to a file that is read as part of it.
pub fn ensure_output_differs(input: &Input) -> Result<()> {
    let Some(output) = find_output_file() else { return Ok(()) };
    // Opening a named pipe would block.
    let is_output = |path: &Path| path.is_file() && Handle::from_path(path).is_ok_and(|file| file == output);
    let cause = match input {
        Input::Stdin if Handle::stdin().is_ok_and(|file| file == output) => StorageError::OutputIsInput,
        Input::Path(path) if is_output(path) => StorageError::OutputIsInput,
        Input::Path(path)
            if path.is_dir() && tdcs::corpus::list_input_files(path)?.iter().any(|path| is_output(path)) =>
        {
            StorageError::OutputInsideInput
        }
        _ => return Ok(()),
    };
    Err(Error::located(input, cause))
}

/// Standard output for CSV. Excel reads UTF-8 only after a byte order mark, and some programs misread one, so
/// a new file always gets it, and a pipe only if its first rows need it.
#[derive(Default)]
pub struct CsvWriter {
    has_started: bool,
}

impl Write for CsvWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !bytes.is_empty() && !std::mem::replace(&mut self.has_started, true) {
            let needs_mark = match find_output_file() {
                Some(output) => output.as_file().metadata()?.len() == 0,
                None => !bytes.is_ascii() && !io::stdout().is_terminal(),
            };
            if needs_mark {
                DataWriter.write_all("\u{FEFF}".as_bytes())?;
            }
        }
        DataWriter.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        DataWriter.flush()
    }
}
