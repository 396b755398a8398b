//! Display of untrusted text: sanitized, measured in columns, and truncated at grapheme boundaries.

use std::borrow::Cow;
use std::mem;
use std::ops::Range;

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::theme::MUTED;
use crate::text::is_control_character;

/// A byte range of a text, and its style.
pub struct StyledRange {
    pub range: Range<usize>,
    pub style: Style,
}

pub fn build_span(text: impl Into<String>, style: Style) -> Span<'static> {
    Span::styled(text.into(), style)
}

/// Replaces each control character with one printable character.
pub fn sanitize_text(text: &str) -> Cow<'_, str> {
    let replace = |character: char| match character {
        _ if !is_control_character(character) => character,
        _ if character.is_whitespace() => ' ',
        _ => char::REPLACEMENT_CHARACTER,
    };
    if text.contains(is_control_character) { text.chars().map(replace).collect() } else { text.into() }
}

pub fn measure_width(text: &str) -> usize {
    sanitize_text(text).width()
}

pub fn measure_max_width(texts: impl IntoIterator<Item = impl AsRef<str>>) -> usize {
    texts.into_iter().map(|text| measure_width(text.as_ref())).max().unwrap_or(0)
}

/// Pads or truncates `text` to exactly `width` columns.
pub fn fit_text(text: &str, width: usize) -> String {
    let text = sanitize_text(text);
    let ellipsis = if text.width() > width && width > 0 { "…" } else { "" };
    let mut remaining = width - ellipsis.width();
    let mut output = String::new();
    for grapheme in text.graphemes(true) {
        let Some(difference) = remaining.checked_sub(grapheme.width()) else { break };
        remaining = difference;
        output.push_str(grapheme);
    }
    output + ellipsis + &" ".repeat(remaining)
}

/// The byte range of each line of `text` at `width`, broken after a space where possible. Hard-wrapped text
/// is reflowed: after an overlong line, a newline before a lowercase letter counts as a space.
pub fn wrap_text(text: &str, width: usize) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    let mut start = 0;
    let mut used_width = 0;
    // The byte offset after the line's last space, and the width up to it.
    let mut last_space = None;
    let mut has_overflowed = false;
    for (offset, grapheme) in text.grapheme_indices(true) {
        let end = offset + grapheme.len();
        let is_newline = grapheme.ends_with('\n');
        if is_newline && !(mem::take(&mut has_overflowed) && text[end..].starts_with(char::is_lowercase)) {
            lines.push(mem::replace(&mut start, end)..offset);
            used_width = 0;
            last_space = None;
            continue;
        }
        let grapheme_width = measure_width(grapheme);
        let is_space = is_newline || grapheme == " ";
        if used_width + grapheme_width > width && used_width > 0 && !is_space {
            let (line_end, line_width) = last_space.take().unwrap_or((offset, used_width));
            lines.push(mem::replace(&mut start, line_end)..line_end);
            used_width -= line_width;
            has_overflowed = true;
        }
        used_width += grapheme_width;
        if is_space {
            last_space = Some((end, used_width));
        }
    }
    lines.extend((start < text.len()).then_some(start..text.len()));
    lines
}

/// Applies `styles`, sorted by start offset, to `text[bytes]`. Where two overlap, the earlier takes precedence.
pub fn apply_styles<'a>(text: &'a str, bytes: Range<usize>, styles: &[StyledRange]) -> Line<'a> {
    let mut line = Line::default();
    let mut offset = bytes.start;
    for StyledRange { range, style } in styles.iter().take_while(|styled| styled.range.start < bytes.end) {
        let clipped = range.start.max(offset)..range.end.min(bytes.end);
        if !clipped.is_empty() {
            line.push_span(&text[mem::replace(&mut offset, clipped.end)..clipped.start]);
            line.push_span(Span::styled(&text[clipped], *style));
        }
    }
    line + Span::raw(&text[offset..bytes.end])
}

/// About `width` columns of `text` on one line, with byte `focus` about a third of the way in, or from the
/// start of `text` if that includes `focus`.
pub fn build_excerpt(text: &str, focus: usize, width: usize, styles: &[StyledRange]) -> Line<'static> {
    let lead = width / 3;
    let min_start = text.floor_char_boundary(focus.saturating_sub(lead));
    let word_start = min_start + text[min_start..focus].find(char::is_whitespace).unwrap_or(0);
    let start = if focus + 12 < 3 * lead { 0 } else { word_start };
    let mut line = Line::from(Span::styled(if start > 0 { "…" } else { "" }, MUTED));
    // Runs of whitespace are collapsed, and a character takes up to four bytes.
    let mut follows_space = true;
    for span in apply_styles(text, start..text.floor_char_boundary(focus + 4 * width), styles) {
        let mut content = span.content.into_owned();
        content.retain(|next| !(mem::replace(&mut follows_space, next.is_whitespace()) && follows_space));
        line.push_span(Span::styled(content, span.style));
    }
    line
}

/// Wraps `line` into at most `line_count` lines. The last one keeps the remainder, so that it is drawn truncated.
pub fn wrap_line(line: &Line, width: usize, line_count: usize) -> Vec<Line<'static>> {
    let mut text = String::new();
    let mut styles = Vec::new();
    for span in line {
        styles.push(StyledRange { range: text.len()..text.len() + span.content.len(), style: span.style });
        text += &span.content.replace(['\n', '\r'], " ");
    }
    let mut ranges = wrap_text(&text, width);
    ranges.truncate(line_count);
    ranges.last_mut().into_iter().for_each(|range| range.end = text.len());
    let to_owned = |span: Span| build_span(span.content, span.style);
    ranges
        .into_iter()
        .map(|range| apply_styles(&text, range, &styles).into_iter().map(to_owned).collect())
        .collect()
}

/// The suffix of `text` on one line, right-aligned in exactly `width` columns.
pub fn fit_suffix(text: &str, width: usize) -> String {
    let mut graphemes = Vec::new();
    let mut remaining = width;
    for grapheme in text.graphemes(true).rev().take(8 * width) {
        let grapheme = if grapheme.trim().is_empty() { " " } else { grapheme };
        if measure_width(grapheme) > remaining {
            break;
        } else if grapheme != " " || graphemes.last() != Some(&" ") {
            remaining -= measure_width(grapheme);
            graphemes.push(grapheme);
        }
    }
    graphemes.into_iter().rfold(" ".repeat(remaining), |line, grapheme| line + grapheme)
}

#[cfg(test)]
#[path = "../../../tests/unit/text_layout.rs"]
mod tests;
