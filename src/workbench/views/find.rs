//! The Find page: most-likely-first reading.

use crate::workbench::panes::{learned_terms, screening};
use crate::workbench::widgets::prelude::*;

pub const PAGE: Page = Page {
    name: "Find",
    panes: &[Pane::ScreeningCandidate, Pane::LearnedTerms],
    queries: &[Query::Screening, Query::LearnedTerms],
    ..Page::DEFAULT
};

pub fn render_page(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let [main, sidebar] = split_sidebar(area);
    let [recall_area, curve_area, terms_area] = if sidebar.width == area.width {
        split_columns(sidebar, [Length(36), Fill(1), Fill(1)])
    } else {
        split_rows(sidebar, [Length(13), Fill(2), Fill(3)])
    };
    screening::render_candidate(context, canvas, main);
    screening::render_recall(context, canvas, recall_area);
    screening::render_curve(context, canvas, curve_area);
    learned_terms::render_terms(context, canvas, terms_area);
}
