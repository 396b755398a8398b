//! A curve on labeled axes, drawn with box-drawing characters.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::canvas::Canvas;
use super::geometry::{get_row, skip_columns};
use super::text::{build_span, measure_max_width};
use super::theme::{ACCENT, MUTED, WARNING};

/// Both coordinates are fractions of their axis, from the bottom left.
#[derive(Clone, Copy)]
pub struct PlotPoint {
    pub x: f64,
    pub y: f64,
}

/// The labels of an axis at its start, its middle and its end.
pub type AxisLabels<'a> = [&'a str; 3];

pub const UNIT_AXIS: AxisLabels = ["0", ".5", "1"];

/// The area inside the axes.
pub struct Plot(Rect);

impl Plot {
    /// Draws the axes. `None` if `area` is too small for them.
    pub fn new(x_labels: AxisLabels, y_labels: AxisLabels, canvas: &mut Canvas, area: Rect) -> Option<Self> {
        let label_width = measure_max_width(y_labels);
        let inner = Rect { height: area.height.saturating_sub(1), ..skip_columns(area, label_width + 1) };
        if inner.height < 2 || inner.width < 6 {
            return None;
        }
        let last_row = usize::from(inner.height) - 1;
        for row in 0..=last_row {
            // With an even number of rows, none is at the middle.
            let label = [2 * last_row, last_row, 0].iter().position(|&doubled_row| doubled_row == 2 * row);
            let axis = label.map_or(format!("{:label_width$}│", ""), |index| {
                format!("{:>label_width$}┤", y_labels[index])
            });
            canvas.draw_line(get_row(area, row), build_span(axis, MUTED));
        }
        let x_axis = skip_columns(get_row(area, last_row + 1), label_width + 1);
        let [start, middle, end] = x_labels.map(|label| build_span(label, MUTED));
        if start.width() + middle.width() + end.width() + 6 <= inner.width.into() {
            canvas.draw_line(skip_columns(x_axis, (usize::from(inner.width) - middle.width()) / 2), middle);
        }
        canvas.draw_line(x_axis, start);
        canvas.draw_right_aligned(x_axis, end);
        Some(Self(inner))
    }

    fn find_row(&self, y: f64) -> usize {
        ((1.0 - y.clamp(0.0, 1.0)) * f64::from(self.0.height - 1)).round() as usize
    }

    fn find_column(&self, x: f64) -> usize {
        (x.clamp(0.0, 1.0) * f64::from(self.0.width - 1)).round() as usize
    }

    fn draw_cell(&self, column: usize, row: usize, symbol: &str, style: Style, canvas: &mut Canvas) {
        canvas.draw_line(
            skip_columns(get_row(self.0, row), column),
            build_span(symbol, Style::reset().patch(style)),
        );
    }

    /// `points` are in ascending order of x, and are joined by straight lines.
    pub fn draw_curve(&self, points: &[PlotPoint], canvas: &mut Canvas) {
        let Some((first, last)) = points.first().zip(points.last()) else { return };
        let mut previous_row = self.find_row(first.y);
        for column in self.find_column(first.x)..=self.find_column(last.x) {
            let x = (column as f64 + 0.5) / f64::from(self.0.width - 1);
            let next_index = points.partition_point(|point| point.x <= x).max(1);
            let from = points[next_index - 1];
            let y = points
                .get(next_index)
                .map_or(from.y, |to| from.y + (to.y - from.y) * (x - from.x) / (to.x - from.x));
            let row = self.find_row(y);
            for between in previous_row.min(row)..=previous_row.max(row) {
                let symbol = match [between == previous_row, between == row, row < previous_row] {
                    [true, true, _] => "─",
                    [true, false, true] => "╯",
                    [true, false, false] => "╮",
                    [false, true, true] => "╭",
                    [false, true, false] => "╰",
                    [false, false, _] => "│",
                };
                self.draw_cell(column, between, symbol, ACCENT, canvas);
            }
            previous_row = row;
        }
    }

    pub fn draw_marker(&self, point: PlotPoint, canvas: &mut Canvas) {
        self.draw_cell(self.find_column(point.x), self.find_row(point.y), "●", WARNING, canvas);
    }
}
