//! The expansion terms, the next candidates, the feedback terms, and the stop reason.

use super::common::*;
use crate::workbench::context::{TermOrigin, TermRow};

pub fn render_terms(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let rows = context.list_term_rows();
    let added_count = rows.iter().filter(|row| matches!(row.origin, TermOrigin::Round(_))).count();
    let detail = if rows.is_empty() { String::new() } else { added_count.to_string() };
    let pane = PaneBox::new(context, Pane::Terms, area);
    let inner = pane.draw_border(canvas, "Expanded terms", &detail);
    let Some(result) = context.get_ranked_result() else {
        return canvas.draw_note(inner, "The words that feedback finds will be listed here.");
    };
    let width = usize::from(inner.width);
    let bar_width = width.saturating_sub(28).min(12);
    // A narrow pane omits the weights.
    let shows_weights = width >= 26;
    let word_width = width.saturating_sub(bar_width + if shows_weights { 15 } else { 10 });
    let gained =
        context.get_previous_state().map_or_default(|previous| result.state.subtract_terms(&previous.state));
    pane.draw_rows(canvas, inner, |index| {
        let TermRow { term, origin } = rows[index];
        let word = build_span(fit_text(&term.word, word_width), PLAIN);
        let (word, tag) = match origin {
            TermOrigin::Round(round) if round > result.round_index => {
                (word.style(POSITIVE.bold()), build_span(format!("round {round} +"), POSITIVE))
            }
            TermOrigin::Round(round) if gained.contains(&term.word.as_str()) => {
                (word.style(POSITIVE.bold()), build_span(format!("round {round}"), POSITIVE))
            }
            TermOrigin::Round(round) => (word, build_span(format!("round {round}"), ACCENT)),
            TermOrigin::Candidate => (word.style(MUTED), build_span("next", MUTED)),
            TermOrigin::Feedback => (word, build_span("feedback", MUTED)),
        };
        let weight = shows_weights.then(|| format_fraction(term.weight.abs(), 2) + " ");
        let weight = build_span(format!(" {}", weight.unwrap_or_default()), MUTED);
        word + build_span(format_bar(term.weight, bar_width), tag.style) + weight + tag
    });
    let last_round_index = result.distillation.get_last_round_index();
    let selected = rows.get(context.get_selected_index(Pane::Terms));
    let footnote = match selected.filter(|_| context.is_focused(Pane::Terms)) {
        Some(TermRow { origin: TermOrigin::Feedback, .. }) => "shared by the best matches".into(),
        Some(row) => format!("in {}", format_count(row.term.document_count, "document")),
        None if context.is_on_feedback() => "+ joins the next solve".into(),
        None if result.round_index < last_round_index => "before this round's feedback".into(),
        None => result.distillation.stop_reason.to_string(),
    };
    canvas.draw_footnote(area, &footnote, MUTED);
    mark_if_stale(canvas, area, &context.queries.topic);
}
