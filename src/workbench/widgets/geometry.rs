//! Rectangle arithmetic. Every result is clipped to the input `area`.

use ratatui::layout::{Constraint, Layout, Rect};

pub fn get_row(area: Rect, index: usize) -> Rect {
    Rect { height: 1, ..skip_rows(area, index) }.intersection(area)
}

pub fn skip_rows(area: Rect, row_count: usize) -> Rect {
    let row_count = row_count.min(area.height.into()) as u16;
    Rect { y: area.y + row_count, height: area.height - row_count, ..area }
}

pub fn skip_columns(area: Rect, column_count: usize) -> Rect {
    let column_count = column_count.min(area.width.into()) as u16;
    Rect { x: area.x + column_count, width: area.width - column_count, ..area }
}

pub fn split_columns<const N: usize>(area: Rect, widths: [Constraint; N]) -> [Rect; N] {
    Layout::horizontal(widths).areas(area)
}

pub fn split_rows<const N: usize>(area: Rect, heights: [Constraint; N]) -> [Rect; N] {
    Layout::vertical(heights).areas(area)
}

pub fn center_box(area: Rect, width: usize, height: usize) -> Rect {
    let clip = |length: usize, max_length: u16| Constraint::Length(length.min(max_length.into()) as u16);
    area.centered(clip(width, area.width), clip(height, area.height))
}

/// The main area, and a side area to its right or, in a narrow `area`, below it.
pub fn split_sidebar(area: Rect) -> [Rect; 2] {
    if area.width < 100 {
        return split_rows(area, [Constraint::Fill(1), Constraint::Length((area.height / 3).clamp(6, 12))]);
    }
    split_columns(area, [Constraint::Fill(1), Constraint::Length((area.width / 4).clamp(34, 50))])
}
