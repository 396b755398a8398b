//! The text of a PDF's pages, in the order in which it is drawn (ISO 32000-1, 9.3 and 9.4).
//!
//! A PDF often has no space or newline characters, so they are inferred from the positions of the glyphs.
//! lopdf's own extraction ignores positions, which joins words.

use std::rc::Rc;

use foldhash::HashMap;
use lopdf::content::Content;
use lopdf::{Dictionary, Document, Object, Stream};

use super::pdf_font::Font;
use crate::corpus::limits::{self, check_document_size};
use crate::corpus::location::RecordResult;
use crate::error::CorpusError;

/// Gaps between glyphs, in font sizes.
const MIN_WORD_GAP: f32 = 0.15;
const MIN_LINE_GAP: f32 = 0.6;
/// Above the gap of double spacing.
const MIN_PARAGRAPH_GAP: f32 = 2.6;
/// A smaller step backwards is kerning or an accent.
const MIN_BACKWARD_GAP: f32 = 1.0;
/// Of nested forms, inherited resources and saved states.
const MAX_DEPTH: usize = 32;

/// `[a, b, c, d, e, f]`, as in the standard.
type Matrix = [f32; 6];
const IDENTITY: Matrix = [1.0, 0.0, 0.0, 1.0, 0.0, 0.0];

fn multiply_matrices([a, b, c, d, e, f]: Matrix, m: Matrix) -> Matrix {
    let [x, y] = [0, 1]
        .map(|i| [a * m[i] + b * m[i + 2], c * m[i] + d * m[i + 2], e * m[i] + f * m[i + 2] + m[i + 4]]);
    [x[0], y[0], x[1], y[1], x[2], y[2]]
}

fn translate_matrix(matrix: Matrix, x: f32, y: f32) -> Matrix {
    multiply_matrices([1.0, 0.0, 0.0, 1.0, x, y], matrix)
}

#[derive(Clone, Default)]
struct GraphicsState<'a> {
    transform: Matrix,
    font: Option<Rc<Font<'a>>>,
    font_size: f32,
    character_spacing: f32,
    word_spacing: f32,
    horizontal_scale: f32,
    leading: f32,
    text_matrix: Matrix,
    line_matrix: Matrix,
}

impl GraphicsState<'_> {
    /// `BT` sets the text matrices.
    fn new() -> Self {
        Self { transform: IDENTITY, horizontal_scale: 1.0, ..Self::default() }
    }

    fn start_line(&mut self, matrix: Matrix) {
        self.line_matrix = matrix;
        self.text_matrix = matrix;
    }

    fn advance_text(&mut self, distance: f32) {
        self.text_matrix = translate_matrix(self.text_matrix, distance * self.horizontal_scale, 0.0);
    }
}

struct Extractor<'a> {
    document: &'a Document,
    /// By the address of the font's dictionary.
    fonts: HashMap<*const Dictionary, Option<Rc<Font<'a>>>>,
    text: String,
    /// Where the last glyph ended on the page.
    last_end: [f32; 2],
    /// How much more content may be decompressed. A form counts each time that it is drawn.
    remaining_bytes: usize,
}

/// The text of each page that has any, up to `max_count` pages.
pub fn extract_pages(bytes: &[u8], max_count: usize) -> RecordResult<Vec<String>> {
    let document = &Document::load_mem(bytes).map_err(to_error)?;
    if document.is_encrypted() {
        return Err(to_error("it needs a password"));
    }
    let remaining_bytes = limits::MAX_DECOMPRESSED_BYTES as usize;
    let mut extractor = Extractor {
        document,
        fonts: HashMap::default(),
        text: String::new(),
        last_end: [0.0; 2],
        remaining_bytes,
    };
    let mut pages = Vec::new();
    let mut text_bytes = 0;
    for page_id in document.page_iter() {
        let content =
            document.get_page_content_with_limit(page_id, extractor.remaining_bytes).map_err(to_error)?;
        let ancestors = std::iter::successors(document.get_dictionary(page_id).ok(), |node| {
            extractor.get_dictionary(node, b"Parent")
        });
        let resources =
            ancestors.take(MAX_DEPTH).find_map(|node| extractor.get_dictionary(node, b"Resources"));
        extractor.run_content(&content, resources, GraphicsState::new(), 0)?;
        text_bytes += extractor.text.len() as u64;
        check_document_size(text_bytes)?;
        pages.extend(
            Some(extractor.text.trim().to_owned()).filter(|text| text.contains(char::is_alphanumeric)),
        );
        extractor.text.clear();
        if pages.len() == max_count {
            break;
        }
    }
    Ok(pages)
}

impl<'a> Extractor<'a> {
    fn get_dictionary(&self, parent: &'a Dictionary, key: &[u8]) -> Option<&'a Dictionary> {
        parent.get_deref(key, self.document).and_then(Object::as_dict).ok()
    }

    fn run_content(
        &mut self,
        content: &[u8],
        resources: Option<&'a Dictionary>,
        mut state: GraphicsState<'a>,
        depth: usize,
    ) -> RecordResult<()> {
        let remaining_bytes = self.remaining_bytes.checked_sub(content.len() + limits::RECORD_OVERHEAD_BYTES);
        self.remaining_bytes = remaining_bytes.ok_or_else(|| to_error("its content is too large"))?;
        let mut saved_states = Vec::new();
        for operation in Content::decode_iter(content) {
            let operation = operation.map_err(to_error)?;
            let operands = &operation.operands[..];
            let numbers = Vec::from_iter(operands.iter().filter_map(|operand| operand.as_float().ok()));
            let find_resource = |kind: &[u8]| {
                let name = operands.first()?.as_name().ok()?;
                self.get_dictionary(resources?, kind)?.get_deref(name, self.document).ok()
            };
            match (&*operation.operator, &numbers[..]) {
                ("q", _) if saved_states.len() < MAX_DEPTH * MAX_DEPTH => saved_states.push(state.clone()),
                ("Q", _) => state = saved_states.pop().unwrap_or(state),
                ("cm", &[a, b, c, d, e, f]) => {
                    state.transform = multiply_matrices([a, b, c, d, e, f], state.transform)
                }
                ("BT", _) => state.start_line(IDENTITY),
                ("Tm", &[a, b, c, d, e, f]) => state.start_line([a, b, c, d, e, f]),
                ("Td" | "TD", &[x, y]) => {
                    state.leading = if operation.operator == "TD" { -y } else { state.leading };
                    state.start_line(translate_matrix(state.line_matrix, x, y));
                }
                ("TL", &[leading]) => state.leading = leading,
                ("Tc", &[spacing]) => state.character_spacing = spacing,
                ("Tw", &[spacing]) => state.word_spacing = spacing,
                ("Tz", &[percent]) => state.horizontal_scale = percent / 100.0,
                ("Tf", &[size]) => {
                    state.font_size = size;
                    state.font = find_resource(b"Font").and_then(|font| self.load_font(font.as_dict().ok()?));
                }
                ("T*" | "'" | "\"", _) => {
                    if let [word_spacing, character_spacing] = numbers[..] {
                        state.word_spacing = word_spacing;
                        state.character_spacing = character_spacing;
                    }
                    state.start_line(translate_matrix(state.line_matrix, 0.0, -state.leading));
                    self.show_text(operands.last(), &mut state)?;
                }
                ("Tj", _) => self.show_text(operands, &mut state)?,
                ("TJ", _) if let [Object::Array(items)] = operands => self.show_text(items, &mut state)?,
                ("Do", _) if let Some(Object::Stream(form)) = find_resource(b"XObject") => {
                    self.run_form(form, resources, &state, depth + 1)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Does nothing if `form` is an image.
    fn run_form(
        &mut self,
        form: &'a Stream,
        resources: Option<&'a Dictionary>,
        state: &GraphicsState<'a>,
        depth: usize,
    ) -> RecordResult<()> {
        if !form.dict.get(b"Subtype").and_then(Object::as_name).is_ok_and(|name| name == b"Form") {
            return Ok(());
        }
        if depth > MAX_DEPTH {
            return Err(CorpusError::NestingTooDeep { max_depth: MAX_DEPTH });
        }
        let content = form.decompressed_content_with_limit(self.remaining_bytes).map_err(to_error)?;
        self.run_content(
            &content,
            self.get_dictionary(&form.dict, b"Resources").or(resources),
            state.clone(),
            depth,
        )
    }

    fn load_font(&mut self, dictionary: &'a Dictionary) -> Option<Rc<Font<'a>>> {
        let document = self.document;
        self.fonts
            .entry(dictionary)
            .or_insert_with(|| Font::new(document, dictionary).ok().map(Rc::new))
            .clone()
    }

    /// `items` are strings, and adjustments in thousandths of the font size.
    fn show_text<'b>(
        &mut self,
        items: impl IntoIterator<Item = &'b Object>,
        state: &mut GraphicsState,
    ) -> RecordResult<()> {
        let Some(font) = state.font.clone() else { return Ok(()) };
        for item in items {
            state.advance_text(-item.as_float().unwrap_or(0.0) / 1000.0 * state.font_size);
            for code in font.split_codes(item.as_str().unwrap_or_default()) {
                self.push_separator(state, font.has_widths());
                self.text += &font.decode_text(code);
                check_document_size(self.text.len() as u64)?;
                state.advance_text(font.get_width(code) * state.font_size);
                let [.., x, y] = multiply_matrices(state.text_matrix, state.transform);
                self.last_end = [x, y];
                let word_spacing = if code == b" " { state.word_spacing } else { 0.0 };
                state.advance_text(state.character_spacing + word_spacing);
            }
        }
        Ok(())
    }

    /// Appends the whitespace that the gap before the next glyph stands for.
    fn push_separator(&mut self, state: &GraphicsState, has_widths: bool) {
        let [a, b, _, _, x, y] = multiply_matrices(state.text_matrix, state.transform);
        let [dx, dy] = [x - self.last_end[0], y - self.last_end[1]];
        // The gap along and across the direction of writing, in font sizes.
        let scale = (a * a + b * b) * state.font_size;
        let along = (dx * a + dy * b) / scale;
        let across = ((dy * a - dx * b) / scale).abs();
        let backward_gap = if has_widths { MIN_BACKWARD_GAP } else { MIN_WORD_GAP };
        if across > MIN_LINE_GAP {
            self.text.truncate(self.text.trim_end_matches(' ').len());
            self.text += if across > MIN_PARAGRAPH_GAP { "\n\n" } else { "\n" };
        } else if !(-backward_gap..=MIN_WORD_GAP).contains(&along) && !self.text.ends_with(' ') {
            self.text.push(' ');
        }
    }
}

pub fn to_error(reason: impl ToString) -> CorpusError {
    let remedy = "print it to a new PDF, or save it as text";
    CorpusError::CorruptFile { format: "PDF", reason: reason.to_string(), remedy }
}
