//! The paragraph of method, and the settings that repeat the analysis.

use clap::ValueEnum;
use maud::{Markup, html};
use serde::Serialize;

use super::common::{join_phrases, render_text};
use crate::metadata::format_count;
use crate::report::findings::Findings;

pub fn render_method(findings: &Findings) -> Markup {
    let subject = &findings.subject;
    let model = &subject.model;
    let noun = findings.get_unit_noun();
    let mut sources = vec![format!(
        "the corpus's own word statistics ({} stems and stop words)",
        model.get_analyzer().get_language().get_name()
    )];
    sources.extend(
        model
            .get_pretrained()
            .map(|vectors| format!("the pretrained word vectors {}", vectors.get_record().name)),
    );
    let has_estimates = findings.totals.iter().any(|tally| tally.estimate.is_some());
    let group_names =
        Vec::from_iter(findings.breakdowns.iter().map(|breakdown| breakdown.grouping.column_name.clone()));
    let trend =
        findings.trend.as_ref().and_then(|trend| Some((&trend.grouping.column_name, trend.grouping.period?)));
    let settings = [
        ("Program", format!("tdcs {}", env!("CARGO_PKG_VERSION"))),
        ("Corpus", subject.get_corpus_name()),
        ("Reading", format_options(&subject.source.read)),
        ("Model", format_options(model.get_options())),
        ("Filter", findings.options.filter.to_string()),
        ("Groups", group_names.join(", ")),
        ("Trend", trend.map_or_default(|(name, period)| format!("{name}, by {}", period.as_str()))),
    ];
    html! {
        section #method {
            h2 { "Method" }
            p {
                "The corpus has " (format_count(model.get_sources().len(), "document"))
                @if findings.has_passages() { ", which were cut into " (format_count(model.get_documents().len(), "passage")) }
                ". It was summarized as " (format_count(model.get_concepts().len(), "concept")) ", from " (join_phrases(&sources)) ". "
                "Each topic began as the keywords above. Topic distillation by compressive sensing found a sparse combination "
                "of concepts that explains them (λ sets the sparsity), and added δ related words in each round. "
                @if subject.topics.iter().any(|topic| !topic.get_definition().marks.is_empty()) {
                    "Marks, which are " (noun) "s that the analyst labeled, adjusted it. "
                }
                "The result is a weight for each word. A " (noun) "'s score is the sum over its words, and it matches from the topic's threshold. "
                @if subject.is_exclusive { "Only the topic with the highest score can match a " (noun) ". " }
                @else if subject.topics.len() > 1 { "A " (noun) " can match several topics. " }
                @if has_estimates {
                    "Estimates come from held-out " (noun) "s, drawn at random with known probabilities and judged without sight of their scores. "
                    "Their 90% intervals allow for sampling, and not for errors in the judgements. "
                }
                @if !findings.breakdowns.is_empty() || trend.is_some() {
                    "Words stand out in a group or period if they are more frequent there than in the topic's other matches (G-test, p < .0001)."
                }
            }
            table {
                thead { tr { th { "Topic" } th { "Method" } @for name in ["λ", "δ", "Threshold", "Marks", "Blind judgements"] { th.number { (name) } } } }
                tbody { @for topic in &subject.topics { tr {
                    @let definition = topic.get_definition();
                    th { (render_text(topic.get_name())) }
                    td { (definition.method.to_possible_value().map_or_default(|value| value.get_name().to_owned())) }
                    td.number { (definition.get_lambda()) }
                    td.number { (definition.get_delta()) }
                    td.number { (format!("{:.3}", topic.scored.get_threshold())) @if definition.threshold.is_none() { span.note { " automatic" } } }
                    td.number { (definition.marks.len()) }
                    td.number { (topic.matches.estimator.as_ref().map_or(0, |estimator| estimator.get_judged_count())) }
                } } }
            }
            dl.definition.settings.unbroken { @for (name, value) in settings { @if !value.is_empty() { dt { (name) } dd { (render_text(&value)) } } } }
        }
    }
}

/// The options that are set, as a session file names them.
fn format_options(options: &impl Serialize) -> String {
    let object = serde_json::to_value(options).unwrap_or_default();
    let entries = object.as_object().into_iter().flatten();
    let entries = entries
        .filter(|(_, value)| !value.is_null() && value.as_array().is_none_or(|items| !items.is_empty()));
    Vec::from_iter(entries.map(|(name, value)| format!("{name}: {value}"))).join(", ")
}
