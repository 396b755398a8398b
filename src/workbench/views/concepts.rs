//! The Concepts page: the concepts of the corpus and their documents.

use crate::workbench::panes::concept_browser;
use crate::workbench::widgets::prelude::*;

pub const PAGE: Page = Page {
    name: "Concepts",
    panes: &[Pane::ConceptBrowser, Pane::ConceptExamples],
    queries: &[Query::ConceptExamples],
    ..Page::DEFAULT
};

pub fn render_page(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let [concepts_area, examples_area] = if area.width >= 120 {
        split_columns(area, [Fill(1); 2])
    } else {
        split_rows(area, [Fill(3), Fill(2)])
    };
    concept_browser::render_concepts(context, canvas, concepts_area);
    concept_browser::render_examples(context, canvas, examples_area);
}
