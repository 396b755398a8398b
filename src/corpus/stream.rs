//! The input's bytes, decompressed and counted, with lookahead.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::mem;

use flate2::bufread::GzDecoder;

use super::{input::Input, limits, pipeline::BATCH_BYTES, read_progress::ReadProgress};
use crate::{Error, Result};

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const MIN_LOOKAHEAD_BYTES: usize = 4;

pub type BoxedReader = Box<dyn Read + Send>;

pub struct Stream {
    pub name: String,
    /// Read but not yet consumed.
    pub buffer: Vec<u8>,
    /// Whether `buffer` contains all the remaining bytes.
    pub is_at_end: bool,
    /// If the input is gzipped, how many of its compressed bytes have been read.
    pub gzip_progress: Option<ReadProgress>,
    reader: BoxedReader,
}

impl Stream {
    /// Opens `input`, through gzip if necessary, and reads enough to detect magic numbers.
    pub fn open(input: &Input, progress: &ReadProgress) -> Result<Self> {
        let reader: BoxedReader = match input {
            Input::Stdin => Box::new(io::stdin()),
            Input::Embedded { bytes, .. } => {
                progress.reset(bytes.len() as u64);
                Box::new(*bytes)
            }
            Input::Path(path) => {
                let file = File::open(path).map_err(Error::from_io(path))?;
                progress.reset(file.metadata().map_err(Error::from_io(path))?.len());
                Box::new(file)
            }
        };
        let name = input.to_string();
        let mut stream = Self::new(name.clone(), Box::new(CountingReader(reader, progress.clone())))?;
        if !stream.buffer.starts_with(GZIP_MAGIC) {
            return Ok(stream);
        }
        stream.gzip_progress = Some(progress.clone());
        stream.wrap_reader(|reader| {
            let decoder = Some(GzDecoder::new(BufReader::with_capacity(BATCH_BYTES / 2, reader)));
            Box::new(GzipReader { name, decoder, progress: progress.clone(), decompressed_size: 0 })
        })
    }

    pub fn new(name: String, reader: BoxedReader) -> Result<Self> {
        let mut stream = Self { name, buffer: Vec::new(), is_at_end: false, gzip_progress: None, reader };
        while stream.buffer.len() < MIN_LOOKAHEAD_BYTES && stream.fill_buffer()? {}
        Ok(stream)
    }

    pub fn wrap_reader(mut self, wrap: impl FnOnce(BoxedReader) -> BoxedReader) -> Result<Self> {
        let gzip_progress = self.gzip_progress.take();
        Ok(Self { gzip_progress, ..Self::new(mem::take(&mut self.name), wrap(self.into_reader()))? })
    }

    pub fn into_reader(self) -> BoxedReader {
        Box::new(Cursor::new(self.buffer).chain(self.reader))
    }

    /// Appends the result of one read, so it never waits for more than a pipe has. Returns false at the end.
    pub fn fill_buffer(&mut self) -> Result<bool> {
        let start = self.buffer.len();
        self.buffer.resize(start + BATCH_BYTES, 0);
        let count = loop {
            match self.reader.read(&mut self.buffer[start..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                other => break other,
            }
        };
        self.buffer.truncate(start + count.as_ref().map_or(0, |count| *count));
        self.is_at_end = count.map_err(convert_read_error(&self.name))? == 0;
        Ok(!self.is_at_end)
    }

    pub fn take_bytes(&mut self, count: usize) -> Vec<u8> {
        let mut rest = Vec::with_capacity(self.buffer.len() - count + BATCH_BYTES);
        rest.extend_from_slice(&self.buffer[count..]);
        self.buffer.truncate(count);
        mem::replace(&mut self.buffer, rest)
    }
}

/// For `map_err`: like [`Error::from_io`], but unwraps the errors that [`GzipReader`] raises.
pub fn convert_read_error(name: &str) -> impl Fn(io::Error) -> Error {
    move |error| error.downcast().unwrap_or_else(Error::from_io(name))
}

struct CountingReader(BoxedReader, ReadProgress);

impl Read for CountingReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1.advance(count as u64))
    }
}

struct GzipReader {
    name: String,
    /// `None` after the last member.
    decoder: Option<GzDecoder<BufReader<BoxedReader>>>,
    progress: ReadProgress,
    decompressed_size: u64,
}

impl GzipReader {
    /// flate2's `MultiGzDecoder` rejects the zero padding of tapes and block devices, which gzip ignores.
    fn read_members(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = self.decoder.as_mut().filter(|_| !buffer.is_empty()) {
            if let count @ 1.. = decoder.read(buffer)? {
                return Ok(count);
            }
            let reader = decoder.get_mut();
            while let count @ 1.. = reader.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                reader.consume(count);
            }
            let has_member = !reader.fill_buf()?.is_empty();
            self.decoder =
                self.decoder.take().filter(|_| has_member).map(|old| GzDecoder::new(old.into_inner()));
        }
        Ok(0)
    }
}

impl Read for GzipReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.read_members(buffer)?;
        self.decompressed_size += count as u64;
        limits::check_decompressed_size(&self.name, self.decompressed_size, self.progress.get_position())
            .map_err(io::Error::other)?;
        Ok(count)
    }
}
