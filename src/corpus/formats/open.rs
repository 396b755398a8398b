//! Opens an input as one file, the shards of a table, or a directory of documents.

use super::file::open_file;
use super::{shards::open_shards, tree::directory::open_directory, tree::listing::list_directory};
use crate::Result;
use crate::corpus::{
    input::Input, opened_input::OpenedInput, options::ReadOptions, read_progress::ReadProgress,
};

pub fn open_input(input: &Input, options: &ReadOptions, progress: ReadProgress) -> Result<OpenedInput> {
    let listing = match input {
        Input::Path(path) if path.is_dir() => list_directory(path)?,
        _ => return open_file(input, options, &[], progress),
    };
    progress.reset(listing.files.iter().map(|file| file.size).sum());
    if listing.is_sharded {
        return open_shards(&input.to_string(), listing, options, progress);
    }
    let producer = open_directory(&input.to_string(), listing, options, progress)?;
    Ok(OpenedInput::from_format("directory", producer))
}
