//! The source of a corpus.

use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};

use memmap2::Mmap;

use crate::storage::TextOrigin;
use crate::{Error, Result};

/// The source of a corpus's bytes.
#[derive(Clone)]
pub enum Input {
    /// A file, a named pipe or a directory.
    Path(PathBuf),
    /// Standard input.
    Stdin,
    /// A file that is compiled into the program.
    Embedded {
        /// Its file name, whose extension determines the format.
        name: &'static str,
        /// Its content.
        bytes: &'static [u8],
    },
}

impl Input {
    /// Whether it can be opened more than once, unlike a pipe.
    pub fn is_rereadable(&self) -> bool {
        match self {
            Self::Path(path) => path.is_file() || path.is_dir(),
            Self::Stdin => false,
            Self::Embedded { .. } => true,
        }
    }

    pub(crate) fn to_origin(&self) -> TextOrigin {
        if let Self::Path(path) = self { TextOrigin::from_path(path) } else { TextOrigin::default() }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => path.display().fmt(formatter),
            Self::Stdin => formatter.write_str("standard input"),
            Self::Embedded { name, .. } => formatter.write_str(name),
        }
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Input({self})")
    }
}

pub fn map_file(path: &Path) -> Result<Mmap> {
    // SAFETY: the map is only read, as plain bytes; no other process may truncate the file meanwhile.
    File::open(path).and_then(|file| unsafe { Mmap::map(&file) }).map_err(Error::from_io(path))
}
