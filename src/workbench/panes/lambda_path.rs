//! The regularization path: a row for each concept in order of entry, with its weight at each λ.

use super::common::*;
use crate::eval::tune::PathStep;

/// Fits `.005` or a count of concepts, and a gap.
const MIN_CELL_WIDTH: usize = 4;
const MAX_CELL_WIDTH: usize = 7;
const MIN_NAME_WIDTH: usize = 28;
/// Leaves a gap between the bars of adjacent rows.
const MAX_BAR_HEIGHT: f32 = 0.85;

pub fn render_path(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let pane = PaneBox::new(context, Pane::LambdaPath, area);
    let inner = pane.draw_border(canvas, "λ path", "each concept's weight as λ falls");
    let Some((result, distiller)) = context.get_ranked_result().zip(context.get_distiller()) else {
        return;
    };
    let Some(path) = context.queries.lambda_path.get_current_result() else { return canvas.mark_stale(area) };
    let current_index = path.iter().rposition(|step| step.lambda >= context.get_definition().get_lambda());
    let current_index = current_index.unwrap_or(0);

    // Where the steps do not all fit, those around the current λ are shown.
    let plot_width = usize::from(inner.width).saturating_sub(MIN_NAME_WIDTH);
    let cell_width = (plot_width / path.len().max(1)).clamp(MIN_CELL_WIDTH, MAX_CELL_WIDTH);
    let step_count = (plot_width / cell_width).min(path.len());
    let start = current_index.saturating_sub(step_count * 2 / 3).min(path.len() - step_count);
    let name_width = (usize::from(inner.width) - step_count * cell_width).min(2 * MIN_NAME_WIDTH);
    let build_line = |name: Span<'static>, style: Style, format_cell: &dyn Fn(&PathStep) -> String| {
        let mut line =
            Line::from(build_span(fit_text(&name.content, name_width.saturating_sub(1)) + " ", name.style));
        line.extend((start..start + step_count).map(|index| {
            let style = if index == current_index { WARNING.bold() } else { style };
            build_span(format!("{:>cell_width$}", format_cell(&path[index])), style)
        }));
        line
    };
    let format_lambda = |step: &PathStep| step.lambda.to_string().replace("0.", ".");
    let heading = [
        build_line(build_span("λ", MUTED), PLAIN, &format_lambda),
        build_line(build_span("active concepts", MUTED), MUTED, &|step| {
            step.active_concepts.len().to_string()
        }),
    ];
    let rest = canvas.draw_lines(inner, heading);
    for (offset, step) in path[start..start + step_count].iter().enumerate() {
        let cell = skip_columns(inner, name_width + offset * cell_width);
        let action = Action::SetParameters { lambda: Some(step.lambda), delta: None };
        canvas.add_click_region(
            Rect { width: cell_width as u16, height: 2, ..cell }.intersection(cell),
            action,
        );
    }

    let concepts = Vec::from_iter(path.iter().flat_map(|step| &step.entering_concepts));
    pane.draw_rows(canvas, rest, |index| {
        let concept = concepts[index].concept;
        let find_weight = |step: &PathStep| {
            Some(step.active_concepts.iter().find(|active| active.concept == concept)?.weight)
        };
        let name = context.queries.concepts.format_short_name(distiller, result, *concepts[index], 5);
        let is_active = path.get(current_index).and_then(find_weight).is_some();
        build_line(build_span(name, if is_active { PLAIN } else { MUTED }), ACCENT, &|step| {
            find_weight(step).map_or("·".into(), |weight| {
                format_bar_cell(weight.abs() * MAX_BAR_HEIGHT).repeat(cell_width)
            })
        })
    });
    canvas.draw_footnote(area, "bars from 0 to 1 · [ and ] move λ", MUTED);
}
