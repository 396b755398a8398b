//! The current topic's share in each period.

use super::common::*;
use super::tally::{find_current_topic, fit_trend};
use crate::analysis::{Breakdown, Group, Tally};
use crate::metadata::format_percentage;

const AXIS_WIDTH: u16 = 6;
const MAX_COLUMN_WIDTH: usize = 12;
const MAX_CHART_HEIGHT: u16 = 16;
/// The rows that a chart keeps when words are listed under it.
const MIN_CHART_HEIGHT: u16 = 8;

pub fn render_trend(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let current = find_current_topic(context);
    let Some((findings, index, Breakdown { grouping, tallies })) =
        current.and_then(|(findings, index)| Some((findings, index, findings.trend.as_ref()?)))
    else {
        let inner = canvas.draw_box(area, "Over time", "", false);
        let note = match current.and_then(|(findings, _)| findings.trend_error.as_ref()) {
            Some(error) => format!("{error}. Press T to do so."),
            None => "No column of dates was found. Press T to choose one.".into(),
        };
        return canvas.draw_note(inner, if current.is_some() { &note } else { "" });
    };
    let period = grouping.period.map_or("period", |period| period.as_str());
    let inner = canvas.draw_box(area, &format!("Share by {period}"), &context.get_definition().name, false);
    let words =
        context.queries.distinctive_words.get_current_result().map_or(&[][..], |words| &words.by_period);
    let entries = grouping.groups.iter().zip(words).filter(|(_, words)| !words.is_empty());
    let word_lines = entries.map(|(group, words)| {
        build_span(format!("{}  ", group.label), MUTED) + build_span(words.join(", "), POSITIVE)
    });
    let chart_height = (inner.height / 2).clamp(MIN_CHART_HEIGHT, MAX_CHART_HEIGHT);
    let [chart, word_area] = split_rows(inner, [Length(chart_height), Fill(1)]);
    draw_columns(canvas, chart, &grouping.groups, &tallies[index]);
    canvas.draw_lines(skip_rows(word_area, 1), word_lines);

    let sizes = grouping.groups.iter().map(|group| group.size.unit_count);
    let [min, max] = [sizes.clone().min(), sizes.max()].map(|size| format_thousands(size.unwrap_or(0)));
    canvas.draw_footnote(area, &format!("of {min}–{max} {}s each", findings.get_unit_noun()), MUTED);
    mark_if_stale(canvas, area, &context.queries.findings);
}

/// A column for each period, or for each run of periods if they do not fit, above a row of labels.
fn draw_columns(canvas: &mut Canvas, area: Rect, groups: &[Group], tallies: &[Tally]) {
    let [upper, label_row] = split_rows(area, [Fill(1), Length(1)]);
    let [axis, plot] = split_columns(upper, [Length(AXIS_WIDTH), Fill(1)]);
    let trend = fit_trend(tallies, plot.width.into());
    let (Some(first), Some(last)) = (groups.first(), groups.last()) else {
        return canvas.draw_note(area, "No selected document has a date.");
    };
    let height = usize::from(plot.height);
    let column_width = (usize::from(plot.width) / trend.shares.len()).clamp(1, MAX_COLUMN_WIDTH);
    let gap = if column_width > 2 { " " } else { "" };
    for row in 0..height {
        let cells = trend
            .iter_cells(height - 1 - row, height)
            .map(|cell| cell.repeat(column_width - gap.len()) + gap);
        canvas.draw_line(get_row(plot, row), build_span(String::from_iter(cells), ACCENT));
        let label = match row {
            0 => format_percentage(trend.max_share),
            _ if row + 1 == height => "0%".into(),
            _ => String::new(),
        };
        canvas.draw_right_aligned(
            get_row(axis, row),
            build_span(label + if row == 0 || row + 1 == height { "┤" } else { "│" }, MUTED),
        );
    }
    let label_width = (column_width * trend.shares.len()).max(first.label.len() + last.label.len() + 1);
    let labels = skip_columns(label_row, AXIS_WIDTH.into());
    let rest = canvas.draw_line(
        Rect { width: labels.width.min(label_width as u16), ..labels },
        build_span(&first.label, MUTED),
    );
    if groups.len() > 1 {
        canvas.draw_right_aligned(rest, build_span(format!(" {}", last.label), MUTED));
    }
}
