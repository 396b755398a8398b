//! The queries of the Counts page.

use std::sync::Arc;

use super::request::request;
use crate::report::Findings;
use crate::topic::Distiller;
use crate::workbench::jobs::JobRunner;
use crate::workbench::page::Query;
use crate::workbench::queries::{DistinctiveWords, SharedResult, score_session};
use crate::workbench::state::AppState;

pub fn request_findings(state: &mut AppState, jobs: &mut JobRunner, distiller: &Arc<Distiller>) {
    let AppState { workspace, queries, ui, .. } = state;
    let session = workspace.get_session();
    let key = ui.page.queries.contains(&Query::Findings).then(|| {
        let mut key = session.clone();
        key.current_index = 0;
        key
    });
    let codings = &queries.codings;
    request!(queries.scored_session, jobs[Batch], key, [distiller, codings], move |session, _| {
        score_session(&distiller, &codings, &session).map(SharedResult::new)
    });

    let key =
        queries.scored_session.get_current_result().map(|scored| (scored.clone(), ui.columns.report.clone()));
    request!(queries.findings, jobs[Interactive], key, [], |(scored, options), _| {
        Findings::for_display(&scored, &options).map(SharedResult::new)
    });

    let findings = queries.findings.get_current_result();
    let key = findings.and_then(|findings| {
        Some((findings.clone(), findings.find_topic(&session.get_topic().definition.name)?))
    });
    request!(queries.distinctive_words, jobs[Metrics], key, [], |(findings, topic_index), _| {
        DistinctiveWords::new(&findings, topic_index)
    });
}
