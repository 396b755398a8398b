//! The Check page: blind evaluation on a sample of the test split.

use crate::workbench::panes::check_sample;
use crate::workbench::widgets::prelude::*;

pub const PAGE: Page = Page {
    name: "Check",
    panes: &[Pane::CheckSample],
    queries: &[Query::CheckSample, Query::Estimate, Query::CheckedCount],
    ..Page::DEFAULT
};

pub fn render_page(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let [main, sidebar] = split_sidebar(area);
    check_sample::render_sample(context, canvas, main);
    let [count_area, metrics_area] = if sidebar.width == area.width {
        split_columns(sidebar, [Fill(1), Length(31)])
    } else {
        split_rows(sidebar, [Length(9), Fill(1)])
    };
    check_sample::render_count(context, canvas, count_area);
    check_sample::render_metrics(context, canvas, metrics_area);
}
