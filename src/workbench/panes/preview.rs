//! How a corpus is read: its format, size and language, and its first rows under each column's role.

use std::ops::Range;

use super::common::*;
use crate::corpus::CorpusPreview;
use crate::error::ColumnRole;
use crate::workbench::overlay::Preview;

const MIN_COLUMN_WIDTH: usize = 7;
/// A column may be wider where the screen has room.
const MAX_COLUMN_WIDTH: usize = 24;
const COLUMN_GAP: usize = 2;

pub fn render_preview(
    context: ViewContext,
    state: &Preview,
    corpus_name: &str,
    canvas: &mut Canvas,
    area: Rect,
) {
    let query = &context.queries.preview;
    let inner = canvas.draw_box(area, "Is this read correctly?", corpus_name, true);
    let Some(result) = query.get_latest_result() else { return canvas.mark_stale(area) };
    let preview = &result.preview;
    let mut rest = canvas.draw_lines(inner, [build_summary(context, preview), build_roles(preview)]);
    let problem = result.error.clone().or_else(|| {
        let choice = preview.required_choice.as_ref()?;
        let key = (canvas.get_key)(Action::ToggleRole(choice.role));
        Some(format!(
            "Which column holds the {}? Select it and press {key} or Enter: {}.",
            choice.role, choice.cause
        ))
    });
    if let Some(problem) = problem {
        rest = canvas.draw_paragraph(rest, &problem, WARNING);
    }
    rest = skip_rows(rest, 1);
    let column_count = preview.description.columns.len();
    if column_count == 0 {
        canvas.draw_lines(rest, preview.rows.iter().map(|row| row.join(" ").into()));
    } else {
        let index = state.get_selected_index(column_count);
        render_table(preview, index, canvas, rest);
        canvas.draw_footnote(area, &format!("←/→ column {} of {column_count}", index + 1), MUTED);
    }
    mark_if_stale(canvas, area, query);
}

fn build_summary(context: ViewContext, preview: &CorpusPreview) -> Line<'static> {
    let options = &context.get_session().model_options;
    let mut size = format_count(preview.document_count, "document");
    if !preview.is_complete {
        size.insert_str(0, "over ");
    }
    size.extend(options.sample.map(|count| format!(", {} sampled", format_thousands(count))));
    let language = options
        .language
        .or(preview.language)
        .map_or("language unknown".into(), |language| language.to_string());
    build_span(format!("{} · ", preview.description.format), PLAIN)
        + build_span(size, BOLD)
        + build_span(" · ", PLAIN)
        + build_span(language, BOLD)
        + build_span(
            if options.language.is_none() && preview.language.is_some() { ", detected" } else { "" },
            MUTED,
        )
}

fn build_roles(preview: &CorpusPreview) -> Line<'static> {
    let roles = ColumnRole::ALL.into_iter().filter(|_| !preview.description.columns.is_empty());
    let build_role = |role| {
        let columns = match preview.description.get_columns(role) {
            [] => build_span("none   ", MUTED),
            columns => build_span(columns.join(" + ") + "   ", BOLD),
        };
        [build_span(format!("{role}: "), ACCENT), columns]
    };
    roles.flat_map(build_role).collect()
}

/// The columns that fit in `width`, starting as far left as keeps `selected_index` among them.
fn choose_visible_columns(widths: &[usize], selected_index: usize, width: usize) -> Range<usize> {
    let is_fitting = |columns: Range<usize>| widths[columns].iter().sum::<usize>() <= width;
    let start = (0..selected_index).rev().take_while(|&start| is_fitting(start..selected_index + 1)).last();
    let start = start.unwrap_or(selected_index);
    // The last column may be truncated.
    start..(start + 1..widths.len()).find(|&end| !is_fitting(start..end)).unwrap_or(widths.len())
}

fn render_table(preview: &CorpusPreview, selected_index: usize, canvas: &mut Canvas, mut area: Rect) {
    let description = &preview.description;
    let iter_cells =
        |index: usize| preview.rows.iter().map(move |row| row.get(index).map_or("", String::as_str));
    let measure_column = |index: usize| {
        let name = &description.columns[index];
        let is_text = description.text_columns.contains(name);
        let max_width = usize::from(area.width) / if is_text { 2 } else { description.columns.len().max(2) };
        measure_max_width(iter_cells(index).chain([name.as_str()]))
            .min(max_width.max(MAX_COLUMN_WIDTH))
            .max(MIN_COLUMN_WIDTH)
            + COLUMN_GAP
    };
    let widths = Vec::from_iter((0..description.columns.len()).map(measure_column));
    for index in choose_visible_columns(&widths, selected_index, area.width.into()) {
        let name = &description.columns[index];
        // The last column takes the remaining width.
        let width = if index + 1 == widths.len() { usize::MAX } else { widths[index] - COLUMN_GAP }
            .min(area.width.into());
        let column_area = Rect { width: width as u16, ..area };
        let role = description.find_role(name);
        let heading = [
            Line::styled(fit_text(name, width), if index == selected_index { SELECTED.bold() } else { BOLD }),
            role.map_or(Line::styled("kept", MUTED), |role| Line::styled(role.as_str(), KEY)),
            Line::styled("─".repeat(width), MUTED),
        ];
        let style = if role.is_some() || index == selected_index { PLAIN } else { MUTED };
        let rest = canvas.draw_lines(column_area, heading);
        canvas.draw_lines(rest, iter_cells(index).map(|cell| Line::styled(cell, style)));
        canvas.add_click_region(column_area, Action::ClickOverlayRow(index));
        area = skip_columns(area, widths[index]);
    }
}
