//! The paragraphs of a Word file (ECMA-376 part 1, section 17).

use std::io::{Cursor, Read};

use quick_xml::Reader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::Event;

use crate::corpus::limits::{MAX_DOCUMENT_BYTES, check_document_size};
use crate::corpus::location::RecordResult;
use crate::error::CorpusError;

/// The parts that are read, in order. Headers, footers and comments are not the document's text.
const PART_PREFIXES: [&str; 3] = ["word/document", "word/footnotes", "word/endnotes"];
/// Deleted or moved revisions, a second rendering of a text box, phonetic guides, and paragraph properties.
const SKIPPED_ELEMENTS: [&str; 5] = ["del", "moveFrom", "Fallback", "rt", "pPr"];

/// The paragraphs that have text.
pub fn extract_paragraphs(bytes: &[u8]) -> RecordResult<Vec<String>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(to_error)?;
    let mut paragraphs = Vec::new();
    for prefix in PART_PREFIXES {
        // Word on the web names the main part `document2.xml`.
        let is_part = |name: &str| name.starts_with(prefix) && name.ends_with(".xml");
        let Some(name) = archive.file_names().flatten().find(|name| is_part(name)).map(String::from) else {
            continue;
        };
        let mut xml = Vec::new();
        let part = archive.by_name(&name).map_err(to_error)?;
        part.take(MAX_DOCUMENT_BYTES + 1).read_to_end(&mut xml).map_err(to_error)?;
        check_document_size(xml.len() as u64)?;
        // A part is UTF-8, or UTF-16 with a byte order mark.
        append_paragraphs(&encoding_rs::UTF_8.decode(&xml).0, &mut paragraphs).map_err(to_error)?;
    }
    Ok(paragraphs)
}

fn append_paragraphs(xml: &str, paragraphs: &mut Vec<String>) -> quick_xml::Result<()> {
    let mut reader = Reader::from_str(xml);
    let mut paragraph = String::new();
    let mut is_in_text = false;
    loop {
        match reader.read_event()? {
            Event::Start(tag) if SKIPPED_ELEMENTS.contains(&tag.local_name().as_ref()) => {
                reader.read_to_end(tag.name())?;
            }
            Event::Start(tag) if tag.local_name().as_ref() == "t" => is_in_text = true,
            Event::Start(tag) | Event::Empty(tag) => match tag.local_name().as_ref() {
                "tab" | "ptab" => paragraph.push('\t'),
                // A paragraph starts within another in a text box.
                "br" | "cr" | "p" => paragraph.push('\n'),
                "noBreakHyphen" => paragraph.push('-'),
                _ => {}
            },
            Event::Text(text) if is_in_text => paragraph += &text,
            Event::CData(text) if is_in_text => paragraph += &text,
            Event::GeneralRef(reference) if is_in_text => {
                paragraph.extend(reference.resolve_char_ref()?);
                paragraph.extend(resolve_predefined_entity(&reference));
            }
            Event::End(tag) => {
                is_in_text = false;
                if tag.local_name().as_ref() == "p" {
                    paragraphs.extend(Some(paragraph.trim().to_owned()).filter(|text| !text.is_empty()));
                    paragraph.clear();
                }
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

fn to_error(reason: impl ToString) -> CorpusError {
    let remedy = "save it again, without a password";
    CorpusError::CorruptFile { format: "Word file", reason: reason.to_string(), remedy }
}
