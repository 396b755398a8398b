//! The document around the sections.

use maud::{DOCTYPE, PreEscaped, html};
use rayon::prelude::*;

use super::common::{render_text, replace_controls};
use super::{method, summary, topic};
use crate::Result;
use crate::metadata::format_count;
use crate::report::findings::Findings;

const STYLE_SHEET: &str = include_str!("style.css");
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

pub fn render_page(findings: &Findings) -> Result<String> {
    let title = findings
        .options
        .title
        .clone()
        .unwrap_or_else(|| format!("Topics in {}", findings.subject.get_corpus_name()));
    let indices = (0..findings.totals.len()).into_par_iter();
    let topics = indices.map(|index| topic::render_topic(findings, index)).collect::<Result<Vec<_>>>()?;
    let filter = &findings.options.filter;
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(CONTENT_SECURITY_POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                // Without an icon, a browser requests one.
                link rel="icon" href="data:,";
                title { (replace_controls(&title)) }
                style { (PreEscaped(STYLE_SHEET)) }
            }
            body {
                header {
                    h1 { (render_text(&title)) }
                    p.lead {
                        (format_count(findings.size.document_count, "document"))
                        @if findings.has_passages() { " in " (format_count(findings.size.unit_count, "passage")) }
                        @if !filter.is_empty() { " where " (render_text(&filter.to_string())) }
                        " · " (format_count(topics.len(), "topic"))
                        @if let Some([first, .., last]) = findings.trend.as_ref().map(|trend| &trend.grouping.groups[..]) {
                            " · " (first.label) " to " (last.label)
                        }
                    }
                }
                (summary::render_counts(findings))
                @for breakdown in &findings.breakdowns { (summary::render_matrix(findings, breakdown)) }
                (summary::render_overlap(findings))
                @for section in topics { (section) }
                (method::render_method(findings))
            }
        }
    };
    Ok(page.into_string())
}
