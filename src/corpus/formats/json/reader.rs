//! Reads JSON records as documents. Lines or array is detected by content, since extensions are often wrong.

use std::io::Cursor;

use super::wrapper::{WrappedArray, find_wrapped_arrays};
use super::{parser::JsonParser, splitter::JsonSplitter};
use crate::corpus::options::{Format, ReadOptions};
use crate::corpus::records::{Chunk, LineSplitter, Record, RecordReader, detect_line_break};
use crate::corpus::{columns, location::SourceLocation, opened_input::OpenedInput, stream::Stream};
use crate::error::{CorpusError, Error, Result};

const MAX_BLANK_BYTES: usize = 1 << 20;

/// `known_columns` are those of an earlier shard, whose keys this one may omit.
pub fn open_json(
    mut stream: Stream,
    format: Format,
    options: &ReadOptions,
    known_columns: &[String],
) -> Result<OpenedInput> {
    let is_too_short = |buffer: &[u8]| buffer.trim_ascii().len() < 2 && buffer.len() < MAX_BLANK_BYTES;
    while is_too_short(&stream.buffer) && stream.fill_buffer()? {}
    let name = stream.name.clone();
    let line_break = detect_line_break(&stream.buffer);
    let first_line = stream.buffer.trim_ascii_start().split(|&byte| byte == line_break).next();
    let first_line = first_line.unwrap_or_default().trim_ascii();
    let is_array = first_line.starts_with(b"[");
    let mut reader = match first_line {
        [b'[', ..] => RecordReader::new(stream, JsonSplitter::new(true)).with_item_numbers(),
        [b'{'] | [b'{', .., b',' | b'[' | b'{'] => RecordReader::new(stream, JsonSplitter::new(false)),
        _ => RecordReader::new(stream, LineSplitter(line_break)),
    };
    let Some(first_chunk) = reader.read_chunk()? else { return Ok(OpenedInput::create_empty()) };
    let parser = JsonParser::from_chunk(&name, &first_chunk, options, known_columns);
    let mut chunks = vec![first_chunk];
    if !is_array && let Some(records) = open_wrapped(&name, &chunks[0], format, parser.as_ref().ok(), options)
    {
        match reader.read_chunk()? {
            Some(chunk) => chunks.push(chunk),
            None => return records,
        }
    }
    let parser = parser?;
    let description = parser.schema.describe_corpus(if is_array { "JSON" } else { "JSON Lines" });
    let producer = reader.into_producer(chunks, move || {
        let mut parser = parser.clone();
        move |record: &str, location: &SourceLocation| parser.parse_record(record, location)
    });
    Ok(OpenedInput { producer, description, has_dynamic_schema: true })
}

/// The records in the only object of `chunk`, unless that object is itself a document, as `outer` reads it.
fn open_wrapped(
    name: &str,
    chunk: &Chunk,
    format: Format,
    outer: Option<&JsonParser>,
    options: &ReadOptions,
) -> Option<Result<OpenedInput>> {
    let records: Vec<_> = chunk.decode_records().take(2).collect();
    let [Record { text: Ok(record), .. }] = &records[..] else { return None };
    // A `message` or a `description` may be about the export. A `text` is a document's.
    let is_named_text = |parser: &JsonParser| {
        columns::normalize_name(&parser.schema.columns[parser.schema.get_body_source()]).ends_with("text")
    };
    let has_named_text = outer.is_some_and(is_named_text);
    let mut arrays = find_wrapped_arrays(record, !has_named_text);
    let paths = Vec::from_iter(arrays.iter().map(|array| array.path.clone()));
    if let Some(sheet) = options.sheet.as_ref().filter(|_| !paths.is_empty()) {
        arrays.retain(|array| array.path == *sheet);
        if arrays.is_empty() {
            return Some(Err(Error::located(name, CorpusError::AmbiguousArray { keys: paths })));
        }
    }
    let open_array = |WrappedArray { json, .. }| {
        open_json(Stream::new(name.to_owned(), Box::new(Cursor::new(json)))?, format, options, &[])
    };
    arrays.sort_by_key(|array| array.json.len());
    let mut opened = Vec::from_iter(arrays.into_iter().map(open_array));
    let has_inner_text = opened.iter().any(Result::is_ok);
    // Each of these is weak evidence of a wrapper: a document may have a list of replies or of links.
    let evidence = [has_inner_text, format == Format::Json, !has_named_text];
    if outer.is_some() && evidence.into_iter().filter(|&is_present| is_present).count() < 2 {
        return None;
    }
    opened.retain(|result| result.is_ok() == has_inner_text);
    if has_inner_text && opened.len() > 1 {
        return Some(Err(Error::located(name, CorpusError::AmbiguousArray { keys: paths })));
    }
    opened.pop()
}
