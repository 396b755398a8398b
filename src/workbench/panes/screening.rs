//! Most-likely-first reading: the next document, the recall with its stopping test, and found against read.

use super::common::*;
use super::mark_candidate::render_question;
use crate::screening::{MAX_STOPPING_ERROR, ReadingProgress, ScreeningStatus, TARGET_RECALL};
use crate::workbench::widgets::plot::{Plot, PlotPoint};

pub fn render_candidate(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let candidate = context.queries.screening.get_current_result().map(|status| status.next_document);
    let note = "Every document is marked or skipped.";
    render_question(context, Pane::ScreeningCandidate, candidate, note, canvas, area);
}

fn get_status(context: ViewContext<'_>) -> Option<&ScreeningStatus> {
    context.queries.screening.get_latest_result().filter(|_| context.get_ranked_result().is_some())
}

/// Rounds down, so that a bound is never overstated.
fn format_recall(recall: f64) -> String {
    format!("{}%", (100.0 * recall).floor())
}

pub fn render_recall(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let inner = canvas.draw_box(area, "Recall", "most likely first", false);
    let Some((ScreeningStatus { progress, estimate, .. }, model)) =
        get_status(context).zip(context.get_model())
    else {
        return;
    };
    let total_count = model.get_documents().len();
    let [read, total, found] =
        [total_count.saturating_sub(progress.unread_count), total_count, progress.found_count]
            .map(format_thousands);
    let target = format_recall(TARGET_RECALL);
    let recall = estimate.recall.map_or("Recall: not known yet".into(), |recall| {
        format!("Recall about {}, at least {}", format_recall(recall), format_recall(estimate.min_recall))
    });
    let lines = [
        build_span(format!("✓ {found} found"), POSITIVE)
            + build_span(format!(", {read} of {total} read"), PLAIN),
        recall.into(),
        Line::styled(
            format!("At most {} more relevant", format_thousands(estimate.max_missing_count)),
            MUTED,
        ),
        if estimate.can_stop {
            Line::styled(format!("You can stop: {target} are found"), POSITIVE.bold())
        } else {
            Line::styled(format!("Read on until at least {target}"), ACCENT)
        },
    ];
    let rest = canvas.draw_lines(inner, lines);
    let note = format!(
        "“At least” is a hypergeometric test on your latest marks. It stops a reading too early in under {} of cases, \
         if the order is no worse than random. Held-out documents are offered too, and then leave the test metrics.",
        format_recall(MAX_STOPPING_ERROR)
    );
    canvas.draw_note(skip_rows(rest, 1), &note);
    mark_if_stale(canvas, area, &context.queries.screening);
}

pub fn render_curve(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let inner = canvas.draw_box(area, "Found against read", "", false);
    let Some(ReadingProgress { outcomes, .. }) = get_status(context).map(|status| &status.progress) else {
        return;
    };
    if outcomes.is_empty() {
        return canvas.draw_note(inner, "The curve levels off when few remain.");
    }
    let total_count = outcomes.iter().filter(|&&is_relevant| is_relevant).count().max(1);
    let mut found_count = 0.0;
    let mut points = vec![PlotPoint { x: 0.0, y: 0.0 }];
    for (&is_relevant, read_count) in outcomes.iter().zip(1..) {
        found_count += f64::from(is_relevant);
        points.push(PlotPoint {
            x: f64::from(read_count) / outcomes.len() as f64,
            y: found_count / total_count as f64,
        });
    }
    let read = format!("{} read", format_thousands(outcomes.len()));
    if let Some(plot) = Plot::new(["0", "", &read], ["0", "", &format_thousands(total_count)], canvas, inner)
    {
        plot.draw_curve(&points, canvas);
    }
}
