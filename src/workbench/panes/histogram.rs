//! The histogram of all scores, with the threshold.

use super::common::*;
use super::curves::Curve;
use crate::topic::ScoredDocuments;

const COUNT_WIDTH: usize = 8;
/// In columns.
const MIN_TICK_SPACING: f32 = 6.0;

pub fn render_histogram(context: ViewContext, curve: Option<&Curve>, canvas: &mut Canvas, area: Rect) {
    let Some((result, threshold)) = context.get_ranked_result().zip(context.get_threshold()) else {
        let inner = canvas.draw_box(area, "Scores", "", false);
        return canvas.draw_note(inner, NO_KEYWORDS);
    };
    let scores = result.scores.filter_outranked().with_threshold(threshold);
    let total = format_thousands(scores.get_range().len());
    let detail = format!("{} of {total} match", format_thousands(scores.count_matches()));
    let inner = canvas.draw_box(area, "Scores", &detail, false);
    canvas.draw_footnote(area, "documents (log scale) by score", MUTED);
    let origin = match context.get_definition().threshold {
        Some(_) => format!("  manual; automatic is {:.2}", result.ranker.get_suggested_threshold()),
        None => "  automatic".into(),
    };
    let heading = build_span(format!("threshold {threshold:.2}"), WARNING.bold()) + build_span(origin, MUTED);
    let metrics =
        curve.map_or(Line::styled("Precision and recall need a blind check, in 2 Review.", MUTED), |curve| {
            build_span(format!("precision {}", format_fraction(curve.current.precision, 2)), PLAIN)
                + build_span(format!("  recall {}", format_fraction(curve.current.recall, 2)), PLAIN)
        });
    let source = curve.map(|curve| Line::styled(&curve.source, MUTED));
    let plot = canvas.draw_lines(inner, [heading, metrics].into_iter().chain(source));
    if plot.height > 1 && plot.width > COUNT_WIDTH as u16 + 1 {
        render_bins(&scores, canvas, plot);
    }
    mark_if_stale(canvas, area, &context.queries.topic);
}

fn render_bins(scores: &ScoredDocuments, canvas: &mut Canvas, area: Rect) {
    let threshold = scores.get_threshold();
    let count_axis = area;
    let area = skip_columns(area, COUNT_WIDTH);
    let values = scores.iter_scores().filter(|score| !score.is_filtered_out).map(|score| score.value);
    let low = values.clone().fold(threshold, f32::min);
    let high = values.clone().fold(threshold, f32::max);
    let bin_count = usize::from(area.width);
    let bin_width = (high - low).max(1e-3) / bin_count as f32;
    let find_bin = |value: f32| (((value - low) / bin_width) as usize).min(bin_count - 1);
    let mut counts = vec![0.0f32; bin_count];
    values.for_each(|value| counts[find_bin(value)] += 1.0);
    let max_log_count = counts.iter().copied().fold(1.0, f32::max).ln_1p();
    let threshold_bin = find_bin(threshold);
    let height = area.height - 1;
    let build_cell = |level: u16, bin: usize| match format_bar_cell(
        counts[bin].ln_1p() / max_log_count * f32::from(height) - f32::from(level),
    ) {
        symbol if bin == threshold_bin => build_span(symbol.replace(' ', "┃"), WARNING),
        symbol => build_span(symbol, if bin > threshold_bin { POSITIVE } else { MUTED }),
    };
    let build_line = |level| (0..bin_count).map(|bin| build_cell(level, bin)).collect();
    let axis = canvas.draw_lines(area, (0..height).rev().map(build_line));
    for row in 0..height {
        // The count of a bar that fills this row.
        let count = (max_log_count * f32::from(height - row) / f32::from(height)).exp_m1().round() as usize;
        let label = if row % 3 == 0 { format_thousands(count) + "┤" } else { "│".into() };
        canvas
            .draw_line(get_row(count_axis, row.into()), build_span(format!("{label:>COUNT_WIDTH$}"), MUTED));
    }
    let tick_step = (MIN_TICK_SPACING * bin_width).ceil();
    let ticks =
        std::iter::successors(Some((low / tick_step).ceil() * tick_step), |tick| Some(tick + tick_step));
    for tick in ticks.take_while(|&tick| tick <= high).take(bin_count) {
        canvas.draw_line(skip_columns(axis, find_bin(tick)), build_span((tick as i64).to_string(), MUTED));
    }
    canvas.draw_line(skip_columns(axis, threshold_bin), build_span("▲", WARNING));
    for bin in 0..bin_count {
        let value = ((low + bin as f32 * bin_width) * 100.0).round() / 100.0;
        canvas.add_click_region(
            Rect { width: 1, ..skip_columns(area, bin) },
            Action::SetThreshold(Some(value)),
        );
    }
}
