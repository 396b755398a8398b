//! The Confusion page: the pairs of topics that contest documents, and the words that would separate them.

use crate::workbench::panes::confused_pairs;
use crate::workbench::widgets::prelude::*;

pub const PAGE: Page = Page {
    name: "Confusion",
    panes: &[Pane::ConfusedPairs, Pane::ContestedDocuments],
    queries: &[Query::ConfusedPairs],
    ..Page::DEFAULT
};

pub fn render_page(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let [pairs, words, documents] = split_rows(area, [Fill(1), Length(4), Fill(1)]);
    confused_pairs::render_pairs(context, canvas, pairs);
    confused_pairs::render_words(context, canvas, words);
    confused_pairs::render_documents(context, canvas, documents);
}
