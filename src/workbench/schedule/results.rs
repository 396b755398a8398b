//! The queries of the Results view, which cover every topic of the session.

use std::sync::Arc;

use super::request::request;
use crate::codebook::find_confused_pairs;
use crate::topic::Distiller;
use crate::workbench::jobs::JobRunner;
use crate::workbench::page::Query;
use crate::workbench::queries::Overview;
use crate::workbench::queries::ProposalList;
use crate::workbench::state::AppState;

const MAX_PAIR_COUNT: usize = 50;

pub fn request_session_results(state: &mut AppState, jobs: &mut JobRunner, distiller: &Arc<Distiller>) {
    let AppState { workspace, queries, ui, .. } = state;
    let is_listed = |query| ui.page.queries.contains(&query);
    let get_key = |query| is_listed(query).then(|| workspace.get_session().to_codebook_definition());
    let codings = &queries.codings;
    request!(
        queries.overview,
        jobs[Batch],
        get_key(Query::Overview),
        [distiller, codings],
        move |key, job| { Overview::new(&*codings.build_coding(&distiller, &key)?, job) }
    );
    let key = get_key(Query::ConfusedPairs);
    request!(queries.confused_pairs, jobs[Batch], key, [distiller, codings], move |key, _| {
        find_confused_pairs(&*codings.build_coding(&distiller, &key)?, MAX_PAIR_COUNT)
    });
    request!(
        queries.proposals,
        jobs[Batch],
        get_key(Query::Proposals),
        [distiller, codings],
        move |key, _| { ProposalList::new(&*codings.build_coding(&distiller, &key)?) }
    );
}
