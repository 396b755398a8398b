//! The whole input at once, for formats that cannot be read in a single pass.

use std::path::Path;

use bytes::Bytes;

use crate::corpus::input::{Input, map_file};
use crate::corpus::{limits::MAX_BUFFERED_BYTES, stream::Stream};
use crate::error::{CorpusError, Error, Result};

pub fn get_uncompressed_path<'a>(input: &'a Input, stream: &Stream) -> Option<&'a Path> {
    let Input::Path(path) = input else { return None };
    (path.is_file() && stream.gzip_progress.is_none()).then_some(path)
}

/// Maps an uncompressed regular file, and reads any other input into memory.
pub fn read_all(input: &Input, mut stream: Stream) -> Result<Bytes> {
    if let Some(path) = get_uncompressed_path(input, &stream) {
        return map_file(path).map(Bytes::from_owner);
    }
    while stream.fill_buffer()? {
        if stream.buffer.len() as u64 > MAX_BUFFERED_BYTES {
            return Err(Error::located(input, CorpusError::BufferTooLarge { max_bytes: MAX_BUFFERED_BYTES }));
        }
    }
    Ok(stream.buffer.into())
}
