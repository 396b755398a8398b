//! The Mark page: least-certain-first reading.

use crate::workbench::panes::{learned_terms, mark_candidate, viewer};
use crate::workbench::widgets::prelude::*;

pub const PAGE: Page = Page {
    name: "Mark",
    panes: &[Pane::MarkCandidate, Pane::LearnedTerms],
    queries: &[Query::MarkCandidate, Query::LearnedTerms],
    ..Page::DEFAULT
};

pub fn render_page(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let [main, sidebar] = split_sidebar(area);
    let [summary_area, score_area, terms_area] = if sidebar.width == area.width {
        split_columns(sidebar, [Length(30), Fill(1), Fill(1)])
    } else {
        split_rows(sidebar, [Length(10), Fill(1), Fill(1)])
    };
    mark_candidate::render_candidate(context, canvas, main);
    mark_candidate::render_summary(context, canvas, summary_area);
    match context.queries.mark_candidate.get_current_result() {
        Some(&Some(document)) => viewer::render_contributions(context, document, canvas, score_area),
        _ => _ = canvas.draw_box(score_area, "Score", "", false),
    }
    learned_terms::render_terms(context, canvas, terms_area);
}
