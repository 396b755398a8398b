//! Bibliographic exports with one tagged field a line: RIS, MEDLINE, Web of Science, RefWorks and EndNote.

use std::mem;

use crate::corpus::records::{Chunk, LineSplitter, Record, RecordReader, detect_line_break};
use crate::corpus::{cell::Cell, limits, location::SourceLocation, opened_input::OpenedInput};
use crate::corpus::{options::ReadOptions, pipeline::Producer, schema::Schema};
use crate::corpus::{stream::Stream, table_sample::TableSample};
use crate::error::{CorpusError, Error, Result};

/// How many non-blank lines may precede the first tag, and how many are searched for a title.
const MAX_PREAMBLE_LINE_COUNT: usize = 10;
const MAX_DETECTION_LINE_COUNT: usize = 500;

/// A word processor or a web page may have replaced a space, or the dash after a tag.
const SPACES: [char; 2] = [' ', '\u{a0}'];

const COLUMN_NAMES: [&str; 9] =
    ["record_id", "type", "title", "abstract", "authors", "year", "journal", "keywords", "doi"];
const TITLE_COLUMN: usize = 2;
const ABSTRACT_COLUMN: usize = 3;

pub struct Dialect {
    name: &'static str,
    /// Splits a line into its tag and its value. `None` for a continuation line.
    split_line: fn(&str) -> Option<(&str, &str)>,
    start_tag: &'static str,
    /// For each of [`COLUMN_NAMES`], its tags. The first that a record has is used.
    column_tags: [&'static str; 9],
}

const DIALECTS: [Dialect; 5] = [
    Dialect {
        name: "RIS",
        split_line: |line| split_at_dash(line).filter(|(tag, _)| tag.len() == 2),
        start_tag: "TY",
        column_tags: ["ID AN", "TY", "TI T1", "AB N2", "AU A1", "PY Y1", "JF JO T2", "KW", "DO"],
    },
    Dialect {
        name: "MEDLINE",
        split_line: split_at_dash,
        start_tag: "PMID",
        column_tags: ["PMID", "PT", "TI BTI", "AB OAB", "AU", "DP", "JT", "OT", "LID"],
    },
    Dialect {
        name: "Web of Science",
        split_line: split_at_space,
        start_tag: "PT",
        column_tags: ["UT", "PT", "TI", "AB", "AU", "PY", "SO", "DE ID", "DI"],
    },
    Dialect {
        name: "RefWorks",
        split_line: split_at_space,
        start_tag: "RT",
        column_tags: ["ID", "RT", "T1", "AB", "A1", "YR", "JF", "K1", "DO"],
    },
    Dialect {
        name: "EndNote",
        split_line: |line| line.split_once(SPACES).filter(|(tag, _)| tag.len() == 2 && tag.starts_with('%')),
        start_tag: "%0",
        column_tags: ["%M", "%0", "%T", "%X", "%A", "%D", "%J", "%K", "%R"],
    },
];

fn is_tag(text: &str) -> bool {
    let is_tag_byte = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit();
    text.len() >= 2
        && text.starts_with(|first: char| first.is_ascii_uppercase())
        && text.bytes().all(is_tag_byte)
}

/// `TY  - JOUR` or `PMID- 1`: the tag is padded to four characters, or by some writers to three.
fn split_at_dash(line: &str) -> Option<(&str, &str)> {
    let (padded, value) = line.split_once(['-', '–'])?;
    let is_delimited =
        (3..=4).contains(&padded.chars().count()) && (value.is_empty() || value.starts_with(SPACES));
    (is_delimited && is_tag(padded.trim_end())).then(|| (padded.trim_end(), value))
}

/// `PT J`, or `ER` alone.
fn split_at_space(line: &str) -> Option<(&str, &str)> {
    Some(line.split_once(SPACES).unwrap_or((line, ""))).filter(|(tag, _)| tag.len() == 2 && is_tag(tag))
}

/// The dialect of a text that starts with `head`, if it is a tagged export.
pub fn detect_dialect(head: &[u8]) -> Option<&'static Dialect> {
    let lines =
        head.split(|&byte| byte == b'\n' || byte == b'\r').filter(|line| !line.trim_ascii().is_empty());
    let lines = Vec::from_iter(lines.take(MAX_DETECTION_LINE_COUNT).map(String::from_utf8_lossy));
    DIALECTS.iter().find(|dialect| {
        let mut tags = lines.iter().map(|line| (dialect.split_line)(line.trim_end()).map(|(tag, _)| tag));
        let is_text = |tag| matches!(dialect.find_column(tag), Some(TITLE_COLUMN | ABSTRACT_COLUMN));
        tags.clone().take(MAX_PREAMBLE_LINE_COUNT).any(|tag| tag == Some(dialect.start_tag))
            && tags.any(|tag| tag.is_some_and(is_text))
    })
}

impl Dialect {
    fn find_column(&self, tag: &str) -> Option<usize> {
        self.column_tags.iter().position(|tags| tags.split(' ').any(|known| known == tag))
    }

    /// [`COLUMN_NAMES`], then the other tags of `chunk`.
    fn list_columns(&self, chunk: &Chunk) -> Vec<String> {
        let mut columns = Vec::from(COLUMN_NAMES.map(String::from));
        for line in chunk.decode_records().filter_map(|record| record.text.ok()) {
            if let Some((tag, _)) = (self.split_line)(line.trim_end())
                && !is_delimiter_tag(tag)
                && self.find_column(tag).is_none()
                && !columns.iter().any(|column| column == tag)
                && limits::check_column_count(columns.len() + 1).is_ok()
            {
                columns.push(tag.to_owned());
            }
        }
        columns
    }

    /// `options` with the name of its column for each tag.
    fn translate_options(&self, options: &ReadOptions) -> ReadOptions {
        let mut options = options.clone();
        let names = [&mut options.id, &mut options.label, &mut options.split].into_iter().flatten();
        for name in names.chain(&mut options.text) {
            if let Some(column) = self.find_column(&name.to_uppercase()) {
                *name = COLUMN_NAMES[column].to_owned();
            }
        }
        options
    }

    fn build_cells(&self, fields: &[Field], columns: &[String]) -> Vec<Cell> {
        let build_cell = |(column, name): (usize, &String)| {
            let separator = if matches!(column, TITLE_COLUMN | ABSTRACT_COLUMN) { "\n\n" } else { "; " };
            let join_values = |tag: &str| {
                let matching = fields.iter().filter(|field| field.tag == tag && !field.value.is_empty());
                Vec::from_iter(matching.map(|field| field.value.as_str())).join(separator)
            };
            let tags = self.column_tags.get(column).copied().unwrap_or(name.as_str());
            Cell::new(
                column,
                tags.split(' ').map(join_values).find(|text| !text.is_empty()).unwrap_or_default(),
            )
        };
        columns.iter().enumerate().map(build_cell).collect()
    }
}

/// The end of a record, and the header and end of a Web of Science file.
fn is_delimiter_tag(tag: &str) -> bool {
    matches!(tag, "ER" | "FN" | "VR" | "EF")
}

struct Field {
    tag: String,
    value: String,
}

#[derive(Default)]
struct TaggedRecord {
    /// Of the first line.
    location: Option<SourceLocation>,
    fields: Vec<Field>,
    has_start_tag: bool,
    byte_count: usize,
}

impl TaggedRecord {
    /// Adds `line`, and returns the record that it completes. Untagged lines between records are numbering.
    fn add_line(&mut self, dialect: &Dialect, line: &str, location: &SourceLocation) -> Option<Self> {
        let Some((tag, value)) = (dialect.split_line)(line) else {
            let field = self.fields.last_mut()?;
            // Web of Science continues a list of authors with one on each line.
            let is_list = matches!(field.tag.as_str(), "AU" | "AF" | "KW" | "%K");
            let separator = if is_list { "; " } else { " " };
            field.value.extend([if field.value.is_empty() { "" } else { separator }, line.trim_start()]);
            self.byte_count += line.len();
            return None;
        };
        if is_delimiter_tag(tag) {
            return (tag == "ER").then(|| mem::take(self));
        }
        let is_start = tag == dialect.start_tag;
        let completed = (is_start && self.has_start_tag).then(|| mem::take(self));
        self.has_start_tag |= is_start;
        self.location.get_or_insert_with(|| location.clone());
        self.fields.push(Field { tag: tag.to_owned(), value: value.trim().to_owned() });
        self.byte_count += line.len() + size_of::<Field>();
        completed
    }
}

pub fn open_tagged(stream: Stream, options: &ReadOptions) -> Result<OpenedInput> {
    let name = stream.name.clone();
    let splitter = LineSplitter(detect_line_break(&stream.buffer));
    if stream.buffer.trim_ascii().is_empty() {
        return Ok(OpenedInput::create_empty());
    }
    let dialect =
        detect_dialect(&stream.buffer).ok_or_else(|| Error::located(&name, CorpusError::NoTaggedRecords))?;
    let mut reader = RecordReader::new(stream, splitter);
    let first_chunk = reader.read_chunk()?.unwrap_or_default();
    let sample = TableSample::from_columns(dialect.list_columns(&first_chunk));
    let schema = Schema::new(&name, sample, &dialect.translate_options(options))?;
    let description = schema.describe_corpus(dialect.name);
    let producer: Producer = Box::new(move |sender| {
        let corpus_name = name.clone();
        let mut batcher = sender.create_batcher(move |record: TaggedRecord| {
            let Some(location) = record.location else { return Ok(None) };
            let document =
                schema.build_document(dialect.build_cells(&record.fields, &schema.columns), &location);
            document.map(Some).map_err(|cause| location.locate_error(&corpus_name, cause))
        });
        let mut record = TaggedRecord::default();
        let mut next_chunk = Some(first_chunk);
        while let Some(chunk) = next_chunk {
            for Record { text, location } in chunk.decode_records() {
                let locate_error = |cause| location.locate_error(&name, cause);
                let line = text.map_err(locate_error)?;
                // Files that were joined with `cat` have byte-order marks inside.
                let line = line.trim_start_matches('\u{feff}').trim_end_matches('\x1a').trim_end();
                if let Some(completed) = record.add_line(dialect, line, location) {
                    batcher.push(completed.byte_count, completed)?;
                }
                limits::check_document_size(record.byte_count as u64).map_err(locate_error)?;
            }
            next_chunk = reader.read_chunk()?;
        }
        batcher.push(record.byte_count, record)?;
        batcher.flush()
    });
    Ok(OpenedInput::new(description, producer))
}
