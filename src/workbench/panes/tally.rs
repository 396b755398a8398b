//! Parts that the panes of the Counts page share.

use super::common::*;
use crate::analysis::{Tally, list_trend_shares};
use crate::metadata::format_percentage;
use crate::report::Findings;

pub struct TrendShares {
    /// `None` where a period has too few documents.
    pub shares: Vec<Option<f64>>,
    pub max_share: f64,
}

impl TrendShares {
    /// The cell of each column in one row of a chart of `height` rows. Row 0 is the lowest.
    pub fn iter_cells(&self, row: usize, height: usize) -> impl Iterator<Item = &'static str> {
        self.shares.iter().map(move |share| match share {
            Some(share) => format_bar_cell((share / self.max_share * height as f64) as f32 - row as f32),
            None if row == 0 => "·",
            None => " ",
        })
    }
}

/// The latest counts, and the index in them of the current topic.
pub fn find_current_topic(context: ViewContext<'_>) -> Option<(&Findings, usize)> {
    let findings = context.queries.findings.get_latest_result()?;
    Some((findings, findings.find_topic(&context.get_definition().name)?))
}

/// The match share in five columns, and a bar of `bar_width` columns on a scale to `max_share`.
pub fn build_share_bar(tally: &Tally, max_share: f64, bar_width: usize) -> [Span<'static>; 2] {
    let share = tally.compute_match_share();
    [
        build_span(format!(" {:>5} ", format_percentage(share)), PLAIN),
        build_span(format_bar((share / max_share) as f32, bar_width), ACCENT),
    ]
}

/// `120/1,000`.
pub fn format_ratio(tally: &Tally) -> String {
    format!("{}/{}", format_thousands(tally.matches.unit_count), format_thousands(tally.total.unit_count))
}

/// The share of each period or, if there are more than `max_count`, of each run of adjacent periods.
pub fn fit_trend(tallies: &[Tally], max_count: usize) -> TrendShares {
    let merge_run = |run: &[Tally]| {
        let mut sum = Tally::default();
        sum.total.unit_count = run.iter().map(|tally| tally.total.unit_count).sum();
        sum.matches.unit_count = run.iter().map(|tally| tally.matches.unit_count).sum();
        sum
    };
    let runs = tallies.chunks(tallies.len().div_ceil(max_count.max(1)).max(1));
    let shares = list_trend_shares(&Vec::from_iter(runs.map(merge_run)));
    TrendShares { max_share: shares.iter().flatten().copied().fold(0.0, f64::max), shares }
}

/// The end of a scale for the match shares. It is positive.
pub fn find_max_share(tallies: &[Tally]) -> f64 {
    tallies.iter().map(Tally::compute_match_share).fold(f64::MIN_POSITIVE, f64::max)
}
