//! The λ × δ heat map, measured on the dev split or on held-out marks, and never on the test split.

use super::common::*;
use crate::eval::tune::{Cell, Grid, GridPosition, Target};
use crate::workbench::queries::GridResult;

const AXIS_WIDTH: usize = 5;
/// A cell gains one heat level for each of these that its AUC is within, measured from the best.
const AUC_TOLERANCES: [f64; 4] = [0.03, 0.012, 0.005, 0.002];

pub fn render_grid(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let query = &context.queries.grid;
    let pane = PaneBox::new(context, Pane::Grid, area);
    let has_topic = context.get_ranked_result().is_some();
    let Some(GridResult { grid, target }) = query.get_latest_result().filter(|_| has_topic) else {
        let inner = pane.draw_border(canvas, "λ × δ", "");
        let progress =
            format!("Distilling the topic at every setting… {:.0}%", 100.0 * query.get_progress().fraction);
        return canvas.draw_note(inner, if has_topic { &progress } else { NO_KEYWORDS });
    };
    let detail = match *target {
        _ if grid.find_best_cell().is_none() => "active concepts".into(),
        Target::Label(label) if let Some(model) = context.get_model() => {
            let guess = if context.is_label_guessed() { " (a guessed label)" } else { "" };
            format!("dev AUC for {}{guess}, and concepts", model.get_documents().get_labels()[label])
        }
        _ => "AUC on held-out marks, and concepts".into(),
    };
    let inner = pane.draw_border(canvas, "λ × δ", &detail);
    let width = (usize::from(inner.width).saturating_sub(AXIS_WIDTH) / grid.lambdas.len()).min(14);
    let height = (usize::from(inner.height).saturating_sub(2) / grid.deltas.len()).clamp(1, 2);
    let mut heading = Line::styled(fit_text("δ  λ", AXIS_WIDTH), MUTED);
    heading.extend(grid.lambdas.iter().map(|lambda| fit_text(&format!("{lambda:^width$}"), width).into()));
    let mut rest = canvas.draw_lines(inner, [heading]);
    let current =
        grid.find_position(context.get_definition().get_lambda(), context.get_definition().get_delta());
    for (delta_index, delta) in grid.deltas.iter().enumerate() {
        canvas.draw_line(rest, build_span(format!("{delta:<3}"), MUTED));
        for lambda_index in 0..grid.lambdas.len() {
            let position = GridPosition { lambda_index, delta_index };
            let free = skip_columns(rest, AXIS_WIDTH + lambda_index * width);
            let cell_area = Rect { width: width as u16, height: height as u16, ..free }.intersection(free);
            render_cell(grid, grid.get_cell(position), current == Some(position), canvas, cell_area);
        }
        rest = skip_rows(rest, height);
    }
    let legend = match grid.find_best_cell() {
        Some(_) => "★ the sparsest within noise of the best   · within noise   ▸ in use",
        None => "▸ in use.  For AUC, mark three documents of each kind in 2 Review.",
    };
    canvas.draw_line(rest, build_span(legend, MUTED));
    mark_if_stale(canvas, area, query);
}

fn render_cell(grid: &Grid, cell: &Cell, is_current: bool, canvas: &mut Canvas, area: Rect) {
    let level = match cell.auc.zip(grid.find_best_cell().and_then(|best| best.auc)) {
        Some((auc, best)) => AUC_TOLERANCES.iter().filter(|&&tolerance| best - auc <= tolerance).count(),
        None => {
            let max_count = grid.cells.iter().map(|cell| cell.mean_concept_count).fold(1.0, f64::max);
            ((1.0 - cell.mean_concept_count / max_count) * (HEAT_MAP.len() - 1) as f64).round() as usize
        }
    };
    let style = if is_current { ALERT.bold() } else { HEAT_MAP[level] };
    let pointer = if is_current { '▸' } else { ' ' };
    let flag = if cell.is_near_best { '·' } else { ' ' };
    let flag = if grid.recommend_cell() == Some(cell) { '★' } else { flag };
    let concept_count = format!("{:.0}", cell.mean_concept_count);
    let texts = match cell.auc {
        Some(auc) if area.height == 1 && area.width >= 10 => {
            [format!("{pointer}{}{flag}{concept_count:>3}", format_fraction(auc, 3)), String::new()]
        }
        Some(auc) => [format!("{pointer}{}{flag}", format_fraction(auc, 3)), concept_count],
        None => [format!("{pointer}{concept_count}{flag}"), String::new()],
    };
    let width = usize::from(area.width);
    canvas.draw_lines(area, texts.map(|text| Line::styled(format!("{text:^width$}"), style)));
    canvas
        .add_click_region(area, Action::SetParameters { lambda: Some(cell.lambda), delta: Some(cell.delta) });
}
