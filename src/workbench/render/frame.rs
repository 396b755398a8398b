//! The layout of the screen.

use ratatui::Frame;

use super::{controls, footer, header, help, tabs, topic_list};
use crate::workbench::action::ClickRegion;
use crate::workbench::keymap::get_primary_key;
use crate::workbench::overlay::Overlay;
use crate::workbench::panes::*;
use crate::workbench::views::iter_pages;
use crate::workbench::widgets::prelude::*;

/// Never blocks on a query: stale results are dimmed.
pub fn render_frame(context: ViewContext, frame: &mut Frame, no_color: bool) -> Vec<ClickRegion> {
    let screen = frame.area();
    let mut canvas = Canvas {
        buffer: frame.buffer_mut(),
        click_regions: Vec::new(),
        caret: None,
        get_key: get_primary_key,
    };
    if screen.width < 30 || screen.height < 8 {
        canvas.draw_paragraph(screen, "Too small: enlarge the window.", PLAIN);
    } else {
        render_screen(context, &mut canvas, screen);
    }
    let Canvas { buffer, click_regions, caret, .. } = canvas;
    if no_color {
        strip_color(buffer);
    }
    caret.into_iter().for_each(|caret| frame.set_cursor_position(caret));
    click_regions
}

fn render_screen(context: ViewContext, canvas: &mut Canvas, screen: Rect) {
    let sliders_height = Length(context.ui.page.shows_controls.into());
    let [top, tabs_area, body, sliders, next_step, bottom] =
        split_rows(screen, [Length(1), Length(1), Fill(1), sliders_height, Length(1), Length(1)]);
    let overlays = &context.ui.overlays;
    let whole_body = tabs_area.union(next_step);
    let corpus_name = header::format_corpus_name(context.get_session(), "the demo");
    header::render_header(context, canvas, top);
    if context.ui.is_opening() {
        // Its overlay is the whole screen.
    } else if !context.is_loading() {
        tabs::render_tabs(context.ui.page, canvas, tabs_area);
        if !overlays.iter().any(|overlay| matches!(overlay, Overlay::Viewer(_) | Overlay::Concordance(_))) {
            let page_area = topic_list::render_sidebar(context.get_session(), canvas, body);
            render_body(context, canvas, page_area);
        }
        controls::render_controls(context, canvas, sliders);
        if overlays.is_empty() {
            footer::render_next_step(context, canvas, next_step);
        }
    } else if context.queries.loader.query.is_pending() {
        progress::render_progress(context.queries.loader.query.get_progress(), &corpus_name, canvas, body);
    }
    for overlay in overlays {
        // Only the topmost overlay receives clicks.
        canvas.click_regions.clear();
        match overlay {
            Overlay::Prompt(state) => prompt::render_prompt(state, canvas, body),
            Overlay::Menu(state) => menu::render_menu(state, canvas, body),
            Overlay::FilePicker(state) => file_picker::render_picker(state, canvas, whole_body),
            Overlay::Preview(state) => {
                preview::render_preview(context, state, &corpus_name, canvas, whole_body)
            }
            Overlay::Viewer(state) => viewer::render_viewer(context, state, canvas, body),
            Overlay::Concordance(state) => concordance::render_concordance(context, state, canvas, body),
            Overlay::Help(scroll) => {
                canvas.add_click_region(screen, Action::Back);
                help::render_help(context, scroll, canvas, whole_body);
            }
        }
    }
    context.ui.status.iter().for_each(|status| footer::render_status(status, canvas, body.union(next_step)));
    footer::render_footer(context, canvas, bottom);
}

/// Renders the current page or, when zoomed or on a small screen, only its focused pane.
fn render_body(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let shows_all_panes = !context.ui.is_zoomed && area.width >= 64 && area.height >= 14;
    match iter_pages().find(|entry| shows_all_panes && entry.page == context.ui.page) {
        Some(entry) => (entry.render)(context, canvas, area),
        None => table::render_pane(context, context.ui.focus, canvas, area),
    }
}
