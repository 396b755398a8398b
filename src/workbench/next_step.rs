//! The one line that suggests what to do next.

use super::action::{Action, ExportKind, PromptKind};
use super::context::ViewContext;
use super::format::format_count;
use super::views;
use crate::topic::WeakKeyword;

/// The number of marks below which more marks are the most useful step.
const MIN_MARK_COUNT: usize = 10;
/// The number of blind judgements below which an interval is too wide to be of use.
const MIN_JUDGEMENT_COUNT: usize = 20;

/// A keyword with a smaller fraction of its documents among the matches belongs in another topic.
const LOST_MATCH_FRACTION: f32 = 0.1;

pub struct NextStep {
    /// An imperative sentence without a period, of at most 66 columns.
    pub text: String,
    pub action: Action,
}

impl NextStep {
    pub fn new(text: impl Into<String>, action: Action) -> Self {
        Self { text: text.into(), action }
    }
}

/// The first rule that returns a step wins. The rules run for every frame, so they only read results.
const RULES: &[fn(ViewContext) -> Option<NextStep>] = &[
    suggest_first_keywords,
    suggest_report,
    suggest_reading,
    suggest_positive_keyword,
    suggest_reading,
    suggest_splitting,
    suggest_more_keywords,
    suggest_tuning,
    suggest_marks,
    suggest_judgements,
    suggest_saving,
    suggest_results,
];

pub fn suggest_next_step(context: ViewContext) -> Option<NextStep> {
    RULES.iter().find_map(|rule| rule(context))
}

fn suggest_first_keywords(context: ViewContext) -> Option<NextStep> {
    let step = NextStep::new("Type a few keywords for a topic", Action::OpenPrompt(PromptKind::Keywords));
    context.get_topic().is_empty().then_some(step)
}

fn suggest_positive_keyword(context: ViewContext) -> Option<NextStep> {
    let step =
        NextStep::new("Add a keyword that the documents have", Action::OpenPrompt(PromptKind::Keywords));
    context.queries.topic.get_current_result()?.is_empty().then_some(step)
}

fn suggest_splitting(context: ViewContext) -> Option<NextStep> {
    let result = context.get_ranked_result().filter(|_| *context.ui.page == views::topic::PAGE)?;
    let definition = context.get_definition();
    // A common word is outweighed with good reason, and some of its documents still match.
    let is_lost =
        |weak: &&WeakKeyword| (weak.match_count as f32) < LOST_MATCH_FRACTION * weak.document_count as f32;
    let is_untaught = definition.threshold.is_none() && definition.marks.is_empty();
    let weak = result.weak_keywords.iter().find(is_lost).filter(|_| is_untaught)?;
    let keyword = &result.distillation.definition.keywords[weak.keyword_index].text;
    let text = format!(
        "Split off “{keyword}”: {} of its {} match",
        weak.match_count,
        format_count(weak.document_count, "document")
    );
    Some(NextStep::new(text, Action::NewTopic))
}

fn suggest_more_keywords(context: ViewContext) -> Option<NextStep> {
    let text = "Add a keyword or two: three define a topic better than one";
    let is_useful = context.get_definition().keywords.len() == 1 && *context.ui.page == views::topic::PAGE;
    is_useful.then(|| NextStep::new(text, Action::OpenPrompt(PromptKind::Keywords)))
}

/// Resumes a most-likely-first reading, and keeps the other suggestions from interrupting it.
fn suggest_reading(context: ViewContext) -> Option<NextStep> {
    let show_page = Action::ShowPage(&views::find::PAGE);
    let can_stop =
        context.queries.screening.get_latest_result().is_some_and(|status| status.estimate.can_stop);
    if *context.ui.page != views::find::PAGE {
        let is_unfinished = !context.get_topic().screening.is_empty() && !can_stop;
        return is_unfinished.then(|| NextStep::new("Continue reading, the most likely first", show_page));
    }
    Some(match can_stop {
        true => NextStep::new(
            "Write the marks to a file",
            Action::OpenPrompt(PromptKind::Export(ExportKind::Judgements)),
        ),
        false => NextStep::new("Answer y or n until the stopping test passes", show_page),
    })
}

fn suggest_tuning(context: ViewContext) -> Option<NextStep> {
    let definition = context.get_definition();
    let has_label = context.get_label_metrics().is_some() && !context.is_label_guessed();
    let is_untouched =
        definition.lambda.is_none() && definition.delta.is_none() && definition.marks.is_empty();
    let is_on_page = [&views::topic::PAGE, &views::sparsity::PAGE].contains(&context.ui.page);
    (has_label && is_untouched && is_on_page)
        .then(|| NextStep::new("Tune λ and δ against the label", Action::Tune))
}

fn suggest_marks(context: ViewContext) -> Option<NextStep> {
    let missing_count = MIN_MARK_COUNT.saturating_sub(context.get_definition().marks.len());
    let text =
        format!("Mark {} to teach the topic its boundary", format_count(missing_count, "more document"));
    let is_checking = *context.ui.page == views::check::PAGE || !context.get_topic().check.is_empty();
    (missing_count > 0 && !is_checking).then(|| NextStep::new(text, Action::ShowPage(&views::mark::PAGE)))
}

fn suggest_judgements(context: ViewContext) -> Option<NextStep> {
    let missing_count =
        MIN_JUDGEMENT_COUNT.saturating_sub(context.get_topic().check.iter_judgements().count());
    let text = format!("Judge {} blind, for an interval", format_count(missing_count, "more document"));
    (missing_count > 0).then(|| NextStep::new(text, Action::ShowPage(&views::check::PAGE)))
}

fn suggest_report(context: ViewContext) -> Option<NextStep> {
    let action = Action::OpenPrompt(PromptKind::Export(ExportKind::Report { omits_text: false }));
    let is_useful = *context.ui.page == views::counts::PAGE;
    is_useful.then(|| match context.get_session().topics.iter().any(|topic| !topic.check.is_empty()) {
        true => NextStep::new("Write the report", action),
        false => NextStep::new(
            "Check this topic blind, for a count to quote",
            Action::ShowPage(&views::check::PAGE),
        ),
    })
}

fn suggest_saving(context: ViewContext) -> Option<NextStep> {
    let action = Action::OpenPrompt(PromptKind::Export(ExportKind::Session { then_quit: false }));
    let is_useful = context.workspace.is_unsaved() && context.workspace.get_path().is_none();
    is_useful.then(|| NextStep::new("Save the session", action))
}

fn suggest_results(_: ViewContext) -> Option<NextStep> {
    Some(NextStep::new("See the counts by group and over time", Action::ShowPage(&views::counts::PAGE)))
}
