//! The top row: the topics, the corpus and the session file.

use super::topic_list::render_topic_tabs;
use crate::session::Session;
use crate::workbench::widgets::prelude::*;

pub fn format_corpus_name(session: &Session, demo_name: &str) -> String {
    let name = session.corpus.as_ref().and_then(|path| path.file_name());
    name.map_or(demo_name.into(), |name| name.display().to_string())
}

pub fn render_header(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let session = context.get_session();
    let rest = canvas.draw_line(area, build_span(" tdcs ", KEY));
    if context.ui.is_opening() {
        return;
    }
    let rest = skip_columns(render_topic_tabs(session, area.width, canvas, rest), 1);

    let file = context.workspace.get_path().map_or(String::new(), |path| match format_path(path) {
        _ if rest.width < 40 => String::new(),
        text if measure_width(&text) <= usize::from(area.width) / 4 => format!("  {text}"),
        _ => format!("  {}", path.file_name().unwrap_or_default().display()),
    });
    let unsaved = build_span(if context.workspace.is_unsaved() { " ● unsaved " } else { " " }, WARNING);
    let exclusive = build_span(if session.is_exclusive { " exclusive" } else { "" }, ACCENT);
    let middle = canvas.draw_right_aligned(rest, exclusive + build_span(file, PLAIN) + unsaved);
    let mut details = vec![format_corpus_name(session, "demo (model-written)")];
    let filter = &context.ui.columns.report.filter;
    let is_filtered = !filter.is_empty();
    // The first detail is the last to be dropped.
    details.splice(..0, is_filtered.then(|| format!("where {filter}")));
    if let Some(model) = context.get_model() {
        details.push(format_count(model.get_sources().len(), "document"));
        details.extend(
            model.get_sources().has_passages().then(|| format_count(model.get_documents().len(), "passage")),
        );
        details.push(model.get_analyzer().get_language().to_string());
        details.push(format_count(model.get_concepts().len(), "concept"));
    }
    while details.len() > 1 && measure_width(&details.join(" · ")) > middle.width.into() {
        details.pop();
    }
    canvas.draw_right_aligned(
        middle,
        build_span(details.join(" · "), if is_filtered { WARNING } else { MUTED }),
    );
}
