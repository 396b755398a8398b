//! The session's topics: the size and length of each, and the overlap and angle of each pair.

use super::common::*;

const NAME_WIDTH: usize = 14;
const PAIR_WIDTH: usize = 11;

pub fn render_topics(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let session = context.get_session();
    let row_count = session.topics.len();
    let inner =
        PaneBox::new(context, Pane::Topics, area).draw_border(canvas, "Topics", &row_count.to_string());
    let fit_name = |index: usize, width| fit_text(&session.topics[index].definition.name, width);
    // As many pair columns as fit, including that of the current topic.
    let column_count = (usize::from(inner.width).saturating_sub(NAME_WIDTH + 27) / PAIR_WIDTH).min(row_count);
    let first = (session.current_index + 1).saturating_sub(column_count);
    let columns = if row_count > 1 { first..first + column_count } else { 0..0 };
    let names = String::from_iter(columns.clone().map(|column| fit_name(column, PAIR_WIDTH - 1) + " "));
    canvas
        .draw_line(inner, build_span(format!("{:NAME_WIDTH$}  matches concepts length  {names}", ""), MUTED));

    let build_row = |row: usize| {
        let style = if row == session.current_index { BOLD } else { PLAIN };
        let mut line = Line::from(build_span(fit_name(row, NAME_WIDTH), style));
        let Some(overview) = context.queries.overview.get_current_result() else { return line };
        let matches = format_thousands(overview.overlap.shared_counts[row][row]);
        let geometry = &overview.shapes[row];
        let length = geometry.from_corpus.length;
        line.push_span(format!("{matches:>9}{:9}{length:7.1}  ", overview.concept_counts[row]));
        line.extend(columns.clone().map(|column| {
            if column == row {
                return build_span(fit_text("   ·", PAIR_WIDTH), MUTED);
            }
            let angle = geometry.compute_angle(&overview.shapes[column]);
            let angle = angle.map_or("  –".into(), |angle| format!("{angle:3.0}°"));
            let percent = 100.0 * overview.overlap.get_shared_fraction(row, column);
            build_span(fit_text(&format!("{percent:3.0}% {angle}"), PAIR_WIDTH), PLAIN)
        }));
        line
    };
    let cursor = &Cursor::new(session.current_index);
    let list = ListState { cursor, row_count, is_focused: context.is_focused(Pane::Topics) };
    canvas.draw_list(skip_rows(inner, 1), list, |row| Action::ClickPane(Pane::Topics, Some(row)), build_row);
    let legend = if columns.is_empty() { "" } else { " · % of the row's matches shared · angle" };
    canvas.draw_footnote(area, &format!("length: how distinctive{legend}"), MUTED);
    mark_if_stale(canvas, area, &context.queries.overview);
}
