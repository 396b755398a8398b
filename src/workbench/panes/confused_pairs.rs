//! The confused pairs of topics, with the separating words and the contested documents of the selected one.

use super::common::*;
use super::documents::build_example_row;

const BAR_WIDTH: usize = 6;
/// The columns after the two names.
const FIGURES_WIDTH: usize = 28;
const MAX_NAME_WIDTH: usize = 50;

pub fn render_pairs(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let is_exclusive = context.get_session().is_exclusive;
    let pane = PaneBox::new(context, Pane::ConfusedPairs, area);
    let detail = if is_exclusive { "one wins narrowly" } else { "both match" };
    let inner = pane.draw_border(canvas, "Confused pairs", detail);
    let Some(pairs) = context.queries.confused_pairs.get_latest_result() else {
        return canvas.mark_stale(area);
    };
    let available_width = (usize::from(inner.width).saturating_sub(FIGURES_WIDTH) / 2).min(MAX_NAME_WIDTH);
    let name_width = measure_max_width(pairs.iter().flat_map(|pair| &pair.names)).min(available_width);
    pane.draw_rows(canvas, inner, |index| {
        let pair = &pairs[index];
        let [first, second] = pair.names.each_ref().map(|name| fit_text(name, name_width));
        let bar = format_bar(pair.contested_count as f32 / pair.match_count as f32, BAR_WIDTH);
        build_span(format!(" {first}  {second} {:>6}", format_thousands(pair.contested_count)), PLAIN)
            + build_span(format!(" of {:7}", format_thousands(pair.match_count)), MUTED)
            + build_span(bar, WARNING)
    });
    if context.get_session().topics.len() < 2 {
        canvas.draw_note(inner, "This needs two topics. Press N for another, or I to import a codebook.");
    } else if pairs.is_empty() {
        canvas.draw_note(inner, "No two topics contest a document.");
    }
    canvas.draw_footnote(area, "contested documents, of those that match either", MUTED);
    mark_if_stale(canvas, area, &context.queries.confused_pairs);
}

pub fn render_words(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let inner = canvas.draw_box(area, "Words that would separate them", "", false);
    if let Some(pair) = context.get_selected_pair() {
        let name_width = measure_max_width(&pair.names).min(usize::from(inner.width) / 3);
        for (row, (name, words)) in pair.names.iter().zip(&pair.separating_words).enumerate() {
            let words = if words.is_empty() {
                build_span("none", MUTED)
            } else {
                build_span(words.join(", "), POSITIVE)
            };
            canvas.draw_line(
                get_row(inner, row),
                build_span(format!(" {}  ", fit_text(name, name_width)), PLAIN) + words,
            );
        }
    }
    mark_if_stale(canvas, area, &context.queries.confused_pairs);
}

pub fn render_documents(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let pane = PaneBox::new(context, Pane::ContestedDocuments, area);
    let inner = pane.draw_border(canvas, "Contested documents", "a sample");
    if let Some(pair) = context.get_selected_pair() {
        let words = Vec::from_iter(pair.separating_words.iter().flatten().map(String::as_str));
        pane.draw_rows(canvas, inner, |index| {
            build_example_row(context, pair.examples[index], &words, inner.width.into())
        });
    }
    mark_if_stale(canvas, area, &context.queries.confused_pairs);
}
