//! A word's first occurrence in each document that has it, aligned on the word.

use super::common::*;
use super::viewer::format_caption;
use crate::workbench::overlay::{Concordance, DocumentViewer};

pub fn render_concordance(context: ViewContext, concordance: &Concordance, canvas: &mut Canvas, area: Rect) {
    let title = format!("“{}” in context", concordance.word);
    let Some((occurrences, model)) =
        context.queries.occurrences.get_current_result().zip(context.get_model())
    else {
        canvas.draw_box(area, &title, "", true);
        return canvas.mark_stale(area);
    };
    let documents = occurrences.get_documents();
    let row_count = documents.len();
    let inner = canvas.draw_box(area, &title, &format_count(row_count, "document"), true);
    let selected_index = concordance.cursor.get_index(row_count);
    let Some(&selected) = documents.get(selected_index) else {
        return canvas.draw_note(inner, "No document has it.");
    };
    let position = format!("{} of {}", format_thousands(selected_index + 1), format_thousands(row_count));
    canvas.draw_footnote(area, &format!("{} · {position}", format_caption(context, selected)), MUTED);
    let left_width = usize::from(inner.width).saturating_sub(measure_width(&concordance.word)) / 2;
    let list = ListState { cursor: &concordance.cursor, row_count, is_focused: true };
    canvas.draw_list(inner, list, Action::ClickOverlayRow, |index| {
        let document = documents[index];
        let find_span =
            || occurrences.find_span(document, DocumentViewer::MAX_BYTES).ok().flatten().unwrap_or(0..0);
        let span = concordance.span_cache.borrow_mut().entry(document).or_insert_with(find_span).clone();
        let (left, right) = model.get_documents().get_text(document).unwrap_or_default().split_at(span.start);
        let mut line = Line::from(fit_suffix(left, left_width));
        let styles = [StyledRange { range: 0..span.len(), style: KEY }];
        line.extend(build_excerpt(right, 0, inner.width.into(), &styles));
        line
    });
}
