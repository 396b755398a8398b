//! The open screen: the demo, the recent files, and the files of a directory.

use super::common::*;
use crate::workbench::file_picker::{FilePicker, PickerTarget};

const MAX_WIDTH: usize = 104;
const MAX_HEIGHT: usize = 36;
const HEADING_WIDTH: usize = 8;
const DETAIL_WIDTH: usize = 32;
const INTRODUCTION: &str = "Define a topic with a few keywords, then find and count its documents. A corpus is a \
                            table, JSON, a bibliography or a directory of texts.";

pub fn render_picker(picker: &FilePicker, canvas: &mut Canvas, area: Rect) {
    let introduction_height = wrap_text(INTRODUCTION, usize::from(area.width).min(MAX_WIDTH) - 4).len();
    let height = (picker.entries.len() + introduction_height + 3).clamp(16, MAX_HEIGHT);
    let area = center_box(area, MAX_WIDTH, height);
    let inner = canvas.draw_box(area, "Open", "", true);
    canvas.draw_footnote(area, &format!("in {}", picker.directory.display()), MUTED);
    let rest = skip_rows(canvas.draw_paragraph(inner, INTRODUCTION, PLAIN), 1);
    let name_width = usize::from(rest.width).saturating_sub(HEADING_WIDTH + DETAIL_WIDTH + 1).max(14);
    let list = ListState { cursor: &picker.cursor, row_count: picker.entries.len(), is_focused: true };
    canvas.draw_list(rest, list, Action::ClickOverlayRow, |index| {
        let entry = &picker.entries[index];
        let style = if matches!(entry.target, PickerTarget::Directory(_)) { ACCENT } else { PLAIN };
        // The end of a path identifies it.
        let name = match measure_width(&entry.name) > name_width {
            true => format!("…{}", fit_suffix(&entry.name, name_width - 1)),
            false => fit_text(&entry.name, name_width),
        };
        build_span(fit_text(entry.heading, HEADING_WIDTH), BOLD)
            + build_span(name + " ", style)
            + build_span(&entry.detail, MUTED)
    });
}
