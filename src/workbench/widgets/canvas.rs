//! Screen output. All text passes through [`Canvas::draw_line`], which sanitizes and clips it.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Clear, Widget};

use super::geometry::{get_row, skip_columns, skip_rows};
use super::text::{build_span, measure_width, sanitize_text, wrap_text};
use super::theme::{ACCENT, BOLD, KEY, MUTED, SELECTED};
use crate::workbench::action::{Action, ClickRegion};
use crate::workbench::cursor::Cursor;

pub struct ListState<'a> {
    pub cursor: &'a Cursor,
    pub row_count: usize,
    pub is_focused: bool,
}

/// A method that returns a `Rect` returns the part of `area` that is still free.
pub struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    /// Later regions take precedence.
    pub click_regions: Vec<ClickRegion>,
    /// The position of the terminal's cursor during text input.
    pub caret: Option<Position>,
    /// The key of an action. It is injected because the keymap depends on the views.
    pub get_key: fn(Action) -> &'static str,
}

impl Canvas<'_> {
    pub fn add_click_region(&mut self, area: Rect, action: Action) {
        self.click_regions.push(ClickRegion { area, action });
    }

    /// Draws on the first row of `area`, truncated with an ellipsis.
    pub fn draw_line<'a>(&mut self, area: Rect, line: impl Into<Line<'a>>) -> Rect {
        let line = line.into();
        let mut x = area.x;
        for span in line.iter().filter(|_| !area.is_empty()) {
            let content = sanitize_text(&span.content);
            let max_width = usize::from(area.right() - x);
            (x, _) = self.buffer.set_stringn(x, area.y, &content, max_width, line.style.patch(span.style));
            if measure_width(content.trim_end()) > max_width {
                // A wide character in the last two columns would cover the ellipsis.
                let is_covered =
                    area.width > 1 && measure_width(self.buffer[(area.right() - 2, area.y)].symbol()) > 1;
                self.buffer[(area.right() - 1 - u16::from(is_covered), area.y)].set_symbol("…");
                return skip_columns(area, area.width.into());
            }
        }
        skip_columns(area, usize::from(x - area.x))
    }

    pub fn draw_right_aligned<'a>(&mut self, area: Rect, line: impl Into<Line<'a>>) -> Rect {
        let line = line.into();
        let line_width = line.iter().map(|span| measure_width(&span.content)).sum();
        let padding = usize::from(area.width).saturating_sub(line_width);
        self.draw_line(skip_columns(area, padding), line);
        Rect { width: padding as u16, ..area }
    }

    pub fn draw_button<'a>(&mut self, area: Rect, line: impl Into<Line<'a>>, action: Action) -> Rect {
        let rest = self.draw_line(area, line);
        self.add_click_region(Rect { width: area.width - rest.width, ..get_row(area, 0) }, action);
        rest
    }

    pub fn draw_lines<'a>(&mut self, mut area: Rect, lines: impl IntoIterator<Item = Line<'a>>) -> Rect {
        for line in lines {
            self.draw_line(area, line);
            area = skip_rows(area, 1);
        }
        area
    }

    pub fn draw_paragraph(&mut self, area: Rect, text: &str, style: Style) -> Rect {
        let lines = wrap_text(text, area.width.into());
        self.draw_lines(area, lines.into_iter().map(|line| Line::styled(&text[line], style)))
    }

    pub fn draw_note(&mut self, area: Rect, text: &str) {
        self.draw_paragraph(area, text, MUTED);
    }

    /// Clears `area`, draws a titled border and returns the inner area.
    pub fn draw_box(&mut self, area: Rect, title: &str, detail: &str, is_focused: bool) -> Rect {
        let block = Block::bordered().border_type(BorderType::Rounded).border_style(MUTED);
        let block =
            if is_focused { block.border_type(BorderType::Thick).border_style(ACCENT) } else { block };
        Clear.render(area, self.buffer);
        block.render(area, self.buffer);
        let title =
            build_span(format!(" {title} "), Style::reset().patch(if is_focused { KEY } else { BOLD }));
        let detail = if detail.is_empty() { String::new() } else { format!("· {detail} ") };
        self.draw_line(area.inner(Margin::new(1, 0)), vec![title, build_span(detail, Style::reset())]);
        area.inner(Margin::new(2, 1))
    }

    /// Draws on the bottom border of the box at `area`.
    pub fn draw_footnote(&mut self, area: Rect, text: &str, style: Style) {
        if area.height > 1 {
            let border = get_row(area, usize::from(area.height) - 1).inner(Margin::new(1, 0));
            self.draw_right_aligned(border, build_span(format!(" {text} "), style));
        }
    }

    /// Dims the box at `area`, which shows the result of a superseded query.
    pub fn mark_stale(&mut self, area: Rect) {
        self.buffer.set_style(area.inner(Margin::new(1, 1)), MUTED.bg(Color::Reset));
        self.draw_right_aligned(area.inner(Margin::new(1, 0)), build_span(" working… ", ACCENT));
    }

    /// Draws the visible rows of a list.
    pub fn draw_list<'a>(
        &mut self,
        area: Rect,
        list: ListState,
        get_action: impl Fn(usize) -> Action,
        mut build_row: impl FnMut(usize) -> Line<'a>,
    ) {
        let window = list.cursor.update_window(area.height.into(), list.row_count);
        for (offset, index) in window.clone().enumerate() {
            let is_selected = list.is_focused && index == list.cursor.get_index(list.row_count);
            self.draw_list_row(get_row(area, offset), build_row(index), is_selected, get_action(index));
        }
        self.draw_scrollbar(area, window, list.row_count);
    }

    pub fn draw_list_row(&mut self, area: Rect, line: Line, is_selected: bool, action: Action) {
        self.draw_line(area, line);
        self.add_click_region(area, action);
        if is_selected && !area.is_empty() {
            self.buffer.set_style(area.outer(Margin::new(1, 0)), SELECTED);
        }
    }

    /// Draws on the right border of the box around `inner`.
    pub fn draw_scrollbar(&mut self, inner: Rect, window: Range<usize>, row_count: usize) {
        if window.len() < row_count && !inner.is_empty() {
            let height = usize::from(inner.height);
            let length = (height * window.len() / row_count).max(1);
            let start = (height - length) * window.start / (row_count - window.len());
            for y in (start..start + length).map(|row| inner.y + row as u16) {
                self.buffer.cell_mut((inner.right() + 1, y)).map(|cell| cell.set_symbol("█"));
            }
        }
    }
}
