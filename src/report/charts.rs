//! Charts as inline SVG. The page's style sheet gives the colors.

use maud::{Markup, html};

use crate::analysis::{Grouping, Tally, list_trend_shares};
use crate::metadata::{format_percentage, format_thousands, round_step_up};

/// The share of a smaller group is too uncertain to read, and is drawn hollow.
pub const MIN_RELIABLE_SIZE: usize = 20;
const GRID_LINE_COUNT: f64 = 4.0;
/// The approximate width of a character of an axis label, with its share of the gap between labels.
const LABEL_CHARACTER_WIDTH: f64 = 7.5;
/// A chart with more periods has neither a point nor a denominator for each.
const MAX_DETAILED_PERIOD_COUNT: usize = 60;
const SIZE_STRIP_HEIGHT: f64 = 22.0;

/// Maps periods and shares to a rectangle.
struct Plot {
    left: f64,
    width: f64,
    top: f64,
    bottom: f64,
    period_count: usize,
    max_share: f64,
}

impl Plot {
    fn get_step(&self) -> f64 {
        self.width / self.period_count.max(1) as f64
    }

    fn to_x(&self, index: usize) -> f64 {
        round_coordinate(self.left + (index as f64 + 0.5) * self.get_step())
    }

    fn to_y(&self, share: f64) -> f64 {
        round_coordinate(self.bottom - (self.bottom - self.top) * share / self.max_share)
    }

    /// A line of the match shares, which breaks at a period without one. An isolated period is a dot.
    fn trace_line(&self, shares: &[Option<f64>]) -> String {
        let format_point = |index: usize| {
            let point = format!("{} {}", self.to_x(index), self.to_y(shares[index]?));
            let is_connected = index > 0 && shares[index - 1].is_some();
            Some(if is_connected { format!("L{point}") } else { format!("M{point}h0") })
        };
        (0..shares.len()).filter_map(format_point).collect()
    }
}

fn round_coordinate(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// Without the empty periods, which have no share.
fn iter_periods(tallies: &[Tally]) -> impl Iterator<Item = (usize, &Tally)> {
    tallies.iter().enumerate().filter(|(_, tally)| tally.total.unit_count > 0)
}

/// The end of a scale for `tallies`. It is positive.
pub fn find_max_share<'a>(tallies: impl IntoIterator<Item = &'a Tally>) -> f64 {
    tallies
        .into_iter()
        .map(Tally::compute_max_share)
        .reduce(f64::max)
        .filter(|&share| share > 0.0)
        .unwrap_or(1.0)
}

/// `12% match (120 of 1,000); estimated 9.0% to 14%`.
pub fn describe_tally(tally: &Tally) -> String {
    let interval = tally.estimate.map_or_default(|estimate| {
        let [low, high] = [estimate.low, estimate.high].map(|count| format_percentage(tally.to_share(count)));
        format!("; estimated {low} to {high}")
    });
    let [matches, total] = [tally.matches, tally.total].map(|size| format_thousands(size.unit_count));
    format!("{} match ({matches} of {total}){interval}", format_percentage(tally.compute_match_share()))
}

/// A bar of the match share, under the estimate and its interval.
pub fn render_bar(tally: &Tally, max_share: f64) -> Markup {
    let to_x = |count| format!("{}%", round_coordinate(100.0 * tally.to_share(count) / max_share));
    html! {
        svg.bar width="100%" height="16" role="img" aria-label=(describe_tally(tally)) {
            rect.matches y="2" height="12" rx="2" width=(to_x(tally.matches.unit_count)) {}
            @if let Some(estimate) = tally.estimate {
                line.interval x1=(to_x(estimate.low)) x2=(to_x(estimate.high)) y1="8" y2="8" {}
                circle.estimate cx=(to_x(estimate.count)) cy="8" r="4" {}
            }
        }
    }
}

/// The match shares, on a scale from zero to their maximum.
pub fn render_sparkline(tallies: &[Tally]) -> Markup {
    let shares = list_trend_shares(tallies);
    let max_share = shares.iter().flatten().copied().fold(f64::MIN_POSITIVE, f64::max);
    let plot =
        Plot { left: 0.0, width: 110.0, top: 2.0, bottom: 23.0, period_count: tallies.len(), max_share };
    html! {
        svg.sparkline viewBox="0 0 110 24" width="110" height="24" aria-hidden="true" {
            line.grid x2=(plot.width) y1=(plot.bottom) y2=(plot.bottom) {}
            path.line d=(plot.trace_line(&shares)) {}
        }
    }
}

/// The share in each period, above a strip of the periods' sizes.
pub fn render_trend(grouping: &Grouping, tallies: &[Tally], unit_noun: &str) -> Markup {
    let shares = list_trend_shares(tallies);
    let top_share =
        find_max_share(tallies.iter().zip(&shares).filter_map(|(tally, share)| share.and(Some(tally))));
    let grid_step = round_step_up(top_share / GRID_LINE_COUNT);
    let grid_count = (top_share / grid_step).ceil() as usize;
    let max_share = (grid_count as f64 * grid_step).min(1.0);
    let plot =
        Plot { left: 70.0, width: 700.0, top: 10.0, bottom: 150.0, period_count: tallies.len(), max_share };
    let label_length = grouping.groups.iter().map(|group| group.label.len()).max().unwrap_or(1);
    let label_stride =
        ((label_length as f64 * LABEL_CHARACTER_WIDTH / plot.get_step()).ceil() as usize).max(1);
    let max_size = tallies.iter().map(|tally| tally.total.unit_count).max().unwrap_or(0).max(1);
    let has_size_labels = format_thousands(max_size).len() as f64 * LABEL_CHARACTER_WIDTH <= plot.get_step();
    let strip_bottom = plot.bottom + 42.0 + SIZE_STRIP_HEIGHT;
    let is_detailed = tallies.len() <= MAX_DETAILED_PERIOD_COUNT;
    html! {
        svg.trend viewBox={ "0 0 800 " (strip_bottom + 2.0) } role="img" aria-label="The share of matches in each period" {
            @for share in (0..=grid_count).map(|index| (index as f64 * grid_step).min(1.0)) {
                line.grid x1=(plot.left) x2=(plot.left + plot.width) y1=(plot.to_y(share)) y2=(plot.to_y(share)) {}
                text.end x=(plot.left - 8.0) y=(plot.to_y(share) + 4.0) { ((share * 1e6).round() / 1e4) "%" }
            }
            @for (index, group) in grouping.groups.iter().enumerate().step_by(label_stride) {
                text x=(plot.to_x(index)) y=(plot.bottom + 18.0) { (group.label) }
            }
            path.line d=(plot.trace_line(&shares)) {}
            text.end x=(plot.left - 8.0) y=(strip_bottom - 2.0) { (unit_noun) "s" }
            @if !has_size_labels {
                text.end x=(plot.left - 8.0) y=(strip_bottom - 15.0) { "up to " (format_thousands(max_size)) }
            }
            @for (index, tally) in iter_periods(tallies) {
                @let x = plot.to_x(index);
                @let height = round_coordinate(SIZE_STRIP_HEIGHT * tally.total.unit_count as f64 / max_size as f64);
                @let width = round_coordinate(0.7 * plot.get_step());
                g {
                    title { (grouping.groups[index].label) ": " (describe_tally(tally)) }
                    rect.size x=(round_coordinate(x - width / 2.0)) y=(round_coordinate(strip_bottom - height)) width=(width) height=(height) {}
                    @if has_size_labels {
                        text x=(x) y=(round_coordinate(strip_bottom - height - 4.0)) { (format_thousands(tally.total.unit_count)) }
                    }
                    @if let Some(estimate) = shares[index].and(tally.estimate) {
                        @let [count, low, high] = [estimate.count, estimate.low, estimate.high].map(|count| plot.to_y(tally.to_share(count)));
                        line.interval x1=(x) x2=(x) y1=(low) y2=(high) {}
                        circle.estimate cx=(x) cy=(count) r=(if is_detailed { 3.5 } else { 1.0 }) {}
                    }
                    @if is_detailed && tally.compute_match_share() <= max_share {
                        circle.point.small[tally.total.unit_count < MIN_RELIABLE_SIZE] cx=(x) cy=(plot.to_y(tally.compute_match_share())) r="3" {}
                    }
                }
            }
        }
    }
}
