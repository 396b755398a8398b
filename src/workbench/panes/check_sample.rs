//! A sampled test document without score, label or highlights, and the estimates from the judgements.

use super::common::*;
use super::viewer::render_text;
use crate::eval::check::{Check, Estimate, Interval};
use crate::workbench::queries::CheckedCount;

const MIN_NOTE_HEIGHT: u16 = 5;

pub fn render_sample(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let has_passages = context.get_model().is_some_and(|model| model.get_sources().has_passages());
    let subject = if has_passages { "the passage ▌" } else { "this" };
    let title = format!("Is {subject} about “{}”?", context.get_definition().name);
    let inner = PaneBox::new(context, Pane::CheckSample, area).draw_border(canvas, &title, "score hidden");
    match context.queries.check_sample.get_current_result() {
        Some(Some(_)) => render_text(context, &context.ui.review_viewer, &[], canvas, inner),
        Some(None) => canvas.draw_note(inner, "No held-out document is left to judge."),
        None if context.get_ranked_result().is_none() => canvas.draw_note(inner, NO_KEYWORDS),
        None => canvas.mark_stale(area),
    }
}

pub fn render_count(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let check = &context.get_topic().check;
    let judged_count = check.iter_judgements().count();
    let relevant_count = check.iter_judgements().filter(|(_, is_relevant)| *is_relevant).count();
    let inner = canvas.draw_box(area, "Blind check", &format!("{judged_count} judged"), false);
    let tally = build_tally(relevant_count, judged_count) + build_span(" ", PLAIN);
    let bar_width = usize::from(inner.width).saturating_sub(tally.width() + 1);
    let progress =
        build_progress_bar(judged_count * bar_width / Check::RECOMMENDED_JUDGEMENT_COUNT, bar_width);
    let rest = canvas.draw_lines(inner, [Line::from_iter(tally.into_iter().chain(progress))]);
    let rest = skip_rows(rest, usize::from(rest.height > 4));
    let Some((result, threshold)) = context.get_ranked_result().zip(context.get_threshold()) else { return };
    let unit_name = result.get_model().get_sources().get_unit_name();
    let Some(Some(CheckedCount { total, halving_count, .. })) =
        context.queries.checked_count.get_latest_result()
    else {
        let target_count = Check::RECOMMENDED_JUDGEMENT_COUNT;
        return canvas.draw_note(
            rest,
            &format!("Judge about {target_count} to estimate how many {unit_name}s are relevant."),
        );
    };
    let [count, low, high] = [total.count, total.low, total.high].map(format_thousands);
    let estimate = build_span(count, KEY)
        + build_span(" relevant", PLAIN)
        + build_span(format!(", 90%: {low}–{high}"), MUTED);
    let match_count = result.count_matches(threshold);
    let unit_count = format_thousands(result.get_model().get_documents().len());
    let matches = format!("{} of {unit_count} match", format_thousands(match_count));
    let offer = if match_count == total.count { "" } else { "; = aligns them" };
    let advice = match halving_count {
        Some(count) => format!("About {} more would halve the interval.", format_thousands(*count)),
        None => format!("Too few held-out {unit_name}s left to halve it."),
    };
    let rest = canvas.draw_lines(rest, [estimate, build_span(matches, PLAIN) + build_span(offer, MUTED)]);
    canvas.draw_note(rest, &advice);
    mark_if_stale(canvas, area, &context.queries.checked_count);
}

pub fn render_metrics(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let inner = canvas.draw_box(area, "Quality", "90% intervals", false);
    let rest = match context.queries.estimate.get_latest_result() {
        Some(Some(estimate)) => draw_intervals(estimate, canvas, inner),
        _ => canvas.draw_paragraph(inner, "AUC, precision and recall need judgements of both kinds.", MUTED),
    };
    if rest.height > MIN_NOTE_HEIGHT {
        let note = "These texts are held out, and drawn from all over the ranking. Your judgements only measure: \
                    they never train the topic, and still count after you edit it.";
        canvas.draw_note(skip_rows(rest, 1), note);
    }
    if context.get_ranked_result().is_some() {
        mark_if_stale(canvas, area, &context.queries.estimate);
    }
}

/// AUC, precision and recall with their intervals, plotted on a scale from 0 to 1 if `area` is wide enough.
pub fn draw_intervals(estimate: &Estimate, canvas: &mut Canvas, area: Rect) -> Rect {
    let cell_count = usize::from(area.width).saturating_sub(25).min(30);
    let find_cell = |value: f64| (value * (cell_count - 1) as f64).round() as usize;
    let build_line = |(name, &Interval { value, low, high })| {
        let mut line = build_span(format!("{name:10}"), PLAIN)
            + build_span(format_fraction(value, 3), KEY)
            + build_span(format!("  {}–{}  ", format_fraction(low, 2), format_fraction(high, 2)), MUTED);
        line.extend((0..cell_count).filter(|_| cell_count >= 10).map(|cell| match cell {
            _ if cell == find_cell(value) => build_span("●", ACCENT),
            _ if (find_cell(low)..=find_cell(high)).contains(&cell) => build_span("━", ACCENT),
            _ => build_span("·", MUTED),
        }));
        line
    };
    let metrics = [("AUC", &estimate.auc), ("precision", &estimate.precision), ("recall", &estimate.recall)];
    canvas.draw_lines(area, metrics.map(build_line))
}
