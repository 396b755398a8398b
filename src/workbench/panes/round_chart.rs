//! AUC by round, with a line for each baseline.

use super::common::*;
use crate::workbench::queries::{BaselineAucs, LabelMetrics};

const AXIS_WIDTH: usize = 5;
/// A narrower range would make noise look like change.
const MIN_AUC_RANGE: f64 = 0.01;
/// The keyword search is omitted if it is further below the other values, which it would flatten.
const MAX_BASELINE_GAP: f64 = 0.03;

pub fn render_round_chart(
    metrics: &LabelMetrics,
    baselines: Option<&BaselineAucs>,
    selected_round: usize,
    canvas: &mut Canvas,
    area: Rect,
) {
    let height = usize::from(area.height).saturating_sub(1);
    let plot = skip_columns(area, AXIS_WIDTH);
    if height < 2 || plot.width < 4 {
        return;
    }
    let test = Vec::from_iter(metrics.rounds.iter().map(|round| round.test.map(|test| test.auc)));
    let dev = Vec::from_iter(metrics.rounds.iter().map(|round| round.dev_auc));
    let dense = baselines.and_then(|aucs| aucs.dense);
    let search = baselines.and_then(|aucs| aucs.keyword_search);
    let values = test.iter().chain(&dev).chain([&dense]).flatten().copied();
    let min = values.clone().fold(1.0, f64::min);
    let min = search.filter(|auc| min - auc < MAX_BASELINE_GAP).map_or(min, |auc| auc.min(min));
    let max = values.chain(search).fold(0.0, f64::max);
    let high = (max + (MIN_AUC_RANGE - (max - min)).max(0.0) / 2.0).min(1.0);
    let low = min.min(high - MIN_AUC_RANGE);
    let find_row = |auc: f64| ((high - auc) / (high - low) * (height - 1) as f64).round() as usize;

    for row in 0..height {
        let auc = high - (high - low) * row as f64 / (height - 1) as f64;
        let has_tick = row == 0 || row == height - 1 || height > 6 && row == height / 2;
        let label = if has_tick { format_fraction(auc, 3) + "┤" } else { "    │".into() };
        canvas.draw_line(get_row(area, row), build_span(label, MUTED));
    }
    let mut draw_at = |column: usize, row: usize, text: &str, style| {
        canvas.draw_line(skip_columns(get_row(plot, row), column), build_span(text, style));
    };
    for (auc, dash) in [(search, "┈"), (dense, "╌")] {
        if let Some(auc) = auc.filter(|auc| *auc >= low) {
            draw_at(0, find_row(auc), &dash.repeat(plot.width.into()), MUTED);
        }
    }

    let width = usize::from(plot.width) - 2;
    let spacing = (width / (test.len() - 1).max(1)).min(8);
    let find_column = |round| if spacing > 0 { round * spacing } else { round * width / (test.len() - 1) };
    for (round, aucs) in test.array_windows().enumerate().filter(|_| spacing > 1) {
        let [Some(from), Some(to)] = aucs.map(|auc| auc.map(find_row)) else { continue };
        let start = find_column(round);
        let corner = start + spacing / 2;
        draw_at(start, from, &"─".repeat(spacing / 2), ACCENT);
        draw_at(corner, to, &"─".repeat(spacing - spacing / 2), ACCENT);
        (from.min(to)..from.max(to)).for_each(|row| draw_at(corner, row, "│", ACCENT));
        if from != to {
            draw_at(corner, from, if to < from { "╯" } else { "╮" }, ACCENT);
            draw_at(corner, to, if to < from { "╭" } else { "╰" }, ACCENT);
        }
    }
    for round in (0..test.len()).filter(|&round| round != selected_round).chain([selected_round]) {
        let column = find_column(round);
        let is_selected = round == selected_round;
        let style = if is_selected { WARNING.bold() } else { ACCENT };
        dev[round].into_iter().for_each(|auc| draw_at(column, find_row(auc), "○", PLAIN));
        test[round].into_iter().for_each(|auc| draw_at(column, find_row(auc), "●", style));
        if is_selected || spacing > round.to_string().len() {
            draw_at(column, height, &round.to_string(), if is_selected { style } else { MUTED });
        }
    }
}
