//! Plain text with one document a line.

use std::sync::Arc;

use crate::Result;
use crate::corpus::records::{LineSplitter, RecordReader, detect_line_break};
use crate::corpus::{cell::Cell, location::SourceLocation, options::ReadOptions};
use crate::corpus::{opened_input::OpenedInput, schema::Schema, stream::Stream};

pub fn open_lines(stream: Stream, options: &ReadOptions) -> Result<OpenedInput> {
    let schema = Arc::new(Schema::from_fixed_columns(&stream.name, &["text"], options)?);
    let splitter = LineSplitter(detect_line_break(&stream.buffer));
    let producer = RecordReader::new(stream, splitter).into_producer(None, move || {
        let schema = Arc::clone(&schema);
        move |line: &str, location: &SourceLocation| {
            // DOS programs end a file with Ctrl-Z.
            let text = line.trim_end_matches('\x1a').trim_end();
            (!text.is_empty()).then(|| schema.build_document(vec![Cell::new(0, text)], location)).transpose()
        }
    });
    Ok(OpenedInput::from_format("plain text", producer))
}
