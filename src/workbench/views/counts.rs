//! The Counts page: every topic's count, and the selected topic by group and over time.

use crate::workbench::panes::{counts, groups, overlap, trend};
use crate::workbench::widgets::prelude::*;

pub const PAGE: Page = Page {
    name: "Counts",
    panes: &[Pane::Counts, Pane::Groups],
    scopes: &[Scope::Counts],
    queries: &[Query::Findings],
    ..Page::DEFAULT
};

/// From this width, the overlaps have a pane of their own.
const MIN_WIDE_WIDTH: u16 = 140;
/// Borders, the heading and the row of what matches no topic.
const COUNTS_EXTRA_ROW_COUNT: usize = 4;
const MIN_WIDE_COUNTS_HEIGHT: u16 = 12;

pub fn render_page(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let is_wide = area.width >= MIN_WIDE_WIDTH;
    let height = (context.count_rows(Pane::Counts) + COUNTS_EXTRA_ROW_COUNT)
        .min(usize::from(area.height) * 11 / 20) as u16;
    let [top, bottom] = split_rows(
        area,
        [Length(if is_wide { height.max(MIN_WIDE_COUNTS_HEIGHT) } else { height }), Fill(1)],
    );
    let [counts_area, overlap_area] = split_columns(top, [Fill(2), Fill(u16::from(is_wide))]);
    counts::render_counts(context, canvas, if is_wide { counts_area } else { top });
    if is_wide {
        overlap::render_overlap(context, canvas, overlap_area);
    } else if let Some(summary) = overlap::summarize_overlap(context) {
        canvas.draw_footnote(top, &summary, MUTED);
    }
    let [groups_area, trend_area] = split_columns(bottom, [Fill(11), Fill(9)]);
    groups::render_groups(context, canvas, groups_area);
    trend::render_trend(context, canvas, trend_area);
}
