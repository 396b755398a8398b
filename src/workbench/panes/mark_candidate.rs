//! The document that uncertainty sampling selects for the next mark, and the effect of the marks.

use super::common::*;
use super::viewer::{format_caption, get_highlights, render_text};
use crate::ids::DocumentIndex;

pub fn render_candidate(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let candidate = context.queries.mark_candidate.get_current_result().copied();
    render_question(
        context,
        Pane::MarkCandidate,
        candidate,
        "No training document is left to mark.",
        canvas,
        area,
    );
}

/// `candidate` is `None` while it is pending, and `Some(None)` shows `exhausted_note`.
pub fn render_question(
    context: ViewContext,
    pane: Pane,
    candidate: Option<Option<DocumentIndex>>,
    exhausted_note: &str,
    canvas: &mut Canvas,
    area: Rect,
) {
    let title = format!("Is this about “{}”?", context.get_definition().name);
    let caption = candidate.flatten().map_or(String::new(), |document| format_caption(context, document));
    let inner = PaneBox::new(context, pane, area).draw_border(canvas, &title, &caption);
    match candidate {
        Some(Some(document)) => {
            render_text(context, &context.ui.review_viewer, get_highlights(context, document), canvas, inner);
        }
        Some(None) => canvas.draw_note(inner, exhausted_note),
        None if context.get_ranked_result().is_none() => canvas.draw_note(inner, NO_KEYWORDS),
        None => canvas.mark_stale(area),
    }
}

pub fn render_summary(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let marks = &context.get_definition().marks;
    let inner = canvas.draw_box(area, "Marks", &marks.len().to_string(), false);
    let mut lines =
        vec![build_tally(marks.values().filter(|&&is_relevant| is_relevant).count(), marks.len())];
    if let Some((result, threshold)) = context.get_ranked_result().zip(context.get_threshold()) {
        let matches = format_thousands(result.count_matches(threshold));
        let concept_count = result.distillation.rounds[result.round_index].count_active_concepts();
        let style = if context.queries.topic.get_current_result().is_some() { PLAIN } else { MUTED };
        lines.push(Line::styled(
            format!("{matches} match, {}", format_count(concept_count, "concept")),
            style,
        ));
    }
    let metrics = context.queries.label_metrics.get_current_result();
    let test = metrics.and_then(|metrics| metrics.as_ref()?.rounds.last()?.test);
    lines.push(
        test.map_or(Line::default(), |test| format!("test AUC {}", format_fraction(test.auc, 3)).into()),
    );
    if let Some((result, document)) = context.get_ranked_result().zip(context.queries.get_review_candidate())
    {
        lines.push(Line::styled(
            format!("This one: {:.0}% likely", 100.0 * result.scores.get_probability(document)),
            MUTED,
        ));
    }
    let rest = canvas.draw_lines(inner, lines);
    let note = "The topic learns from each mark at once, then offers a document that it is unsure of. To find every relevant one, press 2 again.";
    canvas.draw_note(skip_rows(rest, 1), note);
}
