//! The help overlay: every key, the active ones first, and a glossary.

use crate::workbench::cursor::Scroll;
use crate::workbench::keymap::{KEYMAP, get_active_scopes, get_bindings};
use crate::workbench::widgets::prelude::*;

const KEYS_WIDTH: usize = 17;
const COLUMN_WIDTH: usize = 78;

const GLOSSARY: [(&str, &str); 10] = [
    ("concept", "A theme of the corpus; with LSI, an axis with two ends"),
    ("solve", "Finding the few concepts that explain the words"),
    ("feedback", "Adding the δ words that agree best with a solve"),
    ("weight", "A keyword's fraction of the keywords' weight in the solve"),
    ("outweighed", "A keyword whose documents mostly do not match"),
    ("next", "A word that feedback would add next"),
    ("feedback term", "A word that the best matches share, weighted directly"),
    ("score", "Standard deviations above the corpus's mean"),
    ("◦ held out", "A test document: it measures a topic and never trains it"),
    ("AUC", "The probability that a relevant document outranks another"),
];

pub fn render_help(context: ViewContext, scroll: &Scroll, canvas: &mut Canvas, area: Rect) {
    let inner = canvas.draw_box(area, "Keys", "the nearest first, and a glossary last", true);
    let active = get_active_scopes(context, context.ui.overlays.iter().rev().nth(1));
    let others = KEYMAP.iter().map(|group| group.scope).filter(|scope| {
        !active.contains(scope)
            && !matches!(
                scope,
                Scope::Help | Scope::Loading | Scope::FilePicker | Scope::Preview | Scope::Menu
            )
    });
    let build_row = |name: &str, style, description: &str| {
        build_span(format!(" {}", fit_text(name, KEYS_WIDTH)), style) + build_span(description, PLAIN)
    };
    let mut lines = Vec::new();
    for scope in active.iter().copied().chain(others) {
        lines.push(Line::styled(scope.get_title(), BOLD));
        for binding in get_bindings(scope) {
            lines.push(build_row(&binding.format_keys(KEYS_WIDTH - 1), KEY, &binding.format_help(None)));
        }
        lines.push(Line::default());
    }
    lines.push(Line::styled("Glossary", BOLD));
    lines.extend(GLOSSARY.map(|(term, definition)| build_row(term, ACCENT, definition)));
    let column_count = (usize::from(inner.width) / COLUMN_WIDTH).max(1);
    let height = usize::from(inner.height).max(1);
    let width = inner.width / column_count as u16;
    let window = scroll.update_window(column_count * height, lines.len());
    for (column, chunk) in lines[window.clone()].chunks(height).enumerate() {
        canvas.draw_lines(Rect { width, ..skip_columns(inner, column * usize::from(width)) }, chunk.to_vec());
    }
    if window.end < lines.len() {
        canvas.draw_footnote(area, "↓ more", KEY);
    }
    canvas.draw_scrollbar(inner, window, lines.len());
}
