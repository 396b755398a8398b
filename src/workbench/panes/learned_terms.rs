//! The words that the marks added and removed.

use super::common::*;

pub fn render_terms(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let pane = PaneBox::new(context, Pane::LearnedTerms, area);
    let inner = pane.draw_border(canvas, "Learned words", "");
    let terms = context.get_learned_terms();
    if terms.is_empty() {
        return canvas.draw_note(inner, "Your marks add and remove words.");
    }
    let max_magnitude = terms.iter().fold(0.0, |max, term| term.weight.abs().max(max));
    let bar_width = usize::from(inner.width).saturating_sub(26).min(12);
    pane.draw_rows(canvas, inner, |index| {
        let term = &terms[index];
        let bar = format_bar(term.weight.abs() / max_magnitude, bar_width);
        let change = format!("{}{:.2} {bar}", format_sign(term.weight), term.weight.abs());
        build_span(change, get_sign_style(term.weight)) + build_span(term.text.clone(), PLAIN)
    });
    if !context.is_focused(Pane::LearnedTerms) {
        canvas.draw_footnote(area, "Tab, b bans one", MUTED);
    }
    mark_if_stale(canvas, area, &context.queries.learned_terms);
}
