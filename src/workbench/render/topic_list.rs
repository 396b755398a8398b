//! The session's topics: tabs if they fit, and otherwise the current one, with a sidebar on a wide screen.

use crate::session::Session;
use crate::workbench::widgets::prelude::*;

const MAX_TAB_WIDTH: usize = 24;
const SIDEBAR_WIDTH: u16 = 26;
const MIN_SCREEN_WIDTH_FOR_SIDEBAR: u16 = 170;

fn format_tab(name: &str) -> String {
    format!(" {} ", fit_text(name, measure_width(name).min(MAX_TAB_WIDTH)))
}

/// Tabs may take half of the header.
fn do_tabs_fit(session: &Session, screen_width: u16) -> bool {
    let tab_widths = session.topics.iter().map(|topic| measure_width(&format_tab(&topic.definition.name)));
    tab_widths.sum::<usize>() <= usize::from(screen_width / 2) || session.topics.len() == 1
}

/// Returns the part of `area` that is still free.
pub fn render_topic_tabs(session: &Session, screen_width: u16, canvas: &mut Canvas, mut area: Rect) -> Rect {
    if do_tabs_fit(session, screen_width) {
        for (index, topic) in session.topics.iter().enumerate() {
            let style = if index == session.current_index { SELECTED.bold() } else { PLAIN };
            let tab = build_span(format_tab(&topic.definition.name), style);
            area = canvas.draw_button(area, tab, Action::SelectTopic(index));
        }
        return canvas.draw_button(area, build_span(" + ", MUTED), Action::NewTopic);
    }
    let [previous, next] = [-1, 1].map(Action::CycleTopic);
    let open_list = Action::OpenMenu(MenuKind::Topics);
    let get_key = canvas.get_key;
    let current = build_span(format_tab(&session.get_topic().definition.name), SELECTED.bold())
        + build_span(format!(" {} of {} ", session.current_index + 1, session.topics.len()), MUTED);
    area = canvas.draw_button(area, current, open_list);
    area = canvas.draw_button(area, build_span(format!(" {}", get_key(previous)), KEY), previous);
    area = canvas.draw_button(area, build_span("/", MUTED) + build_span(get_key(next), KEY), next);
    let list_hint = build_span(format!("  {}", get_key(open_list)), KEY) + build_span(" list", MUTED);
    canvas.draw_button(area, list_hint, open_list)
}

/// Returns the part of `area` that is left for the page.
pub fn render_sidebar(session: &Session, canvas: &mut Canvas, area: Rect) -> Rect {
    if area.width < MIN_SCREEN_WIDTH_FOR_SIDEBAR || do_tabs_fit(session, area.width) {
        return area;
    }
    let [sidebar, rest] = split_columns(area, [Length(SIDEBAR_WIDTH), Fill(1)]);
    let row_count = session.topics.len();
    let inner = canvas.draw_box(sidebar, "Topics", &row_count.to_string(), false);
    let mut cursor = Cursor::default();
    cursor.update_window(inner.height.into(), row_count);
    cursor.center_on(session.current_index);
    let list = ListState { cursor: &cursor, row_count, is_focused: true };
    canvas.draw_list(inner, list, Action::SelectTopic, |index| {
        session.topics[index].definition.name.as_str().into()
    });
    rest
}
