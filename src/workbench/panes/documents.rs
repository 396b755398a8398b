//! The documents by descending score, each with its title, its date and its best passage.

use super::common::*;
use super::viewer::format_caption;
use crate::corpus::Split;
use crate::ids::DocumentIndex;
use crate::model::{MetadataColumn, Model};
use crate::text::find_token_spans;
use crate::workbench::page::DocumentFilter;
use crate::workbench::queries::{Highlight, TopicResult, find_evidence};

/// Keeps the top term of a snippet below the level that gets a background, which would clutter the list.
const HIGHLIGHT_HEADROOM: f32 = 1.7;
/// The score and the mark.
const SCORE_WIDTH: usize = 8;
const MAX_DATE_WIDTH: usize = 10;
/// The number of documents from which the height of a row is chosen.
const SAMPLE_SIZE: usize = 31;
/// Rows grow taller only while this many documents stay visible.
const MIN_VISIBLE_COUNT: usize = 8;
const MIN_HEIGHT_FOR_GAPS: u16 = 18;
const MAX_HEADING_BYTES: usize = 80;
const MAX_PASSAGE_HEIGHT: usize = 3;
/// A chosen column is as wide as the widest of its first values, up to a row's width divided by this.
const COLUMN_WIDTH_DIVISOR: usize = 5;
const MEASURED_VALUE_COUNT: usize = 50;

/// The shape that all rows of the list have.
#[derive(Clone, Copy)]
struct RowLayout {
    /// The width of the score and, below it, the date.
    gutter_width: usize,
    text_width: usize,
    height: usize,
    /// `height`, and a blank line if the rows would otherwise run together.
    stride: usize,
}

impl RowLayout {
    fn new(model: &Model, area: Rect) -> Self {
        let documents = model.get_documents();
        let metadata = model.get_metadata();
        let sample = documents.get_all().take_prefix(SAMPLE_SIZE);
        let date_width =
            measure_max_width(sample.iter().filter_map(|document| metadata.format_date(document)));
        let date_width = date_width.min(MAX_DATE_WIDTH) + usize::from(date_width > 0);
        let measure_text = |gutter_width| usize::from(area.width).saturating_sub(gutter_width).max(1);
        let has_titles = metadata.find_title_column().is_some();
        let mut lengths =
            Vec::from_iter(sample.iter().map(|document| documents.get_text(document).map_or(0, str::len)));
        lengths.sort_unstable();
        let typical_length = lengths.get(lengths.len() / 2).copied().unwrap_or(0);
        let passage_height = typical_length.div_ceil(measure_text(SCORE_WIDTH + date_width));
        let height = passage_height.clamp(1, MAX_PASSAGE_HEIGHT) + usize::from(has_titles);
        let max_height = match usize::from(area.height) {
            ..6 => 1,
            area_height => (area_height / MIN_VISIBLE_COUNT).max(2),
        };
        let height = height.min(max_height);
        // A row of one line has its date after its score.
        let gutter_width = if height == 1 { SCORE_WIDTH + date_width } else { SCORE_WIDTH.max(date_width) };
        let stride = height + usize::from(height > 1 && area.height >= MIN_HEIGHT_FOR_GAPS);
        Self { gutter_width, text_width: measure_text(gutter_width), height, stride }
    }
}

pub fn render_documents(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let pane = PaneBox::new(context, Pane::Documents, area);
    let Some((result, threshold)) = context.queries.topic.get_latest_result().zip(context.get_threshold())
    else {
        pane.draw_border(canvas, "Documents", "");
        return canvas.mark_stale(area);
    };
    let listed = context.get_listed_result().unwrap_or(result);
    let is_held = !std::ptr::eq(listed, &**result);
    let title = if result.get_model().get_sources().has_passages() { "Passages" } else { "Documents" };
    let inner = pane.draw_border(canvas, title, &describe_matches(context, result, threshold));
    if let Some(refusal) = &result.refusal {
        canvas.draw_paragraph(inner, &format!("There is no topic: {refusal}."), WARNING);
        return;
    }
    let layout = RowLayout::new(result.get_model(), inner);
    let row_count = listed.ranking.len();
    let listed_threshold =
        context.get_definition().threshold.unwrap_or(listed.ranker.get_suggested_threshold());
    let separator_rank = listed.count_ranked_matches(listed_threshold);
    let cursor = context.ui.get_cursor(Pane::Documents);
    let selected_rank = context.is_focused(Pane::Documents).then(|| cursor.get_index(row_count));

    // The separator after the last match takes a line of its own.
    let height = usize::from(inner.height);
    let mut window = cursor.update_window(height / layout.stride, row_count);
    let has_separator =
        !listed.is_empty() && height > layout.stride && (window.start..=window.end).contains(&separator_rank);
    if has_separator {
        window = cursor.update_window((height - 1) / layout.stride, row_count);
    }
    // A last row that does not fit is drawn in part.
    let ranks = window.start..row_count.min(window.end + 1);
    let documents = Vec::from_iter(ranks.clone().filter_map(|rank| listed.ranking.get_document(rank)));
    let highlights = result.compute_snippet_highlights(&documents);
    let scores = result.scores.with_threshold(threshold);
    let mut rest = inner;
    for ((rank, document), highlights) in ranks.zip(documents).zip(highlights) {
        if has_separator && rank == separator_rank {
            let label = format!(" threshold{} {listed_threshold:.2} ", if is_held { " was" } else { "" });
            rest =
                canvas.draw_lines(rest, [Line::styled(format!("{label:─^0$}", inner.width.into()), WARNING)]);
        }
        let score = if result.is_empty() { "     ".into() } else { format_score(scores.get_score(document)) };
        let score = build_span(score, if scores.is_match(document) { PLAIN } else { MUTED });
        let gutter = score + build_mark(context, document);
        let action = Action::ClickPane(Pane::Documents, Some(rank));
        let values = build_shown_values(context, document, layout.text_width);
        for line in build_row(result.get_model(), document, &highlights, [gutter, values], layout) {
            canvas.draw_list_row(get_row(rest, 0), line, selected_rank == Some(rank), action);
            rest = skip_rows(rest, 1);
        }
        rest = skip_rows(rest, layout.stride - layout.height);
    }
    canvas.draw_scrollbar(inner, window, row_count);
    if row_count == 0 {
        canvas.draw_note(inner, "There are none. Press f for another list.");
    } else if let Some(rank) = selected_rank {
        let note = match listed.ranking.get_document(rank) {
            Some(document) if !is_held => format_caption(context, document),
            _ => "the order is held while you mark; Esc sorts again".into(),
        };
        let note = fit_text(&note, measure_width(&note).min(usize::from(inner.width).saturating_sub(22)));
        let position = format!("{} of {}", format_thousands(rank + 1), format_thousands(row_count));
        canvas.draw_footnote(area, &format!("{note} · {position}"), MUTED);
    }
    mark_if_stale(canvas, area, &context.queries.topic);
}

fn describe_matches(context: ViewContext, result: &TopicResult, threshold: f32) -> String {
    let matches = format_thousands(result.count_ranked_matches(threshold));
    match context.ui.filter {
        _ if result.is_empty() => "in no order yet".into(),
        DocumentFilter::All => {
            let previous = context.get_previous_state();
            let count =
                previous.map(|previous| previous.state.count_matches(context.get_definition().threshold));
            let change = count.map_or_default(|count| format!(" (was {})", format_thousands(count)));
            format!("{matches} match{change}, of {}", format_thousands(result.ranking.len()))
        }
        DocumentFilter::WithoutKeywords => format!("{matches} match without any keyword"),
        DocumentFilter::Marked => format!("{} marked", result.ranking.len()),
    }
}

/// In three columns.
fn build_mark(context: ViewContext, document: DocumentIndex) -> Span<'static> {
    let Some(documents) = context.get_model().map(|model| model.get_documents()) else { return "".into() };
    match context.get_definition().marks.get(documents.get_id(document)) {
        Some(true) => build_span(" ✓ ", POSITIVE.bold()),
        Some(false) => build_span(" ✗ ", NEGATIVE.bold()),
        None => build_span(if documents.get_split(document) == Split::Test { " ◦ " } else { "   " }, MUTED),
    }
}

/// The values of `document` in the columns that the user chose, for a row of `row_width` columns.
fn build_shown_values(context: ViewContext, document: DocumentIndex, row_width: usize) -> Line<'static> {
    let build_value = |column: MetadataColumn| {
        let values = column.read_values().into_iter().flat_map(|values| values.iter_values());
        let width =
            measure_max_width(values.take(MEASURED_VALUE_COUNT)).min(row_width / COLUMN_WIDTH_DIVISOR);
        build_span(fit_text(column.get_value(document).unwrap_or_default(), width) + "  ", ACCENT)
    };
    context.iter_shown_columns().map(build_value).collect()
}

/// Exactly `layout.height` lines. The first starts with `gutter` and `values`.
fn build_row(
    model: &Model,
    document: DocumentIndex,
    highlights: &[Highlight],
    [mut gutter, values]: [Line<'static>; 2],
    layout: RowLayout,
) -> Vec<Line<'static>> {
    let RowLayout { gutter_width, text_width, height, .. } = layout;
    let values_width = values.width();
    let text_width = text_width.saturating_sub(values_width).max(1);
    let title = model.get_metadata().get_title(document).filter(|_| height > 1);
    let mut lines = Vec::from_iter(title.map(|title| Line::from(build_span(title, BOLD))));
    let passage_height = height - lines.len();
    let passage = build_passage(model, document, highlights, title, text_width * passage_height);
    lines.extend(wrap_line(&passage, text_width, passage_height));
    lines.resize(height, Line::default());

    let date = model.get_metadata().format_date(document).unwrap_or_default();
    let mut gutters = vec![Line::default(); height];
    if height == 1 {
        gutter.push_span(build_span(fit_text(&date, gutter_width - SCORE_WIDTH), MUTED));
    } else {
        gutters[1] = build_span(fit_text(&date, gutter_width - 1), MUTED).into();
    }
    gutter.push_span(" ".repeat(gutter_width.saturating_sub(gutter.width())));
    gutter.extend(values);
    gutters[0] = gutter;
    let join_cells = |(mut gutter, line): (Line<'static>, Line<'static>)| {
        gutter.push_span(" ".repeat((gutter_width + values_width).saturating_sub(gutter.width())));
        gutter.extend(line);
        gutter
    };
    gutters.into_iter().zip(lines).map(join_cells).collect()
}

/// About `width` columns around the evidence. A `title` that the text starts with is skipped.
fn build_passage(
    model: &Model,
    document: DocumentIndex,
    highlights: &[Highlight],
    title: Option<&str>,
    width: usize,
) -> Line<'static> {
    let full_text = match model.get_documents().get_text(document) {
        Ok(text) if text.trim_start().is_empty() => return build_span("(empty)", MUTED).into(),
        Ok(text) => text,
        Err(error) => return build_span(error.to_string(), WARNING).into(),
    };
    let text = title.and_then(|title| full_text.trim_start().strip_prefix(title)).unwrap_or(full_text);
    let offset = full_text.len() - text.len();
    let shift_highlight = |Highlight { span, contribution }: &Highlight| {
        Some(Highlight {
            span: span.start.checked_sub(offset)?..span.end - offset,
            contribution: *contribution,
        })
    };
    let highlights = Vec::from_iter(highlights.iter().filter_map(shift_highlight));
    // Near the end of the text, the passage starts earlier so that it still fills `width`.
    let max_focus = text.floor_char_boundary(text.len().saturating_sub(width / 2));
    let focus = find_evidence(&highlights, width * 2 / 3).map_or(0, |offset| offset.min(max_focus));
    let styles = Vec::from_iter(style_highlights(&highlights, f32::MIN_POSITIVE, HIGHLIGHT_HEADROOM));
    let mut line = build_excerpt(text, focus, width, &styles);
    // A heading on the first line would otherwise run into the sentence after it.
    if starts_with_heading(text)
        && line.spans[0].content.is_empty()
        && let Some(span) = line.spans.iter_mut().find(|span| span.content.contains('\n'))
    {
        span.content = span.content.replacen('\n', " · ", 1).into();
    }
    line
}

fn starts_with_heading(text: &str) -> bool {
    let newline_offset = text[..text.floor_char_boundary(MAX_HEADING_BYTES)].find('\n');
    newline_offset.is_some_and(|offset| {
        text[..offset].ends_with(char::is_alphanumeric)
            && text[offset..].trim_start().starts_with(char::is_uppercase)
    })
}

/// A document's mark and its best passage, on one line.
pub fn build_document_row(
    context: ViewContext,
    document: DocumentIndex,
    highlights: &[Highlight],
    width: usize,
) -> Line<'static> {
    let Some(model) = context.get_model() else { return "".into() };
    let mut line = Line::from(build_mark(context, document));
    let date = model.get_metadata().format_date(document).filter(|date| width >= 10 * date.len());
    line.extend(date.map(|date| build_span(date + "  ", MUTED)));
    line.extend(build_shown_values(context, document, width));
    line.extend(build_passage(model, document, highlights, None, width.saturating_sub(line.width())));
    line
}

/// The same row, with `words` highlighted in place of a topic's terms.
pub fn build_example_row(
    context: ViewContext,
    document: DocumentIndex,
    words: &[&str],
    width: usize,
) -> Line<'static> {
    /// The length of the prefix of the text that is searched.
    const SEARCHED_BYTES: usize = 2000;
    let Some(model) = context.get_model() else { return "".into() };
    let text = model.get_documents().get_text(document).unwrap_or_default();
    let spans = find_token_spans(&text[..text.floor_char_boundary(SEARCHED_BYTES)]).into_iter();
    let spans =
        spans.filter(|span| words.contains(&&*model.get_analyzer().normalize_word(&text[span.clone()])));
    let highlights = Vec::from_iter(spans.map(|span| Highlight { span, contribution: 1.0 }));
    build_document_row(context, document, &highlights, width)
}
