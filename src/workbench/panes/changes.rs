//! The terms and documents that the topic has gained and lost since it was pinned.

use super::common::*;
use super::documents::build_document_row;

const NO_PIN: &str = "Press p to pin the topic as it is. After any edit, this pane shows the terms and documents \
                      gained and lost, and the change in AUC.";

pub fn render_changes(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let current = context.get_definition();
    let pane = PaneBox::new(context, Pane::Changes, area);
    let inner = pane.draw_border(canvas, "Since the pin", &current.name);
    let Some(result) = context.get_ranked_result() else { return canvas.draw_note(inner, NO_KEYWORDS) };
    let Some(pinned) = &context.get_topic().pinned else { return canvas.draw_note(inner, NO_PIN) };
    let query = &context.queries.pin_comparison;
    let Some(diff) = query.get_latest_result() else { return canvas.mark_stale(area) };
    let mut summary = Line::default();
    if let Some((before, after)) = diff.pinned.auc.zip(diff.current.auc) {
        let gain = (after - before) as f32;
        let aucs = [before, after].map(|auc| format_fraction(auc, 3));
        summary.push_span(format!("held-out AUC {} ", aucs.join(" → ")));
        let text = format!("{}{}   ", format_sign(gain), format_fraction(gain.abs(), 3));
        summary.push_span(build_span(text, get_sign_style(gain)));
    }
    summary.push_span(format!("concepts {} → {}", diff.pinned.concept_count, diff.current.concept_count));
    if pinned.get_lambda() != current.get_lambda() || pinned.get_delta() != current.get_delta() {
        summary.push_span(format!("   λ {} → {}", pinned.get_lambda(), current.get_lambda()));
        summary.push_span(format!("   δ {} → {}", pinned.get_delta(), current.get_delta()));
    }
    let list_terms = |terms: &[String], style| match terms {
        [] => build_span("none", PLAIN),
        _ => build_span(terms.join(", "), style),
    };
    let comparison = &diff.comparison;
    let gained = format_thousands(comparison.documents_gained.len());
    let lost = format_thousands(comparison.documents_lost.len());
    let lines = [
        summary,
        build_span("terms gained  ", MUTED) + list_terms(&comparison.terms_gained, POSITIVE),
        build_span("terms lost    ", MUTED) + list_terms(&comparison.terms_lost, NEGATIVE),
        build_span("documents     ", MUTED)
            + build_span(format!("+{gained} gained  "), POSITIVE)
            + build_span(format!("−{lost} lost  "), NEGATIVE)
            + build_span(format!("{} kept", format_thousands(comparison.shared_document_count)), PLAIN),
    ];
    let rest = skip_rows(canvas.draw_lines(inner, lines), 1);
    let window =
        context.ui.get_cursor(Pane::Changes).update_window(rest.height.into(), diff.count_documents());
    let rows = Vec::from_iter(diff.iter_documents().skip(window.start).take(window.len()));
    let highlights = result.compute_snippet_highlights(&Vec::from_iter(rows.iter().map(|row| row.document)));
    let width = usize::from(rest.width).saturating_sub(1);
    pane.draw_rows(canvas, rest, |index| {
        let offset = index - window.start;
        let sign =
            if rows[offset].is_gained { build_span("+", POSITIVE) } else { build_span("−", NEGATIVE) };
        let row = build_document_row(context, rows[offset].document, &highlights[offset], width);
        [sign].into_iter().chain(row).collect()
    });
    mark_if_stale(canvas, area, query);
}
