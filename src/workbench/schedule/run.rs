//! The order of the requests, and the queries of the corpus and of the current topic.

use std::sync::Arc;

use super::findings::request_findings;
use super::request::request;
use super::results::request_session_results;
use super::review::request_document_results;
use crate::eval::{self, tune};
use crate::topic::{Definition, Distillation, Distiller};
use crate::workbench::context::ViewContext;
use crate::workbench::jobs::JobRunner;
use crate::workbench::overlay::Overlay;
use crate::workbench::page::Query;
use crate::workbench::queries::{
    BaselineAucs, GridResult, LabelKey, LabelMetrics, PinComparison, PinComparisonKey, PreviousResult,
    TopicKey, TopicResult, complete_word, find_concept_examples,
};
use crate::workbench::state::AppState;
use crate::workbench::update::{run_deferred_action, sync_files, sync_model};

pub fn schedule_queries(state: &mut AppState, jobs: &mut JobRunner) {
    jobs.pending_count = 0;
    sync_model(state, jobs);
    let context = ViewContext::from_state(state);
    if let Some(distiller) = context.get_distiller().filter(|_| !context.is_loading()).cloned() {
        request_corpus_results(state, jobs, &distiller);
        request_topic_results(state, jobs, &distiller);
        request_session_results(state, jobs, &distiller);
        request_findings(state, jobs, &distiller);
        if run_deferred_action(state) {
            return schedule_queries(state, jobs);
        }
    }
    sync_files(state, jobs);
    jobs.errors.drain(..).for_each(|error| state.ui.show_warning(error));
}

fn request_corpus_results(state: &mut AppState, jobs: &mut JobRunner, distiller: &Arc<Distiller>) {
    let AppState { workspace, queries, ui, .. } = state;
    let word = ui.overlays.iter().find_map(|overlay| match overlay {
        Overlay::Concordance(concordance) => Some(concordance.word.clone()),
        _ => None,
    });
    request!(queries.occurrences, jobs[Interactive], word, [distiller], move |word, _| {
        distiller.find_occurrences(&word)
    });

    let prefix = ui.get_prompt_mut().and_then(|prompt| prompt.get_word_prefix().map(String::from));
    request!(queries.completions, jobs[Metrics], prefix, [distiller], move |prefix, _| {
        Ok(complete_word(distiller.get_model().get_vocabulary(), &prefix))
    });
    if let Some(prompt) = ui.get_prompt_mut()
        && let Some(completions) = queries.completions.get_current_result()
        && prompt.suggestions != *completions
    {
        prompt.suggestions = completions.clone();
        prompt.selected_index = None;
    }

    let is_listed = |query| ui.page.queries.contains(&query);
    let pole = is_listed(Query::ConceptExamples)
        .then(|| ViewContext { workspace, queries, ui }.get_selected_concept())
        .flatten();
    request!(queries.concept_examples, jobs[Interactive], pole, [distiller], move |pole, _| {
        find_concept_examples(distiller.get_model(), pole)
    });
}

fn request_topic_results(state: &mut AppState, jobs: &mut JobRunner, distiller: &Arc<Distiller>) {
    let AppState { workspace, queries, ui, .. } = state;
    let definition = workspace.get_session().get_topic().definition.clone();
    queries.rival_tracker.track_session(workspace.get_session());
    let key = TopicKey {
        rivals: queries.rival_tracker.rivals.clone(),
        topic_index: workspace.get_session().current_index,
        definition: Definition {
            name: queries.rival_tracker.revision.to_string(),
            threshold: None,
            ..definition
        },
        round_index: ui.half_step.filter(|_| ui.page.shows_rounds).map(|half_step| half_step / 2),
        filter: ui.filter,
        column_filter: ui.columns.report.filter.clone(),
    };
    let auc = ViewContext { workspace, queries, ui }.get_test_auc();
    let previous = queries.topic.get_latest_result().cloned().map(|result| PreviousResult { result, auc });
    let codings = &queries.codings;
    request!(queries.topic, jobs[Interactive], Some(key.clone()), [distiller, codings], move |key, job| {
        TopicResult::new(&distiller, &codings, key, previous, job).map(Arc::new)
    });
    // Every dependent key is `None` while the result is stale, so no job runs on a stale one.
    let Some(result) = queries.topic.get_latest_result().cloned() else { return };
    let key = queries.topic.get_current_result().map(|_| key);
    let definition = key.as_ref().filter(|_| !result.is_empty()).map(|key| &key.definition);
    request_document_results(state, jobs, &result, key.as_ref());
    request_evaluations(state, jobs, distiller, &result, definition);
}

fn request_evaluations(
    AppState { workspace, queries, ui, .. }: &mut AppState,
    jobs: &mut JobRunner,
    distiller: &Arc<Distiller>,
    result: &TopicResult,
    definition: Option<&Definition>,
) {
    let topic = workspace.get_session().get_topic();
    let distillation = &result.distillation;
    let key = definition.map(|definition| (definition.clone(), LabelKey::from_topic(topic)));
    request!(queries.label_metrics, jobs[Metrics], key, [distillation], move |(_, label_key), job| {
        LabelMetrics::new(&distillation, &label_key, job)
    });

    // The remaining queries wait until it is known whether the topic has a label.
    let metrics = queries.label_metrics.get_current_result();
    let label = metrics.and_then(Option::as_ref).map(|metrics| metrics.label);
    let get_key =
        |query| definition.filter(|_| metrics.is_some() && ui.page.queries.contains(&query)).cloned();
    let key = get_key(Query::BaselineAucs).zip(label);
    request!(queries.baseline_aucs, jobs[Batch], key, [distiller, distillation], move |(_, label), _| {
        BaselineAucs::new(&distiller, &distillation, label)
    });
    let key = get_key(Query::Stability).filter(|_| label.is_none());
    request!(queries.stability, jobs[Batch], key, [distiller, distillation], move |_, _| {
        eval::compute_stability(&distiller, &distillation)
    });

    // The key omits λ and δ, so that moving through the grid does not recompute it.
    let key = get_key(Query::Grid).map(|definition| {
        let target = tune::Target::new(label, &definition);
        (Definition { lambda: None, delta: None, ..definition }, target)
    });
    request!(queries.grid, jobs[Batch], key, [distiller, distillation], move |(_, target), job| {
        let progress = |stage, fraction| job.report_progress(stage, fraction);
        let grid = tune::search_grid(&distiller, &distillation.definition, target, &progress)?;
        Ok(GridResult { grid, target })
    });
    let key = get_key(Query::LambdaPath).map(|definition| Definition { lambda: None, ..definition });
    request!(queries.lambda_path, jobs[Batch], key, [distiller], move |definition, job| {
        tune::compute_lambda_path(&distiller, &definition, &|_, _| job.check_cancelled())
    });

    let key = get_key(Query::PinComparison).and_then(|_| topic.pinned.clone()).map(|pinned| {
        let rival_revision = queries.rival_tracker.revision;
        PinComparisonKey {
            pinned,
            rival_revision,
            current: topic.definition.clone(),
            label,
            check: topic.check.clone(),
        }
    });
    let codings = &queries.codings;
    let rivals = queries.rival_tracker.rivals.clone();
    request!(
        queries.pin_comparison,
        jobs[Metrics],
        key,
        [distiller, distillation, codings],
        move |key, _| {
            // Restores the name and the threshold, which a `TopicKey` omits.
            let mut current = Distillation::clone(&distillation);
            current.definition = key.current.clone();
            let pinned = codings.distill_topic(&distiller, &key.pinned, rivals.as_deref())?;
            PinComparison::new(&pinned, &current, &key)
        }
    );
}
