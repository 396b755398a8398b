//! Errors of reading and downloading a corpus.

use std::fmt;

const MAX_LISTED_NAME_COUNT: usize = 50;
const MAX_NAME_LENGTH: usize = 40;
const MAX_REASON_LENGTH: usize = 200;
const QUOTE_REMEDY: &str = "close it and double any quote inside, or disable quoting";
const RECORD_REMEDY: &str =
    "write one record for each document (orient=\"records\" in pandas), or choose another column";

/// Why a corpus cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum CorpusError {
    #[error(transparent)]
    Columns(Box<ColumnChoice>),
    #[error("this is {format}; {remedy}")]
    UnsupportedFormat { format: &'static str, remedy: &'static str },
    #[error("the format cannot be detected from the name or the content; specify it, or open a directory")]
    UnknownFormat,
    #[error("this {format} cannot be read: {}; {remedy}", truncate_text(.reason, MAX_REASON_LENGTH))]
    CorruptFile { format: &'static str, reason: String, remedy: &'static str },
    #[error("the file contains no text; if it is a scan, run OCR on it first")]
    NoTextLayer,
    #[error("this is not text, or it is UTF-16 without a byte-order mark; save it as UTF-8")]
    BinaryData,
    #[error("the text mixes encodings, or is corrupt UTF-8; specify the encoding")]
    MixedEncodings,
    #[error("it contains no text, Markdown, HTML, Word or PDF files with text{}; open a directory of such files, or one table",
        .example.as_ref().map(|path| format!(", only files such as {path}")).unwrap_or_default())]
    NoDocumentFiles { example: Option<String> },
    #[error("it contains only tables such as {example}; extract it, and open a table or their directory")]
    ArchivedTables { example: String },
    #[error("there is no sheet {name:?}; choose one of {}", format_names(.sheets))]
    UnknownSheet { name: String, sheets: Vec<String> },
    #[error("more than one sheet could contain the documents ({}); choose one", format_names(.sheets))]
    AmbiguousSheet { sheets: Vec<String> },
    #[error("more than one array could contain the documents ({}); choose one", format_names(.keys))]
    AmbiguousArray { keys: Vec<String> },
    #[error(
        "it does not start with a record of RIS, MEDLINE, Web of Science, RefWorks or EndNote; export it as RIS"
    )]
    NoTaggedRecords,
    #[error("no header can be read; start the file with a row of column names")]
    MissingHeader,
    #[error(
        "the header has {expected} columns but this row has {actual}; \
         quote cells that contain the delimiter or a line break, or remove the row"
    )]
    ColumnCountMismatch { expected: usize, actual: usize },
    #[error("a quote that opens here is never closed; {QUOTE_REMEDY}")]
    UnclosedQuote,
    #[error("a quote that opens here extends into a later row; {QUOTE_REMEDY}")]
    QuoteSpansRows,
    #[error("the JSON is invalid: {reason}; correct or remove this record")]
    InvalidJson { reason: String },
    #[error("the JSON is truncated, or a quote or bracket is unclosed; correct it, or export it again")]
    TruncatedJson,
    #[error("there is data after the end of the array; keep one array of objects")]
    TrailingJson,
    #[error("this is not a JSON object; write each document as {{\"text\": …}}")]
    NotJsonObject,
    #[error("the key {key:?} occurs twice; keep one")]
    DuplicateKey { key: String },
    #[error(
        "this record has no {key:?}; add it, as \"\" or null for an empty document, or remove the record"
    )]
    MissingText { key: String },
    #[error("the text is an object; {RECORD_REMEDY}")]
    TextIsObject,
    #[error("the label is an object, not a name or a list of names; choose another label column, or none")]
    LabelIsObject,
    #[error("the id is a list; {RECORD_REMEDY}")]
    IdIsList,
    #[error("the id is a floating-point number, which cannot keep all its digits; store ids as text")]
    FloatId,
    #[error("duplicate id {id:?}, first used at {first_location}; give each document a unique id")]
    DuplicateId { id: String, first_location: String },
    #[error("the split is {:?}, not train, dev or test; correct it", truncate_text(.name, MAX_NAME_LENGTH))]
    UnknownSplit { name: String },
    #[error("this document exceeds the limit of {} MB; split it, or check the format and the quotes",
        .max_bytes >> 20)]
    DocumentTooLarge { max_bytes: u64 },
    #[error("an id, label or list exceeds the limit of {} MB; check the chosen columns", .max_bytes >> 20)]
    ValueTooLarge { max_bytes: u64 },
    #[error("this record exceeds the limit of {max_count} columns; write one record for each document")]
    TooManyColumns { max_count: usize },
    #[error("the JSON nesting exceeds the limit of {max_depth} levels; flatten it")]
    NestingTooDeep { max_depth: usize },
    #[error("it decompresses to more than the limit of {} MB or {max_ratio} times its size; \
        if you trust it, decompress it or export it uncompressed, and open that", .max_bytes >> 20)]
    DecompressedTooLarge { max_bytes: u64, max_ratio: u64 },
    #[error("this format cannot be streamed, and it exceeds the limit of {} MB; \
        save it as an uncompressed file, and open that", .max_bytes >> 20)]
    BufferTooLarge { max_bytes: u64 },
}

/// Why a corpus cannot be downloaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum FetchError {
    #[error("{name}: no corpus has this name; choose from {}", .available.join(", "))]
    UnknownCorpus { name: String, available: Vec<String> },
    #[error("the download failed ({reason}), so nothing was saved; check the connection and try again")]
    DownloadFailed { reason: String },
    #[error("the checksum is wrong (SHA-256 {actual}, not {expected}), so nothing was saved; try again")]
    ChecksumMismatch { expected: String, actual: String },
    #[error("the file exists, and does not have the checksum of {corpus_name}; remove it")]
    FileExists { corpus_name: String },
}

/// The part of a document that a column provides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants are named after the fields of a document")]
pub enum ColumnRole {
    Text,
    Id,
    Label,
    Split,
}

impl ColumnRole {
    pub(crate) const ALL: [Self; 4] = [Self::Text, Self::Id, Self::Label, Self::Split];

    /// `text`, `id`, `label` or `split`.
    pub fn as_str(self) -> &'static str {
        ["text", "id", "label", "split"][self as usize]
    }
}

impl fmt::Display for ColumnRole {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

/// The caller must choose which column has `role`.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{corpus_name}: {cause}; the columns are {}; choose the {role} column", format_names(.columns))]
#[allow(missing_docs, reason = "the message documents the fields")]
pub struct ColumnChoice {
    pub corpus_name: String,
    pub role: ColumnRole,
    pub cause: ColumnChoiceCause,
    pub columns: Vec<String>,
    /// The first rows, with one truncated cell for each column.
    pub preview: Vec<Vec<String>>,
}

/// Why no column could be assigned a role.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ColumnChoiceCause {
    #[error("more than one column could contain the {role} ({})", format_names(.candidates))]
    Ambiguous { role: ColumnRole, candidates: Vec<String> },
    #[error("there is no column {name:?}")]
    NotFound { name: String },
    #[error("no column has a conventional name for the text")]
    NoTextColumn,
}

pub(super) fn format_names(names: &[String]) -> String {
    let quote = |name: &String| format!("{:?}", truncate_text(name, MAX_NAME_LENGTH));
    let listed: Vec<_> = names.iter().take(MAX_LISTED_NAME_COUNT).map(quote).collect();
    listed.join(", ") + if names.len() > listed.len() { ", …" } else { "" }
}

/// The first `max_length` characters of `text`, with an ellipsis if there are more.
pub fn truncate_text(text: &str, max_length: usize) -> String {
    let end = text.char_indices().nth(max_length);
    end.map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
