//! The placeholder for an empty topic.

use std::collections::HashSet;

use super::common::*;

const MAX_POLE_COUNT: usize = 60;

pub fn render_welcome(context: ViewContext, concepts_page: &'static Page, canvas: &mut Canvas, area: Rect) {
    let inner = canvas.draw_box(area, "Start a topic", "", false);
    let introduction = "A few keywords are enough. tdcs finds the concepts that they share, adds the words that \
                        go with them, and ranks every document.";
    let mut rest = skip_rows(canvas.draw_paragraph(inner, introduction, PLAIN), 1);
    for (action, label) in [
        (Action::OpenPrompt(PromptKind::Keywords), "Type a few keywords"),
        (Action::ShowPage(concepts_page), "Explore what the corpus is about"),
        (Action::OpenPrompt(PromptKind::Vocabulary), "Look up a word in context"),
        (Action::OpenPrompt(PromptKind::Import), "Import a codebook or a topic file"),
        (Action::OpenMenu(MenuKind::Commands), "Search every command"),
    ] {
        let key = (canvas.get_key)(action);
        canvas.draw_button(rest, build_span(format!(" {key}  "), KEY) + build_span(label, PLAIN), action);
        rest = skip_rows(rest, 1);
    }
    let Some(distiller) = context.get_distiller().filter(|_| rest.height > 3) else { return };
    rest = canvas.draw_lines(skip_rows(rest, 1), [Line::styled("Some of what is in this corpus:", BOLD)]);
    // A large subject dominates several concepts, so near-duplicate names are skipped.
    let mut seen = HashSet::new();
    let is_distinct =
        |name: &String| name.split(' ').take(6).filter(|&word| !seen.insert(word.to_owned())).count() < 2;
    let poles = context.list_poles().iter().take(MAX_POLE_COUNT);
    let names = poles.map(|&pole| context.queries.concepts.describe_pole(distiller, pole));
    let names = names.filter(is_distinct).take(rest.height.into());
    canvas.draw_lines(rest, names.map(|name| Line::styled(name, MUTED)));
}
