//! Splits a text stream at record boundaries, which is all that must be done serially.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use memchr::{memchr, memchr_iter};

use super::encoding::{EncodingEvidence, RecordDecoder};
use super::location::{RecordResult, SourceLocation};
use super::{document::Document, limits, pipeline::Producer, stream::Stream};
use crate::{Error, Result};

/// Finds where a format's records end. It receives each byte once, in order.
pub trait RecordSplitter: Send + 'static {
    /// The index in `bytes` of the current record's terminator.
    fn find_end(&mut self, bytes: &[u8]) -> RecordResult<Option<usize>>;

    /// The byte by which lines are counted.
    fn get_line_break(&self) -> u8 {
        b'\n'
    }

    fn validate_end_of_input(&self) -> RecordResult<()> {
        Ok(())
    }
}

/// Ends a record at each occurrence of this line break.
pub struct LineSplitter(pub u8);

impl RecordSplitter for LineSplitter {
    fn find_end(&mut self, bytes: &[u8]) -> RecordResult<Option<usize>> {
        Ok(memchr(self.0, bytes))
    }

    fn get_line_break(&self) -> u8 {
        self.0
    }
}

/// The byte that ends lines in a text that starts with `head`: CR only if it has no LF.
pub fn detect_line_break(head: &[u8]) -> u8 {
    let has_lone_cr = head.split_last().is_some_and(|(_, prefix)| memchr(b'\r', prefix).is_some());
    if memchr(b'\n', head).is_none() && has_lone_cr { b'\r' } else { b'\n' }
}

/// Complete, non-blank records, not yet decoded.
#[derive(Default)]
pub struct Chunk {
    bytes: Vec<u8>,
    records: Vec<RecordSpan>,
    decoder: RecordDecoder,
}

struct RecordSpan {
    range: Range<usize>,
    location: SourceLocation,
}

pub struct Record<'a> {
    pub text: RecordResult<Cow<'a, str>>,
    pub location: &'a SourceLocation,
}

impl Chunk {
    pub fn decode_records(&self) -> impl Iterator<Item = Record<'_>> {
        let decode = |span: &RecordSpan| self.decoder.decode_record(&self.bytes[span.range.clone()]);
        self.records.iter().map(move |span| Record { text: decode(span), location: &span.location })
    }

    fn parse_records(&self, name: &str, mut parse: impl RecordParser) -> Result<Vec<Document>> {
        let mut documents = Vec::with_capacity(self.records.len());
        for Record { text, location } in self.decode_records() {
            // Files that were joined with `cat` have byte-order marks inside.
            let parsed = text.and_then(|text| parse(text.trim_start_matches('\u{feff}'), location));
            documents.extend(parsed.map_err(|cause| location.locate_error(name, cause))?);
        }
        Ok(documents)
    }
}

/// Returns a record's document, or `None` for an empty row or a header.
pub trait RecordParser: FnMut(&str, &SourceLocation) -> RecordResult<Option<Document>> {}
impl<F: FnMut(&str, &SourceLocation) -> RecordResult<Option<Document>>> RecordParser for F {}

/// Reads a stream as chunks of records.
pub struct RecordReader {
    stream: Stream,
    splitter: Box<dyn RecordSplitter>,
    /// How many bytes of the stream's buffer the splitter has received.
    offset: usize,
    /// The line on which the next record starts.
    line: u64,
    /// Includes blank records.
    record_count: u64,
    /// The number of non-blank records, if they are items of an array.
    item_count: Option<u64>,
    /// An error that is deferred until the records before it have been returned.
    error: Option<Error>,
    evidence: EncodingEvidence,
}

impl RecordReader {
    pub fn new(stream: Stream, splitter: impl RecordSplitter) -> Self {
        let splitter = Box::new(splitter);
        Self {
            stream,
            splitter,
            offset: 0,
            line: 1,
            record_count: 0,
            item_count: None,
            error: None,
            evidence: EncodingEvidence::default(),
        }
    }

    /// Locates records by their position in an array as well as by line.
    pub fn with_item_numbers(self) -> Self {
        Self { item_count: Some(0), ..self }
    }

    /// The next records, as soon as there is one. `None` at the end.
    pub fn read_chunk(&mut self) -> Result<Option<Chunk>> {
        loop {
            self.error.take().map_or(Ok(()), Err)?;
            let chunk = self.split_buffer();
            if let Some(progress) = &self.stream.gzip_progress {
                let min_size = self.record_count * limits::RECORD_OVERHEAD_BYTES as u64;
                limits::check_decompressed_size(&self.stream.name, min_size, progress.get_position())?;
            }
            if !chunk.records.is_empty() {
                return Ok(Some(chunk));
            }
            if self.error.is_none() {
                if self.stream.is_at_end {
                    return Ok(None);
                }
                self.stream.fill_buffer()?;
            }
        }
    }

    /// Drops records up to and including the first that `is_last` accepts, and returns the rest of its chunk.
    pub fn skip_records(&mut self, mut is_last: impl FnMut(&str) -> bool) -> Result<Option<Chunk>> {
        while let Some(mut chunk) = self.read_chunk()? {
            let last = chunk.decode_records().position(|record| record.text.is_ok_and(|text| is_last(&text)));
            if let Some(last) = last {
                chunk.records.drain(..=last);
                return Ok(Some(chunk));
            }
        }
        Ok(None)
    }

    /// Removes all complete records from the stream's buffer.
    fn split_buffer(&mut self) -> Chunk {
        let line_break = self.splitter.get_line_break();
        let mut records = Vec::new();
        let mut start = 0;
        while let Some(result) = self.find_end(start).transpose() {
            let buffer = &self.stream.buffer;
            let end = *result.as_ref().unwrap_or(&buffer.len());
            let text_start = end - buffer[start..end].trim_ascii_start().len();
            let count_lines = |end| memchr_iter(line_break, &buffer[start..end]).count() as u64;
            let line = self.line + if text_start > start { count_lines(text_start) } else { 0 };
            let location = match self.item_count {
                Some(count) => SourceLocation::Item { number: count + 1, line },
                None => SourceLocation::Line(line),
            };
            if let Err(cause) = result {
                self.error = Some(location.locate_error(&self.stream.name, cause));
                break;
            }
            if text_start < end {
                records.push(RecordSpan { range: start..end, location });
                self.item_count = self.item_count.map(|count| count + 1);
            }
            self.line += count_lines(self.offset);
            self.record_count += 1;
            start = self.offset;
        }
        self.offset -= start;
        if start == 0 {
            return Chunk::default();
        }
        let bytes = self.stream.take_bytes(start);
        let decoder =
            self.evidence.add_records(&bytes, records.iter().map(|span| &bytes[span.range.clone()]));
        Chunk { bytes, records, decoder }
    }

    /// The end in the buffer of the record that begins at `start`, if it is complete.
    fn find_end(&mut self, start: usize) -> RecordResult<Option<usize>> {
        let length = self.stream.buffer.len();
        let end = self.splitter.find_end(&self.stream.buffer[self.offset..])?.map(|end| self.offset + end);
        self.offset = end.map_or(length, |end| end + 1);
        limits::check_document_size((end.unwrap_or(length) - start) as u64)?;
        if end.is_some() || !self.stream.is_at_end {
            return Ok(end);
        }
        self.splitter.validate_end_of_input()?;
        Ok((start < length).then_some(length))
    }

    /// Sends `first_chunks` and all later chunks to the workers, which call `create_parser` for each chunk.
    pub fn into_producer<P: RecordParser>(
        mut self,
        first_chunks: impl IntoIterator<Item = Chunk> + Send + 'static,
        create_parser: impl Fn() -> P + Clone + Send + 'static,
    ) -> Producer {
        Box::new(move |sender| {
            let name: Arc<str> = self.stream.name.as_str().into();
            let rest = std::iter::from_fn(|| self.read_chunk().transpose());
            first_chunks.into_iter().map(Ok).chain(rest).try_for_each(|chunk| {
                let chunk = chunk?;
                let name = Arc::clone(&name);
                let create_parser = create_parser.clone();
                sender.send(move || chunk.parse_records(&name, create_parser()))
            })
        })
    }
}
