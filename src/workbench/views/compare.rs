//! The Compare page: all topics, and the current one against its pinned definition.

use crate::workbench::panes::{changes, topics};
use crate::workbench::widgets::prelude::*;

pub const PAGE: Page = Page {
    name: "Compare",
    panes: &[Pane::Topics, Pane::Changes],
    scopes: &[Scope::Compare],
    queries: &[Query::Overview, Query::PinComparison],
    ..Page::DEFAULT
};

pub fn render_page(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let height = (context.count_rows(Pane::Topics) as u16 + 3).max(5).min(area.height / 2);
    let [top, bottom] = split_rows(area, [Length(height), Fill(1)]);
    topics::render_topics(context, canvas, top);
    changes::render_changes(context, canvas, bottom);
}
