//! A menu: a short list with shortcut keys, or a long one with a filter.

use super::common::*;
use crate::workbench::overlay::Menu;

const MAX_WIDTH: usize = 108;

pub fn render_menu(menu: &Menu, canvas: &mut Canvas, area: Rect) {
    let max_width = usize::from(area.width).min(MAX_WIDTH);
    let name_width = measure_max_width(menu.items.iter().map(|item| &item.name)).min(max_width * 3 / 4);
    let detail_width = measure_max_width(menu.items.iter().map(|item| &item.detail));
    let width = (name_width + detail_width + 10).max(56).min(max_width);
    let note_height = wrap_text(&menu.note, width - 4).len() + usize::from(!menu.note.is_empty());
    let height = note_height + 2 + menu.items.len().min(24) + usize::from(menu.filter.is_some());
    let inner = canvas.draw_box(center_box(area, width, height), &menu.title, "", true);
    canvas.draw_paragraph(inner, &menu.note, PLAIN);
    let mut rest = skip_rows(inner, note_height);
    if let Some(filter) = &menu.filter {
        let end = canvas.draw_line(rest, build_span("❯ ", KEY) + build_span(filter, BOLD));
        canvas.draw_line(
            end,
            build_span(if filter.is_empty() { "type to filter the list" } else { "" }, MUTED),
        );
        canvas.caret = Some(end.as_position());
        rest = skip_rows(rest, 1);
    }
    let items = menu.get_visible_items();
    let list = ListState { cursor: &menu.cursor, row_count: items.len(), is_focused: true };
    canvas.draw_list(rest, list, Action::ClickOverlayRow, |index| {
        build_span(items[index].key.map_or("  ".into(), |key| format!("{key}  ")), KEY)
            + build_span(fit_text(&items[index].name, name_width) + "  ", PLAIN)
            + build_span(&items[index].detail, MUTED)
    });
}
