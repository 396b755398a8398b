//! The queries of the Review view, and the explanation of the document on screen.

use std::sync::Arc;

use super::request::request;
use crate::screening::ScreeningStatus;
use crate::topic::{Definition, select_uncertain_document};
use crate::workbench::jobs::JobRunner;
use crate::workbench::overlay::{DocumentViewer, Overlay};
use crate::workbench::page::Query;
use crate::workbench::queries::{CheckedCount, TopicKey, TopicResult};
use crate::workbench::state::AppState;

/// Of each sign.
const MAX_LEARNED_TERM_COUNT: usize = 25;

/// `topic_key` is `None` while `result` is stale.
pub fn request_document_results(
    state: &mut AppState,
    jobs: &mut JobRunner,
    result: &Arc<TopicResult>,
    topic_key: Option<&TopicKey>,
) {
    let AppState { workspace, queries, ui, .. } = state;
    let definition = topic_key.filter(|_| !result.is_empty()).map(|key| &key.definition);
    let get_key = |query| definition.filter(|_| ui.page.queries.contains(&query)).cloned();
    let key = get_key(Query::MarkCandidate).map(|definition| (definition, ui.skipped_candidates.clone()));
    request!(queries.mark_candidate, jobs[Interactive], key, [result], move |(_, skipped), _| {
        select_uncertain_document(&result.ranker, |document| skipped.contains(&document))
    });
    let topic = workspace.get_session().get_topic();
    let add_reading = |definition| (definition, (topic.screening.clone(), ui.skipped_candidates.clone()));
    let key = get_key(Query::Screening).map(add_reading);
    request!(queries.screening, jobs[Interactive], key, [result], move |(_, (screening, skipped)), _| {
        ScreeningStatus::new(&result.distillation, &screening, &skipped)
    });
    request!(queries.learned_terms, jobs[Metrics], get_key(Query::LearnedTerms), [result], move |_, _| {
        let terms = result.distillation.list_learned_terms(MAX_LEARNED_TERM_COUNT)?;
        let pairs =
            (0..MAX_LEARNED_TERM_COUNT).flat_map(|rank| [terms.added.get(rank), terms.removed.get(rank)]);
        Ok(pairs.flatten().cloned().collect())
    });

    let threshold = topic.definition.threshold;
    let add_check = |definition| (Definition { threshold, ..definition }, topic.check.clone());
    let key = get_key(Query::CheckSample).map(add_check);
    request!(queries.check_sample, jobs[Interactive], key, [result], move |(_, check), _| {
        check.sample_document(&result.ranker.with_threshold(threshold))
    });
    // The count does not depend on the threshold, so moving that keeps the result.
    let key = get_key(Query::CheckedCount).map(|definition| (definition, topic.check.clone()));
    request!(queries.checked_count, jobs[Metrics], key, [result], move |(_, check), _| {
        CheckedCount::new(&check, &result.ranker)
    });
    let key = get_key(Query::Estimate).map(add_check);
    request!(queries.estimate, jobs[Metrics], key, [result], move |(_, check), _| {
        if check.is_empty() {
            return Ok(None);
        }
        check.estimate_metrics(&result.distillation.build_final_ranker()?.with_threshold(threshold))
    });

    let candidate = queries.get_review_candidate();
    if let Some(document) = candidate.or(queries.check_sample.get_current_result().copied().flatten())
        && document != ui.review_viewer.document
    {
        ui.review_viewer = DocumentViewer::new(document);
    }
    let viewed_document = ui.overlays.iter().find_map(|overlay| match overlay {
        Overlay::Viewer(viewer) => Some(viewer.document),
        _ => None,
    });
    let key = viewed_document.or(candidate).and_then(|document| Some((topic_key?.clone(), document)));
    request!(queries.explanation, jobs[Interactive], key, [result], move |(_, document), _| {
        result.explain_document(document)
    });
}
