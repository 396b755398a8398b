//! The row of tabs: the views, and the pages of the current view.

use crate::workbench::views::{VIEWS, View, find_view};
use crate::workbench::widgets::prelude::*;

pub fn render_tabs(current_page: &Page, canvas: &mut Canvas, area: Rect) {
    let current_index = find_view(current_page);
    let pages = Some(VIEWS[current_index].pages).filter(|pages| pages.len() > 1).unwrap_or_default();
    let views_width: usize = VIEWS.iter().map(|view| view.name.len() + 4).sum();
    let pages_width: usize = pages.iter().map(|entry| measure_width(entry.page.name) + 2).sum();
    let is_narrow = views_width + pages_width + 2 > area.width.into();
    let mut rest = area;
    for (index, View { name, .. }) in VIEWS.iter().enumerate() {
        let is_current = index == current_index;
        let name = if is_narrow && !is_current { " ".into() } else { format!(" {name} ") };
        let tab = build_span(format!(" {}", index + 1), if is_current { SELECTED } else { KEY })
            + build_span(name, if is_current { SELECTED.bold() } else { PLAIN });
        rest = canvas.draw_button(rest, tab, Action::ShowView(index));
    }
    if pages.is_empty() {
        return;
    }
    rest = canvas.draw_line(rest, build_span(" │", MUTED));
    for entry in pages {
        let style = if entry.page == current_page { SELECTED.bold() } else { PLAIN };
        let tab = build_span(format!(" {} ", entry.page.name), style);
        rest = canvas.draw_button(rest, tab, Action::ShowPage(entry.page));
    }
    let hint = build_span(format!("  {}", current_index + 1), KEY) + build_span(" next page", MUTED);
    if hint.width() <= rest.width.into() {
        canvas.draw_button(rest, hint, Action::ShowView(current_index));
    }
}
