//! The section of one topic.

use maud::{Markup, html};

use super::common::{format_ratio, render_estimated_share, render_text, render_words, replace_controls};
use crate::Result;
use crate::analysis::Breakdown;
use crate::error::truncate_text;
use crate::eval::check::Interval;
use crate::metadata::{format_count, format_percentage, format_thousands};
use crate::report::charts::{MIN_RELIABLE_SIZE, find_max_share, render_bar, render_trend};
use crate::report::findings::Findings;
use crate::report::profile::{Example, Profile, Quality};

const MAX_TITLE_LENGTH: usize = 120;

pub fn render_topic(findings: &Findings, index: usize) -> Result<Markup> {
    let model = &findings.subject.model;
    let topic = &findings.subject.topics[index];
    let profile = Profile::new(model, topic, (!findings.options.omits_text).then_some(&findings.selection))?;
    let find_words = |breakdown: &Breakdown| findings.find_distinctive_words(index, breakdown);
    Ok(html! {
        section.topic id={ "topic-" (index + 1) } {
            div.unbroken {
                h2 { (render_text(topic.get_name())) }
                (render_figures(findings, index, profile.quality.as_ref()))
                (render_definition(findings, index, &profile))
            }
            @for breakdown in &findings.breakdowns { (render_groups(breakdown, index, &find_words(breakdown)?)) }
            @if let Some(trend) = &findings.trend { (render_periods(findings, trend, index, &find_words(trend)?)) }
            @if !profile.examples.is_empty() {
                h3 { "Examples, from the strongest match to the weakest" }
                @for example in &profile.examples { (render_example(findings, example)?) }
            }
        }
    })
}

fn render_figure(name: &str, value: String, note: String) -> Markup {
    html! { div { dt { (name) } dd { strong { (value) } span.note { (replace_controls(&note)) } } } }
}

fn render_figures(findings: &Findings, index: usize, quality: Option<&Quality>) -> Markup {
    let tally = &findings.totals[index];
    let noun = findings.get_unit_noun();
    let render_interval = |name, interval: Interval| {
        let [value, low, high] = [interval.value, interval.low, interval.high].map(format_percentage);
        render_figure(name, value, format!("{low} to {high}"))
    };
    html! {
        dl.figures {
            @if let Some(estimate) = tally.estimate {
                @let [count, low, high] = [estimate.count, estimate.low, estimate.high].map(format_thousands);
                (render_figure("Estimated count", count, format!("{low} to {high} {noun}s")))
            }
            (render_figure("Matches, a guess", format_percentage(tally.compute_match_share()), format!("{} {noun}s", format_ratio(tally))))
            @if findings.has_passages() {
                (render_figure("Documents with a match", format_thousands(tally.matches.document_count), format!("of {}", format_thousands(tally.total.document_count))))
            }
            @match quality {
                Some(Quality::Checked(estimate)) => {
                    (render_interval("Matches that are right", estimate.precision))
                    (render_interval("Relevant ones found", estimate.recall))
                    (render_figure("AUC", format!("{:.2}", estimate.auc.value), format!("{:.2} to {:.2}", estimate.auc.low, estimate.auc.high)))
                }
                Some(Quality::Labeled { evaluation, .. }) => {
                    (render_figure("AUC", format!("{:.2}", evaluation.auc), "0.5 is chance".into()))
                    (render_figure("F1", format!("{:.2}", evaluation.f1), "at the threshold".into()))
                }
                None => (render_figure("Quality", "Not measured".into(), "a blind check would measure it".into())),
            }
        }
        @match quality {
            Some(Quality::Checked(estimate)) => p.caption {
                "From " (format_count(estimate.judged_count, "blind judgement")) ", of which "
                (estimate.relevant_count) " found the " (noun) " relevant. Intervals are 90%."
            },
            Some(Quality::Labeled { label, document_count, relevant_count, .. }) => p.caption {
                "Against the label “" (render_text(label)) "”, which " (format_thousands(*relevant_count)) " of "
                (format_thousands(*document_count)) " held-out " (noun) "s have."
            },
            None => {},
        }
    }
}

fn render_definition(findings: &Findings, index: usize, profile: &Profile) -> Markup {
    let definition = findings.subject.topics[index].get_definition();
    let lists = [
        ("Must contain", &definition.required),
        ("Must not contain", &definition.excluded),
        ("Ignored words", &definition.banned),
        ("Strongest words", &profile.words),
    ];
    html! {
        dl.definition {
            dt { "Keywords" }
            dd { @for keyword in &definition.keywords { span.keyword { (render_text(&keyword.to_string())) } " " } }
            @for (name, words) in lists { @if !words.is_empty() { dt { (name) } dd { (render_words(words)) } } }
            @if !profile.concepts.is_empty() {
                dt { "Concepts" }
                dd { ul.concepts { @for concept in &profile.concepts {
                    li { span.weight style=(format!("--weight:{:.2}", concept.weight)) {} (render_text(&concept.words)) }
                } } }
            }
        }
    }
}

fn render_groups(Breakdown { grouping, tallies }: &Breakdown, index: usize, words: &[Vec<String>]) -> Markup {
    let tallies = &tallies[index];
    let max_share = find_max_share(tallies);
    let has_estimates = tallies.iter().any(|tally| tally.estimate.is_some());
    let has_words = words.iter().any(|words| !words.is_empty());
    html! {
        h3 { "By " (render_text(&grouping.column_name)) }
        table {
            thead { tr {
                th {} th.chart {} th.number colspan="2" { "Matches" }
                @if has_estimates { th.number { "Estimated share" } }
                @if has_words { th.words { "Words that stand out" } }
            } }
            tbody { @for ((group, tally), words) in grouping.groups.iter().zip(tallies).zip(words) {
                tr.small[tally.total.unit_count < MIN_RELIABLE_SIZE] {
                    th { (render_text(group.get_display_label())) }
                    td.chart { (render_bar(tally, max_share)) }
                    td.number { (format_percentage(tally.compute_match_share())) }
                    td.number.note { (format_ratio(tally)) }
                    @if has_estimates { td.number { (render_estimated_share(tally)) } }
                    @if has_words { td.words { (render_words(words)) } }
                }
            } }
        }
    }
}

fn render_periods(findings: &Findings, trend: &Breakdown, index: usize, words: &[Vec<String>]) -> Markup {
    let Breakdown { grouping, tallies } = trend;
    let tallies = &tallies[index];
    let noun = findings.get_unit_noun();
    let is_small = |size: usize| (1..MIN_RELIABLE_SIZE).contains(&size);
    html! {
        div.unbroken {
            h3 { "Share of " (noun) "s by " (grouping.period.map_or("period", |period| period.as_str())) }
            (render_trend(grouping, tallies, noun))
            p.caption {
                @if tallies.iter().any(|tally| is_small(tally.total.unit_count)) {
                    "A hollow point rests on fewer than " (MIN_RELIABLE_SIZE) " " (noun) "s. "
                }
                @if findings.count_undated() > 0 { "Without a date, and not shown: " (format_count(findings.count_undated(), "document")) "." }
            }
        }
        @if words.iter().any(|words| !words.is_empty()) {
            ul.periods aria-label="Words that stand out in a period" {
                @for (group, words) in grouping.groups.iter().zip(words).filter(|(_, words)| !words.is_empty()) {
                    li { span.note { (group.label) } " " (render_words(words)) }
                }
            }
        }
        details {
            summary { "Figures for each period" }
            table { tbody { @for (group, tally) in grouping.groups.iter().zip(tallies).filter(|(group, _)| group.size.unit_count > 0) { tr {
                th { (group.label) }
                td.number { (format_percentage(tally.compute_match_share())) }
                td.number.note { (format_ratio(tally)) }
                td.number { (render_estimated_share(tally)) }
            } } } }
        }
    }
}

fn render_example(findings: &Findings, example: &Example) -> Result<Markup> {
    let model = &findings.subject.model;
    let metadata = model.get_metadata();
    let mut details = Vec::from_iter(metadata.get_title(example.unit).map(String::from));
    for breakdown in &findings.breakdowns {
        details.push(metadata.find_column(&breakdown.grouping.column_name)?.get_value(example.unit)?.into());
    }
    details.extend(metadata.format_date(example.unit));
    details.push(model.get_documents().get_id(example.unit).into());
    details.dedup();
    Ok(html! {
        figure {
            blockquote dir="auto" { @for segment in &example.segments {
                @if segment.is_highlighted { mark { (replace_controls(&segment.text)) } } @else { (replace_controls(&segment.text)) }
            } }
            figcaption {
                strong { (example.rank_name) }
                @for detail in details.iter().filter(|detail| !detail.is_empty()) { " · " (render_text(&truncate_text(detail, MAX_TITLE_LENGTH))) }
            }
        }
    })
}
