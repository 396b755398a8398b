//! A text input at the bottom of the screen, with its suggestions above it.

use super::common::*;
use crate::workbench::overlay::Prompt;

pub fn render_prompt(prompt: &Prompt, canvas: &mut Canvas, area: Rect) {
    let text = prompt.kind.get_text();
    let message = prompt.error.as_deref().unwrap_or(text.hint);
    let area = Rect { width: area.width.min(90), ..area };
    let max_height = usize::from(area.height).saturating_sub(3);
    let message_height = wrap_text(message, usize::from(area.width) - 4).len().min(max_height);
    let row_count = prompt.suggestions.len().min(max_height - message_height);
    let inner =
        canvas.draw_box(skip_rows(area, max_height - message_height - row_count), text.title, "", true);

    let word_width = measure_max_width(prompt.suggestions.iter().map(|suggestion| &suggestion.text));
    for (index, suggestion) in prompt.suggestions.iter().enumerate().take(row_count) {
        let line = build_span(format!("  {}  ", fit_text(&suggestion.text, word_width)), PLAIN)
            + build_span(&suggestion.detail, MUTED);
        let is_selected = prompt.selected_index == Some(index);
        canvas.draw_list_row(get_row(inner, index), line, is_selected, Action::ClickOverlayRow(index));
    }
    let field = canvas.draw_line(get_row(inner, row_count), build_span("❯ ", KEY));
    let style = if prompt.error.is_some() { WARNING } else { MUTED };
    canvas.draw_paragraph(skip_rows(inner, row_count + 1), message, style);

    let input = prompt.input.value();
    let caret_offset = input.chars().take(prompt.input.cursor()).map(char::len_utf8).sum();
    let (before, after) = input.split_at(caret_offset);
    let max_width = usize::from(field.width).saturating_sub(2);
    let before = if measure_width(before) > max_width { &fit_suffix(before, max_width) } else { before };
    let rest = canvas.draw_line(field, build_span(before, BOLD));
    let after =
        if input.is_empty() { build_span(&prompt.default_value, ACCENT) } else { build_span(after, BOLD) };
    canvas.draw_line(rest, after);
    canvas.caret = Some(rest.as_position());
}
