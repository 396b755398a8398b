//! The pairs of topics that share the most matches.

use super::common::*;
use super::tally::format_ratio;
use crate::analysis::TopicPair;
use crate::metadata::format_percentage;
use crate::report::Findings;

const MAX_NAME_WIDTH: usize = 22;

pub fn render_overlap(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let inner = canvas.draw_box(area, "Overlap", "", false);
    let Some(findings) = context.queries.findings.get_latest_result() else { return };
    if findings.coverage.pairs.is_empty() {
        canvas.draw_note(inner, &format!("No {} matches more than one topic.", findings.get_unit_noun()));
    }
    let build_row = |pair| {
        let tally = findings.measure_overlap(pair).tally;
        build_span(format!("{} ", describe_pair(findings, pair, 5)), PLAIN)
            + build_span(format_ratio(&tally), MUTED)
    };
    canvas.draw_lines(inner, findings.coverage.pairs.iter().take(inner.height.into()).map(build_row));
    mark_if_stale(canvas, area, &context.queries.findings);
}

/// The current topic's largest overlap, for a screen without room for the pane.
pub fn summarize_overlap(context: ViewContext) -> Option<String> {
    let findings = context.queries.findings.get_latest_result()?;
    let index = findings.find_topic(&context.get_definition().name)?;
    let pair = findings.coverage.pairs.iter().find(|pair| pair.topics.contains(&index))?;
    Some(format!("overlap: {}", describe_pair(findings, pair, 0)))
}

fn describe_pair(findings: &Findings, pair: &TopicPair, share_width: usize) -> String {
    let overlap = findings.measure_overlap(pair);
    let [smaller, larger] =
        overlap.topics.map(|index| fit_text(findings.subject.topics[index].get_name(), MAX_NAME_WIDTH));
    let share = format_percentage(overlap.tally.compute_match_share());
    format!("{share:>share_width$} of {} is also {}", smaller.trim_end(), larger.trim_end())
}
