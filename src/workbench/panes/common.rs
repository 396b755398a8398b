//! Parts that several panes share.

use crate::workbench::jobs::AsyncQuery;
use crate::workbench::queries::Highlight;
pub use crate::workbench::widgets::prelude::*;

pub const NO_KEYWORDS: &str = "This needs a topic first. Press a to add keywords.";

/// A pane that can take the focus.
pub struct PaneBox<'a> {
    pane: Pane,
    list: ListState<'a>,
    area: Rect,
}

impl<'a> PaneBox<'a> {
    pub fn new(context: ViewContext<'a>, pane: Pane, area: Rect) -> Self {
        let cursor = context.ui.get_cursor(pane);
        let list =
            ListState { cursor, row_count: context.count_rows(pane), is_focused: context.is_focused(pane) };
        Self { pane, list, area }
    }

    /// Returns the inner area.
    pub fn draw_border(&self, canvas: &mut Canvas, title: &str, detail: &str) -> Rect {
        canvas.add_click_region(self.area, Action::ClickPane(self.pane, None));
        canvas.draw_box(self.area, title, detail, self.list.is_focused)
    }

    pub fn draw_rows<'b>(self, canvas: &mut Canvas, inner: Rect, build_row: impl FnMut(usize) -> Line<'b>) {
        canvas.draw_list(inner, self.list, |index| Action::ClickPane(self.pane, Some(index)), build_row);
    }
}

pub fn mark_if_stale<K, V>(canvas: &mut Canvas, area: Rect, query: &AsyncQuery<K, V>) {
    if query.get_current_result().is_none() {
        canvas.mark_stale(area);
    }
}

/// Contributions are scaled by `headroom` times the largest one, or by `min_scale` if that is larger.
pub fn style_highlights(
    highlights: &[Highlight],
    min_scale: f32,
    headroom: f32,
) -> impl Iterator<Item = StyledRange> {
    let scale = highlights.iter().fold(min_scale, |max, highlight| highlight.contribution.abs().max(max));
    highlights.iter().filter_map(move |highlight| {
        let style = get_highlight_style(highlight.contribution, headroom * scale);
        (style != PLAIN).then(|| StyledRange { range: highlight.span.clone(), style })
    })
}

pub fn build_progress_bar(filled_width: usize, width: usize) -> Line<'static> {
    let filled = build_span("━".repeat(filled_width.min(width)), ACCENT);
    filled + build_span("─".repeat(width.saturating_sub(filled_width)), MUTED)
}

pub fn build_tally(relevant_count: usize, total_count: usize) -> Line<'static> {
    build_span(format!("✓ {relevant_count} relevant  "), POSITIVE)
        + build_span(format!("✗ {} not", total_count - relevant_count), NEGATIVE)
}
