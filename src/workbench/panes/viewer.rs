//! A full document, with each term highlighted by its contribution to the score.

use std::ops::Range;

use super::common::*;
use crate::corpus::{FieldRole, Split};
use crate::ids::DocumentIndex;
use crate::topic::SourceScore;
use crate::workbench::overlay::{DocumentViewer, ViewerText, WrapCache};
use crate::workbench::queries::{DocumentExplanation, Highlight, find_reading_start};

/// Longer lines are hard to read.
const MAX_LINE_WIDTH: u16 = 120;
const PASSAGE_GUTTER_WIDTH: u16 = 2;
/// The most lines of the preceding text that are shown above a passage when it opens.
const MAX_LEAD_LINE_COUNT: usize = 5;
/// A longer value is not shown above the text.
const MAX_VALUE_BYTES: usize = 40;
const MAX_VALUE_COUNT: usize = 8;
/// Prevents strong highlights in a document that has only small contributions.
const MIN_HIGHLIGHT_SCALE: f32 = 0.3;
/// Smaller contributions would be displayed as 0.00.
const MIN_LISTED_CONTRIBUTION: f32 = 0.005;

pub fn render_viewer(context: ViewContext, viewer: &DocumentViewer, canvas: &mut Canvas, area: Rect) {
    let side_width = if area.width < 70 { 0 } else { (area.width / 4).clamp(24, 46) };
    let [main, side] = split_columns(area, [Fill(1), Length(side_width)]);
    let inner = canvas.draw_box(main, "Document", &format_caption(context, viewer.document), true);
    render_text(context, viewer, get_highlights(context, viewer.document), canvas, inner);
    if !viewer.hits.is_empty() {
        canvas.draw_footnote(main, &format!("hit {} of {}", viewer.hit_index + 1, viewer.hits.len()), PLAIN);
    } else if let Some(description) = describe_passage(context, viewer.document) {
        canvas.draw_footnote(main, &description, PLAIN);
    }
    render_contributions(context, viewer.document, canvas, side);
}

fn get_explanation(context: ViewContext<'_>, document: DocumentIndex) -> Option<&DocumentExplanation> {
    context.queries.explanation.get_current_result().filter(|result| result.document == document)
}

pub fn get_highlights(context: ViewContext<'_>, document: DocumentIndex) -> &[Highlight] {
    get_explanation(context, document).map_or(&[], |result| &result.highlights)
}

/// The mark, id and labels of `document`.
pub fn format_caption(context: ViewContext, document: DocumentIndex) -> String {
    let Some(documents) = context.get_model().map(|model| model.get_documents()) else { return "".into() };
    let id = documents.get_id(document);
    let mark = match context.get_definition().marks.get(id) {
        Some(true) => Some("✓ relevant"),
        Some(false) => Some("✗ not relevant"),
        None => (documents.get_split(document) == Split::Test).then_some("◦ held out"),
    };
    Vec::from_iter(mark.into_iter().chain([id]).chain(documents.get_document_labels(document))).join(" · ")
}

/// The title, the date and the first short values of the other columns. Labels are omitted, for the blind check.
fn build_heading(context: ViewContext, document: DocumentIndex) -> Vec<Line<'static>> {
    let Some(metadata) = context.get_model().map(|model| model.get_metadata()) else { return Vec::new() };
    let shown_names =
        [metadata.find_title_column(), metadata.find_date_column()].map(|column| Some(column?.get_name()));
    let columns = metadata.iter_columns().filter(|column| {
        column.get_role() == FieldRole::Other && !shown_names.contains(&Some(column.get_name()))
    });
    // The columns that the user chose come first.
    let mut columns = Vec::from_iter(columns);
    columns.sort_by_key(|column| {
        context.iter_shown_columns().all(|shown| shown.get_name() != column.get_name())
    });
    let values = columns.into_iter().take(MAX_VALUE_COUNT).filter_map(|column| {
        let value = column.get_value(document).ok()?.trim();
        (1..=MAX_VALUE_BYTES).contains(&value.len()).then(|| format!("{}: {value}", column.get_name()))
    });
    let values = Vec::from_iter(metadata.format_date(document).into_iter().chain(values)).join(" · ");
    let title = metadata.get_title(document).map(|title| build_span(title, BOLD).into());
    title.into_iter().chain((!values.is_empty()).then(|| build_span(values, MUTED).into())).collect()
}

/// The offset of the evidence, or `None` while it is being computed. Without `highlights`, as in the blind check,
/// it is searched for in the start of the text.
fn locate_evidence(
    context: ViewContext,
    document: DocumentIndex,
    highlights: &[Highlight],
    window_bytes: usize,
) -> Option<usize> {
    if !highlights.is_empty() {
        return Some(find_reading_start(highlights, window_bytes));
    }
    let result =
        context.queries.topic.get_current_result().filter(|_| !context.queries.explanation.is_pending())?;
    Some(find_reading_start(&result.compute_snippet_highlights(&[document])[0], window_bytes))
}

/// Draws the heading and the text, which opens at its evidence. A passage is shown within its document.
pub fn render_text(
    context: ViewContext,
    viewer: &DocumentViewer,
    highlights: &[Highlight],
    canvas: &mut Canvas,
    area: Rect,
) {
    let Some(model) = context.get_model() else { return };
    let ViewerText { text, passage, is_truncated } = match viewer.read_text(model) {
        Ok(viewed) => viewed,
        Err(error) => return canvas.draw_note(area, &error.to_string()),
    };
    let has_passages = model.get_sources().has_passages();
    let heading = build_heading(context, viewer.document);
    let gap_height = usize::from(!heading.is_empty() && area.height > 10);
    let area = skip_rows(canvas.draw_lines(area, heading), gap_height);
    let gutter_width = if has_passages { PASSAGE_GUTTER_WIDTH } else { 0 };
    let width = area.width.saturating_sub(gutter_width).clamp(1, MAX_LINE_WIDTH).into();
    let height = usize::from(area.height);
    let mut cache = viewer.wrap_cache.borrow_mut();
    if cache.width != width {
        // The same text stays at the top when the terminal is resized.
        let top_offset = cache.lines.get(viewer.scroll.get_top()).map(|line| line.start);
        *cache = WrapCache { width, lines: wrap_text(text, width) };
        if let Some(offset) = top_offset {
            viewer.scroll.set_top(cache.lines.partition_point(|line| line.end <= offset));
        }
    }
    let lines = &cache.lines;
    let find_line = |offset: usize| lines.partition_point(|line| line.end <= offset);
    if !viewer.is_positioned.get() && viewer.hits.is_empty() {
        let spare_height = height.saturating_sub(find_line(passage.end) - find_line(passage.start) + 1);
        let top = find_line(passage.start).saturating_sub((spare_height / 2).min(MAX_LEAD_LINE_COUNT));
        viewer.scroll.set_top(top);
        if let Some(offset) = locate_evidence(context, viewer.document, highlights, width * height / 2) {
            viewer.is_positioned.set(true);
            let offset = passage.start + offset;
            let visible_height = if has_passages { height } else { height * 2 / 3 };
            let is_below_view = lines.get(top + visible_height).is_some_and(|line| line.start <= offset);
            // A blind judge reads a passage from its start.
            let is_blind_passage = has_passages && highlights.is_empty();
            viewer.reveal_offset.set((is_below_view && !is_blind_passage).then_some(offset));
        }
    }
    if let Some(offset) = viewer.reveal_offset.take() {
        viewer.scroll.set_top(find_line(offset).saturating_sub(height / 3));
    }
    let line_count = lines.len() + usize::from(is_truncated);
    let window = viewer.scroll.update_window(height, line_count);
    let visible = &lines[window.start.min(lines.len())..window.end.min(lines.len())];
    let bytes = visible.first().zip(visible.last()).map_or(0..0, |(first, last)| first.start..last.end);
    let is_visible = |range: &Range<usize>| range.start < bytes.end && range.end > bytes.start;

    let hits = viewer.hits.iter().enumerate().map(|(index, hit)| {
        let style = if index == viewer.hit_index { SEARCH_HIT.bold().underlined() } else { SEARCH_HIT };
        StyledRange { range: hit.clone(), style }
    });
    let shift_range = |StyledRange { range, style }| StyledRange {
        range: passage.start + range.start..passage.start + range.end,
        style,
    };
    let styles = hits.chain(style_highlights(highlights, MIN_HIGHLIGHT_SCALE, 1.0).map(shift_range));
    let mut styles = Vec::from_iter(styles.filter(|styled| is_visible(&styled.range)));
    styles.sort_by_key(|styled| styled.range.start);
    let build_line = |line: &Range<usize>| {
        if has_passages {
            build_passage_line(text, line, &passage, &styles)
        } else {
            apply_styles(text, line.clone(), &styles)
        }
    };
    let rest = canvas.draw_lines(area, visible.iter().map(build_line));
    if is_truncated {
        canvas.draw_line(rest, build_span("The rest is scored, but too long to show.", WARNING));
    }
    canvas.draw_scrollbar(area, window, line_count);
}

/// A line whose text outside `passage` is muted, after a gutter that marks the passage's lines.
fn build_passage_line<'a>(
    text: &'a str,
    line: &Range<usize>,
    passage: &Range<usize>,
    styles: &[StyledRange],
) -> Line<'a> {
    let [start, end] = [passage.start, passage.end].map(|offset| offset.clamp(line.start, line.end));
    let gutter = build_span(if start < end { "▌ " } else { "  " }, ACCENT);
    let parts = [(line.start..start, MUTED), (start..end, PLAIN), (end..line.end, MUTED)];
    let spans = parts.into_iter().flat_map(|(bytes, base)| {
        apply_styles(text, bytes, styles)
            .into_iter()
            .map(move |span| Span { style: base.patch(span.style), ..span })
    });
    std::iter::once(gutter).chain(spans).collect()
}

/// Which passage of its document `document` is, and how many of them match.
fn describe_passage(context: ViewContext, document: DocumentIndex) -> Option<String> {
    let result = context.get_ranked_result()?;
    let sources = Some(result.get_model().get_sources()).filter(|sources| sources.has_passages())?;
    let passage = sources.get_passage(document);
    let scores = result.scores.with_threshold(context.get_threshold()?);
    let SourceScore { match_count, passage_count, .. } =
        SourceScore::from_units(sources.get_units(passage.source), &scores)?;
    Some(format!("passage {} of {passage_count} · {match_count} of them match", passage.number))
}

/// Lists the largest contributions, the sum of the others and the baseline, which add up to the score.
pub fn render_contributions(context: ViewContext, document: DocumentIndex, canvas: &mut Canvas, area: Rect) {
    let Some((result, threshold)) = context.get_ranked_result().zip(context.get_threshold()) else {
        canvas.draw_box(area, "Score", "none yet", false);
        return;
    };
    let score = result.scores.get_score(document);
    let detail =
        if result.scores.with_threshold(threshold).is_match(document) { "a match" } else { "no match" };
    let mut rest = canvas.draw_box(area, &format!("Score {}", format_score(score).trim()), detail, false);
    let Some(explained) = get_explanation(context, document) else { return canvas.mark_stale(area) };
    let Some(explanation) = &explained.explanation else {
        let note = "This method's score is not a sum over terms, so only the keywords are highlighted.";
        return canvas.draw_note(rest, note);
    };
    if score.is_filtered_out {
        rest = canvas.draw_paragraph(rest, "A required or excluded word filters it out.", WARNING);
    }
    let mut terms = Vec::from_iter(&explanation.contributions);
    terms.sort_by(|a, b| b.value.abs().total_cmp(&a.value.abs()));
    let max_magnitude = terms.first().map_or(1.0, |term| term.value.abs());
    let listed_count = terms.partition_point(|term| term.value.abs() >= MIN_LISTED_CONTRIBUTION);
    let others = terms.split_off(listed_count.min(usize::from(rest.height).saturating_sub(2)));
    terms.sort_by(|a, b| b.value.total_cmp(&a.value));

    let text = result.get_model().get_documents().get_text(document).unwrap_or_default();
    let format_value = |value: f32| format!("{}{:<5.2}", format_sign(value), value.abs());
    let rows = terms.iter().map(|term| {
        let bar = format_bar(term.value.abs() / max_magnitude, usize::from(rest.width / 5));
        build_span(format!("{}{bar} ", format_value(term.value)), get_sign_style(term.value))
            + build_span(text[term.spans[0].clone()].to_lowercase(), PLAIN)
    });
    let totals = [
        format_value(others.iter().map(|term| term.value).sum()) + &format_count(others.len(), "other"),
        format_value(explanation.base.value) + "baseline",
    ];
    canvas.draw_lines(rest, rows.chain(totals.map(|total| Line::styled(total, MUTED))));
}
