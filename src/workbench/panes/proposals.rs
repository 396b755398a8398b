//! The proposed topics, and the documents of the selected one.

use super::common::*;
use super::documents::build_example_row;

const BAR_WIDTH: usize = 8;

pub fn render_proposals(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let pane = PaneBox::new(context, Pane::Proposals, area);
    let Some((list, model)) = context.queries.proposals.get_latest_result().zip(context.get_model()) else {
        pane.draw_border(canvas, "Proposed topics", "");
        return canvas.mark_stale(area);
    };
    let total = format_thousands(model.get_documents().len());
    let detail = format!("{} of {total} match no topic", format_thousands(list.unmatched_count));
    let inner = pane.draw_border(canvas, "Proposed topics", &detail);
    let max_size = list.proposals.iter().map(|proposal| proposal.documents.len()).fold(1, usize::max);
    pane.draw_rows(canvas, inner, |index| {
        let proposal = &list.proposals[index];
        let size = proposal.documents.len();
        let keywords =
            Vec::from_iter(proposal.definition.keywords.iter().map(|keyword| keyword.text.as_str()));
        build_span(format!("{:>7} ", format_thousands(size)), PLAIN)
            + build_span(
                format!("{:BAR_WIDTH$}", format_bar(size as f32 / max_size as f32, BAR_WIDTH)),
                ACCENT,
            )
            + build_span(format!("{:>7}  ", format_thousands(proposal.unmatched_count)), MUTED)
            + build_span(keywords.join(", "), PLAIN)
    });
    if list.proposals.is_empty() {
        canvas.draw_note(inner, "No group of similar documents is left to propose.");
    }
    canvas.draw_footnote(area, "documents · of those, unmatched · keywords", MUTED);
    mark_if_stale(canvas, area, &context.queries.proposals);
}

pub fn render_documents(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let pane = PaneBox::new(context, Pane::ProposalDocuments, area);
    let inner = pane.draw_border(canvas, "Its documents", "unmatched and typical first");
    if let Some(proposal) = context.get_selected_proposal() {
        let words = Vec::from_iter(proposal.definition.keywords.iter().map(|keyword| keyword.text.as_str()));
        pane.draw_rows(canvas, inner, |index| {
            build_example_row(context, proposal.documents[index], &words, inner.width.into())
        });
    }
    mark_if_stale(canvas, area, &context.queries.proposals);
}
