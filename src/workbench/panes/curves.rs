//! The ROC and precision-recall curves. They serve to choose a threshold, so only dev labels are used.

use super::common::*;
use crate::stats::OperatingPoint;
use crate::topic::{Decision, Score};
use crate::workbench::widgets::plot::{Plot, PlotPoint, UNIT_AXIS};

/// Measured on the dev labels or, without labels, estimated from the blind checks.
pub struct Curve {
    /// What it is measured on, with the number of documents.
    pub source: String,
    /// At the current threshold.
    pub current: OperatingPoint,
    points: Vec<OperatingPoint>,
    is_stale: bool,
}

pub fn compute_curve(context: ViewContext) -> Option<Curve> {
    let queries = context.queries;
    let threshold = context.get_ranked_result().and(context.get_threshold())?;
    let is_match = |ranking_key| Decision::new(threshold).is_match(Score::from_ranking_key(ranking_key));
    if let Some(metrics) = context.get_label_metrics() {
        let ranking = metrics.dev_ranking.as_ref()?;
        let label = &context.get_model()?.get_documents().get_labels()[metrics.label];
        let guess = if context.is_label_guessed() { ", a guessed label" } else { "" };
        let match_flags = metrics.dev.scores.iter().copied().map(is_match);
        return Some(Curve {
            source: format!(
                "on dev: {} of {} are “{label}”{guess}",
                ranking.positive_count,
                metrics.dev.scores.len()
            ),
            current: OperatingPoint::from_matches(threshold, match_flags, &metrics.dev.relevance_labels),
            points: ranking.iter_curve().collect(),
            is_stale: queries.label_metrics.get_current_result().is_none(),
        });
    }
    let estimate = queries.estimate.get_latest_result()?.as_ref()?;
    let nearest = estimate.curve.iter().rfind(|point| is_match(point.threshold));
    let current = OperatingPoint {
        threshold,
        recall: estimate.recall.value,
        precision: estimate.precision.value,
        false_positive_rate: nearest.map_or(0.0, |point| point.false_positive_rate),
    };
    let is_stale = queries.estimate.get_current_result().is_none();
    let source = format!("by checks: {} judged", estimate.judged_count);
    Some(Curve { source, current, points: estimate.curve.clone(), is_stale })
}

pub fn render_roc(curve: &Curve, canvas: &mut Canvas, area: Rect) {
    let project = |point: &OperatingPoint| PlotPoint { x: point.false_positive_rate, y: point.recall };
    let mut points = vec![PlotPoint { x: 0.0, y: 0.0 }];
    points.extend(curve.points.iter().map(project).chain([PlotPoint { x: 1.0, y: 1.0 }]));
    let inner = canvas.draw_box(area, "ROC", "recall", false);
    canvas.draw_footnote(area, "false positive rate →", MUTED);
    render_plot(&points, project(&curve.current), canvas, inner);
    curve.is_stale.then(|| canvas.mark_stale(area));
}

pub fn render_precision_recall(curve: &Curve, canvas: &mut Canvas, area: Rect) {
    let project = |point: &OperatingPoint| PlotPoint { x: point.recall, y: point.precision };
    let inner = canvas.draw_box(area, "Precision", "● now", false);
    canvas.draw_footnote(area, "recall →", MUTED);
    render_plot(&Vec::from_iter(curve.points.iter().map(project)), project(&curve.current), canvas, inner);
    curve.is_stale.then(|| canvas.mark_stale(area));
}

fn render_plot(points: &[PlotPoint], marker: PlotPoint, canvas: &mut Canvas, area: Rect) {
    let Some(plot) = Plot::new(UNIT_AXIS, UNIT_AXIS, canvas, area) else { return };
    plot.draw_curve(points, canvas);
    plot.draw_marker(marker, canvas);
}
