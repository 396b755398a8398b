//! Held-out AUC by round against a label or, without one, the blind estimate and keyword stability.

use super::check_sample::draw_intervals;
use super::common::*;
use super::round_chart::render_round_chart;
use crate::workbench::queries::{LabelMetrics, TopicResult};

const TITLE: &str = "Held-out AUC";
const LEGEND_WIDTH: u16 = 21;
/// With fewer test documents of either class, an AUC is flagged as unreliable.
const MIN_CLASS_SIZE: usize = 10;

pub fn render_metrics(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let has_labels = context.get_model().is_some_and(|model| !model.get_documents().get_labels().is_empty());
    match (context.get_ranked_result(), context.queries.label_metrics.get_latest_result()) {
        (Some(_), _) if let Some(metrics) = context.get_label_metrics() => {
            render_labeled(context, metrics, canvas, area)
        }
        (Some(_), None) if has_labels => _ = canvas.draw_box(area, TITLE, "", false),
        (Some(result), _) => render_unlabeled(context, result, canvas, area),
        _ => _ = canvas.draw_box(area, TITLE, "", false),
    }
    if has_labels {
        canvas.add_click_region(get_row(area, 0), Action::OpenMenu(MenuKind::Label));
    }
    if context.get_ranked_result().is_some() {
        mark_if_stale(canvas, area, &context.queries.label_metrics);
    }
}

/// The same figures on one line, for a small screen.
pub fn render_metrics_line(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let Some(result) = context.get_ranked_result() else { return };
    let title =
        |detail: String| build_span(format!(" {TITLE} "), BOLD) + build_span(format!("· {detail}  "), PLAIN);
    let queries = context.queries;
    if let Some(metrics) = context.get_label_metrics() {
        let auc = metrics.rounds.get(result.round_index).and_then(|round| round.test).map(|test| test.auc);
        let style = if queries.label_metrics.is_pending() { MUTED } else { get_auc_style(context) };
        let line = title(describe_label(context, result, metrics))
            + build_span(format!("● test {} ", format_metric(auc)), style)
            + build_span(describe_previous_auc(context), MUTED)
            + describe_sample(metrics);
        canvas.draw_button(area, line, Action::OpenMenu(MenuKind::Label));
    } else if let Some(Some(estimate)) = queries.estimate.get_latest_result() {
        let [value, low, high] =
            [estimate.auc.value, estimate.auc.low, estimate.auc.high].map(|auc| format_fraction(auc, 2));
        let line = title(format_count(estimate.judged_count, "blind check"))
            + build_span(value, if queries.estimate.is_pending() { MUTED } else { KEY })
            + build_span(format!("  90% interval {low}–{high}"), MUTED);
        canvas.draw_line(area, line);
    } else if queries.label_metrics.get_latest_result().is_some() {
        canvas.draw_line(
            area,
            title("unknown".into()) + build_span("a blind check in 2 Review measures it", MUTED),
        );
    }
}

fn describe_previous_auc(context: ViewContext) -> String {
    let auc = context.get_previous_state().and_then(|previous| previous.auc);
    auc.map_or(" ".into(), |auc| format!("(was {})  ", format_fraction(auc, 3)))
}

fn describe_label(context: ViewContext, result: &TopicResult, metrics: &LabelMetrics) -> String {
    let label = &result.get_model().get_documents().get_labels()[metrics.label];
    format!("{label}{}", if context.is_label_guessed() { ", a guessed label" } else { "" })
}

fn describe_sample(&LabelMetrics { test_count, test_positive_count, .. }: &LabelMetrics) -> Span<'static> {
    let [positives, total] = [test_positive_count, test_count].map(format_thousands);
    if test_positive_count.min(test_count - test_positive_count) < MIN_CLASS_SIZE {
        return build_span(format!("unreliable: {positives} of {total} have the label"), WARNING);
    }
    build_span(format!("{positives} of {total} have the label"), MUTED)
}

/// The AUC against a guessed label is not emphasized.
fn get_auc_style(context: ViewContext) -> Style {
    if context.is_label_guessed() { PLAIN } else { KEY }
}

fn render_labeled(context: ViewContext, metrics: &LabelMetrics, canvas: &mut Canvas, area: Rect) {
    let Some(result) = context.get_ranked_result() else { return };
    let inner = canvas.draw_box(area, TITLE, &describe_label(context, result, metrics), false);
    let sample = describe_sample(metrics);
    canvas.draw_footnote(area, &sample.content, sample.style);
    let caveat = "Not the topic's quality, unless it means this label. L chooses one, or none.";
    let inner =
        if context.is_label_guessed() { canvas.draw_paragraph(inner, caveat, WARNING) } else { inner };
    let round_index = result.round_index.min(metrics.rounds.len() - 1);
    let round = &metrics.rounds[round_index];
    if round.test.is_none() && round.dev_auc.is_none() {
        return canvas.draw_note(inner, "AUC needs held-out documents both with and without this label.");
    }
    let baselines = context.queries.baseline_aucs.get_current_result();
    let build_baseline = |name, auc: Option<Option<f64>>| {
        Line::styled(format!("{name} {}", auc.map_or("   …".into(), format_metric)), MUTED)
    };
    let auc = format_metric(round.test.map(|test| test.auc));
    let average_precision = format_metric(round.test.map(|test| test.average_precision));
    let mut legend = vec![
        build_span(format!("● test  {auc}"), get_auc_style(context))
            + build_span(format!(" AP {average_precision}"), PLAIN),
        Line::from(format!("○ dev   {}", format_metric(round.dev_auc))),
        build_baseline("╌ dense", baselines.map(|aucs| aucs.dense)),
        build_baseline("┈ words", baselines.map(|aucs| aucs.keyword_search)),
    ];
    if inner.height >= 9 {
        let notes = "\nAP: average precision\ndense: with λ = 0\nwords: a text search\nfor the keywords";
        legend.extend(notes.lines().map(|note| Line::styled(note, MUTED)));
    }
    let chart = Rect { width: inner.width.saturating_sub(LEGEND_WIDTH + 1), ..inner };
    canvas.draw_lines(skip_columns(inner, usize::from(chart.width) + 1), legend);
    render_round_chart(metrics, baselines, round_index, canvas, chart);
}

fn render_unlabeled(context: ViewContext, result: &TopicResult, canvas: &mut Canvas, area: Rect) {
    let rest = if let Some(Some(estimate)) = context.queries.estimate.get_latest_result() {
        let inner = canvas.draw_box(area, TITLE, &format_count(estimate.judged_count, "blind check"), false);
        let rest = draw_intervals(estimate, canvas, inner);
        mark_if_stale(canvas, area, &context.queries.estimate);
        skip_rows(rest, usize::from(rest.height > 4))
    } else {
        let inner = canvas.draw_box(area, "Stability", "not accuracy", false);
        canvas.draw_footnote(area, "for AUC, judge documents in 2 Review", MUTED);
        inner
    };
    let stability = match context.queries.stability.get_current_result() {
        Some(Some(stability)) => stability,
        Some(None) => return canvas.draw_note(rest, "Stability needs two keywords that match documents."),
        None => return canvas.draw_note(rest, "Leaving out each keyword in turn…"),
    };
    let summary = build_span(format!("{:.0}%", 100.0 * stability.mean_retention), KEY)
        + build_span(" of matches stay without one keyword", PLAIN);
    let keywords = &result.distillation.definition.keywords;
    let bar_width = usize::from(rest.width).saturating_sub(30).min(20);
    let rows = stability.ablations.iter().map(|ablation| {
        build_span("without ", MUTED)
            + build_span(fit_text(&keywords[ablation.keyword_index].to_string(), 16), PLAIN)
            + build_span(format_bar(ablation.retention as f32, bar_width), ACCENT)
            + build_span(format!(" {:3.0}%", 100.0 * ablation.retention), MUTED)
    });
    canvas.draw_lines(rest, [summary].into_iter().chain(rows));
}
