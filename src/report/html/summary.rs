//! The sections that compare the topics.

use maud::{Markup, html};

use super::common::{format_ratio, render_text};
use crate::analysis::{Breakdown, Tally};
use crate::metadata::{format_count, format_percentage, format_thousands};
use crate::report::charts::{
    MIN_RELIABLE_SIZE, describe_tally, find_max_share, render_bar, render_sparkline,
};
use crate::report::findings::Findings;

/// The number of columns of shares that fit a printed page. More continue in another table.
const MAX_MATRIX_COLUMN_COUNT: usize = 7;
const MAX_PAIR_COUNT: usize = 6;
/// Black text stays legible on it.
const MAX_SHADE_OPACITY: f64 = 0.5;

fn render_topic_link(findings: &Findings, index: usize) -> Markup {
    html! { a href={ "#topic-" (index + 1) } { (render_text(findings.subject.topics[index].get_name())) } }
}

/// The indices of the topics, by descending estimate or else matches.
fn rank_topics(totals: &[Tally]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..totals.len());
    let get_count =
        |tally: &Tally| tally.estimate.map_or(tally.matches.unit_count, |estimate| estimate.count);
    order.sort_by_key(|&index| std::cmp::Reverse(get_count(&totals[index])));
    order
}

pub fn render_counts(findings: &Findings) -> Markup {
    let totals = &findings.totals;
    let noun = findings.get_unit_noun();
    let max_share = find_max_share(totals);
    let has_estimates = totals.iter().any(|tally| tally.estimate.is_some());
    let unmatched = findings.count_unmatched();
    html! {
        section #counts {
            h2 { "How many " (noun) "s are about each topic" }
            table {
                thead { tr {
                    th { "Topic" }
                    th.chart {}
                    th.number colspan="2" { "Matches" small { "a first guess" } }
                    th.number { "Estimated count" small { "with 90% interval" } }
                    @if let Some(period) = findings.trend.as_ref().and_then(|trend| trend.grouping.period) {
                        th.spark { "Trend" small { "share by " (period.as_str()) } }
                    }
                } }
                tbody { @for index in rank_topics(totals) { tr {
                    @let tally = &totals[index];
                    th { (render_topic_link(findings, index)) }
                    td.chart { (render_bar(tally, max_share)) }
                    td.number { (format_percentage(tally.compute_match_share())) }
                    td.number.note { (format_thousands(tally.matches.unit_count)) }
                    td.number {
                        @if let Some(estimate) = tally.estimate {
                            strong { (format_thousands(estimate.count)) } " "
                            span.note { (format_thousands(estimate.low)) " to " (format_thousands(estimate.high)) }
                        } @else {
                            span.note { "not checked" }
                        }
                    }
                    @if let Some(trend) = &findings.trend { td.spark { (render_sparkline(&trend.tallies[index])) } }
                } } }
                tfoot { tr {
                    th colspan="2" { "No topic" }
                    td.number { (format_percentage(unmatched.compute_match_share())) }
                    td.number { (format_thousands(unmatched.matches.unit_count)) }
                } }
            }
            p.caption {
                span.key.matches {} "A match is a " (noun) " that scores above the topic's threshold. "
                "The number of matches is a guess, and can be off by a factor of two. "
                @if has_estimates {
                    span.key.estimate {} "An estimate comes from a blind sample that was read and judged: quote it, with its interval."
                } @else {
                    "No topic has been checked against a blind sample, so none has a count to quote."
                }
            }
        }
    }
}

/// Topics are rows, unless there are fewer of them than groups and the groups would not fit.
pub fn render_matrix(findings: &Findings, Breakdown { grouping, tallies }: &Breakdown) -> Markup {
    let groups = &grouping.groups;
    let is_transposed = groups.len() > MAX_MATRIX_COLUMN_COUNT.max(tallies.len());
    let mut axes = [rank_topics(&findings.totals), Vec::from_iter(0..groups.len())];
    axes.rotate_left(usize::from(is_transposed));
    let [rows, columns] = axes;
    let is_reliable = |tally: &&Tally| tally.total.unit_count >= MIN_RELIABLE_SIZE;
    let max_shares = tallies.iter().map(|row| row.iter().filter(is_reliable).map(Tally::compute_match_share));
    let max_shares = Vec::from_iter(max_shares.map(|shares| shares.fold(f64::MIN_POSITIVE, f64::max)));
    let render_heading = |index: usize, is_group: bool| match is_group {
        true => html! {
            (render_text(groups[index].get_display_label()))
            small { "of " (format_thousands(groups[index].size.unit_count)) }
        },
        false => render_topic_link(findings, index),
    };
    let render_cell = |topic_index: usize, group_index: usize| {
        let tally = &tallies[topic_index][group_index];
        let fraction =
            if is_reliable(&tally) { tally.compute_match_share() / max_shares[topic_index] } else { 0.0 };
        html! {
            td style=(format!("--shade:{:.2}", MAX_SHADE_OPACITY * fraction.powi(2))) title=(describe_tally(tally)) {
                (format_percentage(tally.compute_match_share())) " "
                span.note { (format_thousands(tally.matches.unit_count)) }
            }
        }
    };
    html! {
        section.groups {
            h2 { "By " (render_text(&grouping.column_name)) }
            @for columns in columns.chunks(MAX_MATRIX_COLUMN_COUNT) {
                table.matrix.transposed[is_transposed] {
                    thead { tr { th {} @for &column in columns { th { (render_heading(column, !is_transposed)) } } } }
                    tbody { @for &row in &rows { tr {
                        th { (render_heading(row, is_transposed)) }
                        @for &column in columns {
                            (if is_transposed { render_cell(column, row) } else { render_cell(row, column) })
                        }
                    } } }
                }
            }
            p.caption {
                "The share of each group's " (findings.get_unit_noun()) "s that match, and their number. "
                "Shading compares the groups within one topic."
                @if groups.iter().any(|group| group.size.unit_count < MIN_RELIABLE_SIZE) {
                    " A group of fewer than " (MIN_RELIABLE_SIZE) " is not shaded."
                }
            }
        }
    }
}

pub fn render_overlap(findings: &Findings) -> Markup {
    let pairs = &findings.coverage.pairs;
    let noun = findings.get_unit_noun();
    html! {
        @if findings.totals.len() > 1 {
            section #overlap {
                h2 { "Overlap" }
                @if pairs.is_empty() {
                    p { "No " (noun) " matches more than one topic." }
                } @else {
                    table {
                        thead { tr { th { "Matches of" } th { "that also match" } th.chart {} th colspan="2" {} } }
                        tbody { @for pair in pairs.iter().take(MAX_PAIR_COUNT) { tr {
                            @let overlap = findings.measure_overlap(pair);
                            @let tally = overlap.tally;
                            @let [smaller, larger] = overlap.topics;
                            th { (render_topic_link(findings, smaller)) }
                            th { (render_topic_link(findings, larger)) }
                            td.chart { (render_bar(&tally, 1.0)) }
                            td.number { (format_percentage(tally.compute_match_share())) }
                            td.number.note { (format_ratio(&tally)) }
                        } } }
                    }
                    @if pairs.len() > MAX_PAIR_COUNT {
                        p.caption { "Not shown: " (format_count(pairs.len() - MAX_PAIR_COUNT, "pair")) " with fewer " (noun) "s in common." }
                    }
                }
            }
        }
    }
}
