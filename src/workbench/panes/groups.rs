//! The current topic in each group of one column.

use super::common::*;
use super::tally::{build_share_bar, find_current_topic, find_max_share, format_ratio};
use crate::analysis::{Breakdown, Tally};
use crate::metadata::format_percentage;

const MAX_LABEL_WIDTH: usize = 24;
const SHARE_WIDTH: usize = 7;
const MAX_BAR_WIDTH: usize = 20;
/// From this width, each row has its distinctive words. In a narrower pane, only the selected row's are shown.
const MIN_WIDE_WIDTH: usize = 80;

pub fn render_groups(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let pane = PaneBox::new(context, Pane::Groups, area);
    let current = find_current_topic(context);
    let Some((Breakdown { grouping, tallies }, index)) =
        current.and_then(|(findings, index)| Some((findings.breakdowns.first()?, index)))
    else {
        let inner = pane.draw_border(canvas, "Groups", "");
        let has_columns =
            context.get_model().is_some_and(|model| model.get_metadata().iter_columns().next().is_some());
        let note = if has_columns {
            "Press b to count by a column."
        } else {
            "The corpus has no column to group by."
        };
        return canvas.draw_note(inner, note);
    };
    let tallies = &tallies[index];
    let inner =
        pane.draw_border(canvas, &format!("By {}", grouping.column_name), &context.get_definition().name);
    let width = usize::from(inner.width);
    let labels = grouping.groups.iter().map(|group| group.get_display_label());
    let ratio_width = measure_max_width(tallies.iter().map(format_ratio)) + 1;
    let interval_width = measure_max_width(tallies.iter().map(format_interval));
    let free_width = width.saturating_sub(SHARE_WIDTH + ratio_width + interval_width);
    let label_width = measure_max_width(labels).min(MAX_LABEL_WIDTH).min(free_width);
    let bar_width = (free_width - label_width).min(MAX_BAR_WIDTH);
    let max_share = find_max_share(tallies);
    let words = context.queries.distinctive_words.get_current_result();
    let format_words =
        |row: usize| words.and_then(|words| words.by_group.get(row)).map_or_default(|words| words.join(", "));
    let is_wide = width >= MIN_WIDE_WIDTH;
    let build_row = |row: usize| {
        let tally = &tallies[row];
        let mut line = Line::from(fit_text(grouping.groups[row].get_display_label(), label_width));
        line.extend(build_share_bar(tally, max_share, bar_width));
        line.push_span(build_span(format!("{:>ratio_width$}", format_ratio(tally)), MUTED));
        line.push_span(build_span(format!("{:>interval_width$}", format_interval(tally)), BOLD));
        line.extend(is_wide.then(|| build_span(format!("  {}", format_words(row)), POSITIVE)));
        line
    };
    let selected_row = context.get_selected_index(Pane::Groups);
    let selected_words = if is_wide { String::new() } else { format_words(selected_row) };
    let [rows, word_row] = split_rows(inner, [Fill(1), Length(u16::from(!selected_words.is_empty()))]);
    pane.draw_rows(canvas, rows, build_row);
    if let Some(group) = grouping.groups.get(selected_row) {
        let label = build_span(format!("{}: ", group.get_display_label()), MUTED);
        canvas.draw_line(word_row, label + build_span(selected_words, POSITIVE));
    }
    let mut legend = vec!["matches/all"];
    legend.extend((interval_width > 0).then_some("90% interval"));
    legend.extend(is_wide.then_some("words that stand out"));
    canvas.draw_footnote(area, &legend.join(" · "), MUTED);
    mark_if_stale(canvas, area, &context.queries.findings);
}

fn format_interval(tally: &Tally) -> String {
    tally.estimate.map_or_default(|estimate| {
        let [low, high] = [estimate.low, estimate.high].map(|count| format_percentage(tally.to_share(count)));
        format!(" {}–{high}", low.trim_end_matches('%'))
    })
}
