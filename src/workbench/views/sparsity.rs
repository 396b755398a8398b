//! The Sparsity page: the grid search over λ and δ, and the regularization path.

use crate::workbench::panes::{grid, lambda_path};
use crate::workbench::widgets::prelude::*;

pub const PAGE: Page = Page {
    name: "Sparsity",
    panes: &[Pane::Grid, Pane::LambdaPath],
    queries: &[Query::Grid, Query::LambdaPath],
    shows_controls: true,
    ..Page::DEFAULT
};

pub fn render_page(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    // Two rows for each δ, unless that would leave no space for the path.
    let delta_count =
        context.queries.grid.get_latest_result().map_or(5, |result| result.grid.deltas.len() as u16);
    let [top, bottom] =
        split_rows(area, [Length(if area.height >= 28 { 2 } else { 1 } * delta_count + 4), Fill(1)]);
    grid::render_grid(context, canvas, top);
    lambda_path::render_path(context, canvas, bottom);
}
