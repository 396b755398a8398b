//! The Proposals page: new topics for the documents that the session's topics miss.

use crate::workbench::panes::proposals;
use crate::workbench::widgets::prelude::*;

pub const PAGE: Page = Page {
    name: "Proposals",
    panes: &[Pane::Proposals, Pane::ProposalDocuments],
    queries: &[Query::Proposals],
    ..Page::DEFAULT
};

pub fn render_page(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let [top, bottom] = split_rows(area, [Fill(1), Fill(1)]);
    proposals::render_proposals(context, canvas, top);
    proposals::render_documents(context, canvas, bottom);
}
