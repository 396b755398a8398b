//! Every topic's matches, estimate and trend, and what matches no topic.

use super::common::*;
use super::tally::{build_share_bar, find_max_share, fit_trend};
use crate::analysis::Tally;

const MAX_NAME_WIDTH: usize = 36;
const MIN_NAME_WIDTH: usize = 10;
const COUNT_WIDTH: usize = 10;
const SHARE_WIDTH: usize = 7;
const MIN_ESTIMATE_WIDTH: usize = 14;
const MAX_SPARKLINE_WIDTH: usize = 30;

pub fn render_counts(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let session = context.get_session();
    let pane = PaneBox::new(context, Pane::Counts, area);
    let Some(findings) = context.queries.findings.get_latest_result() else {
        pane.draw_border(canvas, "Counts", "");
        return canvas.mark_stale(area);
    };
    let size = format_count(findings.size.unit_count, findings.get_unit_noun());
    let inner = pane.draw_border(
        canvas,
        "Counts",
        &format!("{} in {size}", format_count(findings.totals.len(), "topic")),
    );
    if findings.totals.is_empty() {
        return canvas.draw_note(inner, NO_KEYWORDS);
    }
    let width = usize::from(inner.width);
    let names = session.topics.iter().map(|topic| &topic.definition.name);
    let name_width = measure_max_width(names).min(MAX_NAME_WIDTH).min(width / 3).max(MIN_NAME_WIDTH);
    let estimate_width =
        measure_max_width(findings.totals.iter().map(format_estimate)).max(MIN_ESTIMATE_WIDTH);
    let free_width = width.saturating_sub(name_width + COUNT_WIDTH + SHARE_WIDTH + estimate_width + 4);
    let period_count = findings.trend.as_ref().map_or(0, |trend| trend.grouping.groups.len());
    let sparkline_width = period_count.min(MAX_SPARKLINE_WIDTH).min(free_width * 3 / 5);
    let bar_width = free_width - sparkline_width;
    let heading = format!(
        "{:>matches_width$} share {:bar_width$}  {:estimate_width$}  {}",
        "matches, a guess",
        "",
        "estimate (90%)",
        if sparkline_width >= "trend".len() { "trend" } else { "" },
        matches_width = name_width + COUNT_WIDTH,
    );
    canvas.draw_line(inner, build_span(heading, MUTED));

    let max_share = find_max_share(&findings.totals);
    let build_counts = |name: &str, tally: &Tally, style, bar_width| {
        let count = format!("{:>COUNT_WIDTH$}", format_thousands(tally.matches.unit_count));
        let mut line = build_span(fit_text(name, name_width), style) + build_span(count, PLAIN);
        line.extend(build_share_bar(tally, max_share, bar_width));
        line
    };
    let build_row = |row: usize| {
        let name = &session.topics[row].definition.name;
        let style = if row == session.current_index { BOLD } else { PLAIN };
        let Some(index) = findings.find_topic(name) else { return build_span(name, MUTED).into() };
        let tally = &findings.totals[index];
        let mut line = build_counts(name, tally, style, bar_width);
        let estimate = format!("  {:estimate_width$}  ", format_estimate(tally));
        line.push_span(build_span(estimate, if tally.estimate.is_some() { BOLD } else { MUTED }));
        let trend = findings.trend.as_ref().filter(|_| sparkline_width > 0);
        line.extend(trend.map(|trend| {
            build_span(
                String::from_iter(fit_trend(&trend.tallies[index], sparkline_width).iter_cells(0, 1)),
                ACCENT,
            )
        }));
        line
    };
    let [_, rows, last_row] = split_rows(inner, [Length(1), Fill(1), Length(1)]);
    let cursor = &Cursor::new(session.current_index);
    let list =
        ListState { cursor, row_count: session.topics.len(), is_focused: context.is_focused(Pane::Counts) };
    canvas.draw_list(rows, list, |row| Action::ClickPane(Pane::Counts, Some(row)), build_row);
    canvas.draw_line(last_row, build_counts("no topic", &findings.count_unmatched(), MUTED, 0).style(MUTED));
    mark_if_stale(canvas, area, &context.queries.findings);
}

fn format_estimate(tally: &Tally) -> String {
    tally.estimate.map_or("not checked".into(), |estimate| {
        let [count, low, high] = [estimate.count, estimate.low, estimate.high].map(format_thousands);
        format!("{count} ({low}–{high})")
    })
}
