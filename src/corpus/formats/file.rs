//! Detects the format of one file, and opens it with that format's reader.

use super::csv::{reader::open_csv, sniff};
use super::documents::{extract::DocumentKind, reader::open_document};
use super::{buffered, json, lines, parquet, tagged, tree};
use crate::corpus::{encoding, input::Input, options::Format, options::ReadOptions};
use crate::corpus::{opened_input::OpenedInput, read_progress::ReadProgress, stream::Stream};
use crate::error::{CorpusError, Error, Result};

const MAX_BIBTEX_PREAMBLE_LINE_COUNT: usize = 8;

/// `known_columns` are those of an earlier shard of the same table.
pub fn open_file(
    input: &Input,
    options: &ReadOptions,
    known_columns: &[String],
    progress: ReadProgress,
) -> Result<OpenedInput> {
    let mut stream = Stream::open(input, &progress)?;
    detect_unsupported_format(&stream.buffer).map_or(Ok(()), |cause| Err(Error::located(input, cause)))?;
    if stream.buffer.starts_with(b"%PDF-") {
        return open_document(
            &input.to_string(),
            DocumentKind::Pdf,
            &buffered::read_all(input, stream)?,
            options,
        );
    }
    let is_delimited = options.delimiter.is_some() || options.no_header;
    let mut format = options.format.or_else(|| detect_by_magic(&stream.buffer)).or_else(|| match input {
        Input::Stdin if is_delimited => Some(Format::Csv),
        Input::Stdin => Some(Format::Jsonl),
        _ => Format::from_extension(&stream.name),
    });
    if !matches!(format, Some(Format::Tar | Format::Xlsx | Format::Zip | Format::Parquet)) {
        stream = encoding::transcode_stream(stream, encoding::resolve_encoding(options)?)?;
    }
    // Spreadsheets save tables as `.txt`, and pipes have no extension.
    if options.format.is_none() && matches!(format, Some(Format::Lines) | None) {
        if is_bibtex(&stream.buffer) {
            let cause =
                CorpusError::UnsupportedFormat { format: "BibTeX", remedy: "export it as RIS or CSV" };
            return Err(Error::located(input, cause));
        }
        format = if is_delimited {
            Some(Format::Csv)
        } else {
            detect_by_content(&stream.buffer, options).or(format)
        };
    }
    match format.ok_or_else(|| Error::located(input, CorpusError::UnknownFormat))? {
        format @ (Format::Jsonl | Format::Json) => {
            json::reader::open_json(stream, format, options, known_columns)
        }
        Format::Ris => tagged::open_tagged(stream, options),
        Format::Csv => open_csv(stream, sniff::DELIMITERS, options),
        Format::Tsv => open_csv(stream, if options.format.is_some() { b"\t" } else { b"\t,;|" }, options),
        Format::Lines => lines::open_lines(stream, options),
        Format::Tar => tree::tar::open_tar(input, stream, options, &progress)
            .map(|producer| OpenedInput::from_format("tar archive", producer)),
        Format::Xlsx | Format::Zip => {
            let bytes = buffered::read_all(input, stream)?;
            tree::zip::open_zip(&input.to_string(), bytes, options, progress)
        }
        Format::Parquet => parquet::open_parquet(input, stream, options, progress),
    }
}

fn detect_unsupported_format(head: &[u8]) -> Option<CorpusError> {
    let detect = |magic: &[u8], format, remedy| {
        head.starts_with(magic).then_some(CorpusError::UnsupportedFormat { format, remedy })
    };
    let decompress = "decompress it first; only gzip is read directly";
    let resave = "save it as .xlsx, .docx or CSV, unprotected";
    detect(b"\xd0\xcf\x11\xe0", "an old or password-protected Office file", resave)
        .or(detect(b"\x28\xb5\x2f\xfd", "compressed with zstd", decompress))
        .or(detect(b"\xfd7zXZ\0", "compressed with xz", decompress))
        .or(detect(b"BZh91AY&SY", "compressed with bzip2", decompress))
        .or(detect(b"7z\xbc\xaf", "a 7z archive", "extract it, and open the directory"))
        .or(detect(b"SQLite format 3\0", "an SQLite database", "export the table as CSV"))
}

/// Whether one of the first lines starts an entry. Scopus writes a short preamble.
fn is_bibtex(head: &[u8]) -> bool {
    let mut lines = head.split(|&byte| byte == b'\n').take(MAX_BIBTEX_PREAMBLE_LINE_COUNT);
    lines.any(|line| {
        let starts_with = |entry: &&str| {
            line.get(..entry.len()).is_some_and(|start| start.eq_ignore_ascii_case(entry.as_bytes()))
        };
        ["@article{", "@book{", "@conference{", "@incollection{", "@inproceedings{", "@misc{"]
            .iter()
            .any(starts_with)
    })
}

fn detect_by_magic(head: &[u8]) -> Option<Format> {
    match head {
        [b'P', b'K', 3, 4, ..] => Some(Format::Zip),
        [b'P', b'A', b'R', b'1', 0x15, ..] => Some(Format::Parquet),
        _ => matches!(head.get(257..263), Some(b"ustar\0" | b"ustar ")).then_some(Format::Tar),
    }
}

fn detect_by_content(head: &[u8], options: &ReadOptions) -> Option<Format> {
    match head {
        [] => Some(Format::Lines),
        _ if json::splitter::is_json(head) => Some(Format::Json),
        _ if tagged::detect_dialect(head).is_some() => Some(Format::Ris),
        _ if sniff::is_tab_delimited(head, options) => Some(Format::Tsv),
        _ => sniff::is_table(head, options).then_some(Format::Csv),
    }
}
