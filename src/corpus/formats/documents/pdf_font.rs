//! What text extraction needs of a PDF font: its characters and their widths (ISO 32000-1, 9.6 and 9.7).

use std::collections::BTreeMap;

use lopdf::{Dictionary, Document, Encoding, Object};

const MAX_CHARACTER_MAP_BYTES: usize = 4 << 20;
/// Widths are in thousandths of the font size, except in a Type 3 font.
const DEFAULT_SCALE: f32 = 0.001;
/// The 14 standard fonts may omit their widths. This is about their mean.
const ESTIMATED_WIDTH: f32 = 500.0;
const DEFAULT_COMPOSITE_WIDTH: f32 = 1000.0;

struct WidthRange {
    last_code: u32,
    width: f32,
}

pub struct Font<'a> {
    encoding: Encoding<'a>,
    code_bytes: usize,
    /// By first code.
    widths: BTreeMap<u32, WidthRange>,
    default_width: f32,
    scale: f32,
}

impl<'a> Font<'a> {
    pub fn new(document: &'a Document, dictionary: &'a Dictionary) -> lopdf::Result<Self> {
        let encoding = dictionary.get_font_encoding_with_limit(document, MAX_CHARACTER_MAP_BYTES)?;
        let resolve = |object: &'a Object| document.dereference(object).map_or(object, |(_, target)| target);
        let get_array = |dictionary: &'a Dictionary, key: &[u8]| {
            let array = dictionary.get_deref(key, document).and_then(Object::as_array);
            Vec::from_iter(array.into_iter().flatten().map(resolve))
        };
        let get_number =
            |dictionary: &Dictionary, key: &[u8]| dictionary.get_deref(key, document)?.as_float();
        let scale = get_array(dictionary, b"FontMatrix").first().and_then(|scale| scale.as_float().ok());
        let scale = scale.unwrap_or(DEFAULT_SCALE);
        let mut font =
            Self { encoding, code_bytes: 1, widths: BTreeMap::new(), default_width: ESTIMATED_WIDTH, scale };
        let Some(Object::Dictionary(descendant)) = get_array(dictionary, b"DescendantFonts").pop() else {
            font.add_widths(
                get_number(dictionary, b"FirstChar").unwrap_or(0.0),
                get_array(dictionary, b"Widths"),
            );
            return Ok(font);
        };
        // Without a map to Unicode, a composite font's codes are only glyph numbers.
        if matches!(font.encoding, Encoding::OneByteEncoding(_)) {
            return Err(lopdf::Error::CharacterEncoding);
        }
        font.code_bytes = 2;
        font.default_width = get_number(descendant, b"DW").unwrap_or(DEFAULT_COMPOSITE_WIDTH);
        // `first [width …]` or `first last width`.
        let mut entries = get_array(descendant, b"W").into_iter();
        while let Some((first, second)) = entries.next().zip(entries.next()) {
            if let Object::Array(widths) = second {
                font.add_widths(first.as_float()?, widths.iter().map(resolve));
            } else if let Some(width) = entries.next() {
                let range = WidthRange { last_code: second.as_float()? as u32, width: width.as_float()? };
                font.widths.insert(first.as_float()? as u32, range);
            }
        }
        Ok(font)
    }

    fn add_widths(&mut self, first_code: f32, widths: impl IntoIterator<Item = &'a Object>) {
        for (code, width) in (first_code as u32..=u16::MAX.into()).zip(widths) {
            self.widths.insert(code, WidthRange { last_code: code, width: width.as_float().unwrap_or(0.0) });
        }
    }

    pub fn has_widths(&self) -> bool {
        !self.widths.is_empty() || self.code_bytes > 1
    }

    /// Codes without a character are omitted.
    pub fn decode_text(&self, code: &[u8]) -> String {
        self.encoding.bytes_to_string(code).unwrap_or_default().replace(['\u{FFFD}', '\0'], "")
    }

    pub fn split_codes<'b>(&self, bytes: &'b [u8]) -> impl Iterator<Item = &'b [u8]> + use<'b> {
        bytes.chunks(self.code_bytes)
    }

    /// As a fraction of the font size.
    pub fn get_width(&self, code: &[u8]) -> f32 {
        let code = code.iter().fold(0, |number, &byte| number << 8 | u32::from(byte));
        let range = self.widths.range(..=code).next_back().filter(|(_, range)| code <= range.last_code);
        range.map_or(self.default_width, |(_, range)| range.width) * self.scale
    }
}
