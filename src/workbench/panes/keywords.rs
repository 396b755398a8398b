//! The keywords, each with its document frequency and weight, and the required, excluded and banned words.

use super::common::*;
use crate::session::Rule;
use crate::topic::{Keyword, KeywordReport};
use crate::workbench::context::KeywordRow;

const MAX_FLAG_WIDTH: usize = 12;

pub fn render_keywords(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let pane = PaneBox::new(context, Pane::Keywords, area);
    let inner = pane.draw_border(canvas, "Keywords", "");
    let rows = context.list_keyword_rows();
    if rows.is_empty() {
        let hint = build_span("Press ", MUTED) + build_span("a", KEY) + build_span(" to add some.", MUTED);
        canvas.draw_line(inner, hint);
        return;
    }
    let keywords = &context.get_definition().keywords;
    let result = context.queries.topic.get_latest_result();
    let reports = result.map_or(&[][..], |result| &result.keyword_reports);
    // While an edit is pending, the unchanged keywords keep their previous reports.
    let find_report = |keyword: &Keyword| {
        let previous = &result?.distillation.definition.keywords;
        reports.get(previous.iter().position(|other| other.text == keyword.text)?)
    };
    let is_weak = |keyword: &Keyword| {
        result.is_some_and(|result| {
            let previous = &result.distillation.definition.keywords;
            result.weak_keywords.iter().any(|weak| previous[weak.keyword_index] == *keyword)
        })
    };
    let max_weight = reports.iter().fold(f32::MIN_POSITIVE, |max, report| report.weight.max(max));
    let names = Vec::from_iter(rows.iter().map(|&row| match row {
        KeywordRow::Keyword(index) => keywords[index].to_string(),
        KeywordRow::Rule(..) => context.get_word(row).to_owned(),
    }));
    let name_width = measure_max_width(&names).max(8).min(usize::from(inner.width).saturating_sub(9));
    let report_width = usize::from(inner.width).saturating_sub(name_width + 7);
    pane.draw_rows(canvas, inner, |index| {
        let mut line = Line::default();
        match rows[index] {
            KeywordRow::Keyword(index) if let Some(report) = find_report(&keywords[index]) => {
                line.extend(build_report(
                    &keywords[index],
                    report,
                    is_weak(&keywords[index]),
                    max_weight,
                    report_width,
                ));
            }
            KeywordRow::Keyword(_) => {}
            KeywordRow::Rule(Rule::Require, _) => line.push_span(build_span(" ✓ required", POSITIVE)),
            KeywordRow::Rule(Rule::Exclude, _) => line.push_span(build_span(" ✗ excluded", NEGATIVE)),
            KeywordRow::Rule(Rule::Ban, _) => line.push_span(build_span(" ∅ banned", MUTED)),
        }
        // In a narrow pane, a long name yields to a flag.
        let width = name_width.min(usize::from(inner.width).saturating_sub(line.width().min(MAX_FLAG_WIDTH)));
        line.spans.insert(0, fit_text(&names[index], width).into());
        line
    });
    match context.queries.topic.get_current_result() {
        Some(_) => canvas.draw_footnote(area, "documents · weight", MUTED),
        None => canvas.mark_stale(area),
    }
}

fn build_report(
    keyword: &Keyword,
    report: &KeywordReport,
    is_weak: bool,
    max_weight: f32,
    width: usize,
) -> Line<'static> {
    let count = build_span(format!("{:>6} ", format_compact(report.document_count)), MUTED);
    let is_narrow = width < 10;
    if report.document_count == 0
        && report.spelling_suggestions.is_empty()
        && !report.similar_words.is_empty()
    {
        build_span(format!(" ≈ {}", report.similar_words.join(", ")), WARNING).into()
    } else if report.document_count == 0 {
        let suggestion =
            report.spelling_suggestions.first().map_or(String::new(), |word| format!(": {word}?"));
        build_span(format!(" no match{suggestion}"), WARNING).into()
    } else if report.is_outlier || is_weak {
        (if is_narrow { build_span(" ", WARNING) } else { count })
            + build_span(if is_weak { "outweighed" } else { "off topic" }, WARNING)
    } else {
        let percent = if is_narrow { String::new() } else { format!(" {:3.0}%", 100.0 * report.weight) };
        let bar = format_bar(report.weight / max_weight, width.saturating_sub(percent.len()).min(14));
        count + build_span(bar, get_sign_style(keyword.get_sign())) + build_span(percent, MUTED)
    }
}
