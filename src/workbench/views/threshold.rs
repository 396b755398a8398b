//! The Threshold page: the score histogram, the curves and the documents near the threshold.

use crate::workbench::panes::{curves, documents, histogram};
use crate::workbench::widgets::prelude::*;

pub const PAGE: Page = Page {
    name: "Threshold",
    panes: &[Pane::Documents],
    scopes: &[Scope::Threshold],
    queries: &[Query::Estimate, Query::CheckedCount],
    shows_controls: true,
    follows_threshold: true,
    ..Page::DEFAULT
};

pub fn render_page(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let [top, bottom] = split_rows(area, [Length((area.height / 2).clamp(10, 20)), Fill(1)]);
    let curve = curves::compute_curve(context);
    let curve_width = if curve.is_some() { (area.width / 4).max(28).min(2 * top.height + 12) } else { 0 };
    let roc_width = if area.width >= 110 { curve_width } else { 0 };
    let [histogram_area, precision_area, roc_area] =
        split_columns(top, [Fill(1), Length(curve_width), Length(roc_width)]);
    histogram::render_histogram(context, curve.as_ref(), canvas, histogram_area);
    if let Some(curve) = &curve {
        curves::render_roc(curve, canvas, roc_area);
        curves::render_precision_recall(curve, canvas, precision_area);
    }
    documents::render_documents(context, canvas, bottom);
}
