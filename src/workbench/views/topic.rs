//! The Topic view: keywords, expanded terms, active concepts, metrics and the ranking.

use crate::workbench::panes::{concepts, documents, keywords, metrics, terms, welcome};
use crate::workbench::widgets::prelude::*;

pub const PAGE: Page = Page {
    name: "Topic",
    panes: &[Pane::Keywords, Pane::Terms, Pane::Concepts, Pane::Documents],
    scopes: &[Scope::Rounds],
    queries: &[Query::Estimate, Query::BaselineAucs, Query::Stability],
    shows_controls: true,
    shows_rounds: true,
    ..Page::DEFAULT
};

pub fn render_page(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let is_blank =
        context.get_topic().is_empty() && !matches!(context.ui.focus, Pane::Documents | Pane::Concepts);
    if !is_blank && (area.width < 100 || area.height < 28) {
        return render_compact(context, canvas, area);
    }
    let [left, right] = split_columns(area, [Length((area.width / 4).clamp(31, 44)), Fill(1)]);
    // The borders, and one blank row to show that the list can grow.
    let list_height = (context.count_rows(Pane::Keywords).min(100) as u16 + 3).clamp(6, area.height * 3 / 5);
    let [keywords_area, terms_area] = split_rows(left, [Length(list_height), Fill(1)]);
    keywords::render_keywords(context, canvas, keywords_area);
    terms::render_terms(context, canvas, terms_area);
    if is_blank {
        return welcome::render_welcome(context, &super::concepts::PAGE, canvas, right);
    }
    let [concepts_area, metrics_area, documents_area] = if area.width >= 140 {
        let [top, bottom] = split_rows(right, [Length((area.height / 3).clamp(10, 18)), Fill(1)]);
        let [top_left, top_right] = split_columns(top, [Fill(1), Length((top.width * 2 / 5).max(50))]);
        [top_left, top_right, bottom]
    } else {
        split_rows(right, [Length(area.height / 4), Length(8), Fill(1)])
    };
    concepts::render_concepts(context, canvas, concepts_area);
    metrics::render_metrics(context, canvas, metrics_area);
    documents::render_documents(context, canvas, documents_area);
}

/// A band of three lists above the documents, which get the full width.
fn render_compact(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let [band, metrics_area, documents_area] =
        split_rows(area, [Length(area.height * 2 / 5), Length(1), Fill(1)]);
    let [keywords_area, terms_area, concepts_area] =
        split_columns(band, [Length((area.width * 3 / 10).max(24)), Length(22), Fill(1)]);
    keywords::render_keywords(context, canvas, keywords_area);
    terms::render_terms(context, canvas, terms_area);
    concepts::render_concepts(context, canvas, concepts_area);
    metrics::render_metrics_line(context, canvas, metrics_area);
    documents::render_documents(context, canvas, documents_area);
}
