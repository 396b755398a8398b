//! The TDCS paper's Algorithm 1, as published.

use super::index::BaselineIndex;
use crate::ids::TermId;
use crate::linalg::elastic_net::{ElasticNet, Measurement};
use crate::linalg::vector::select_top_k;
use crate::model::Model;
use crate::topic::definition::Definition;
use crate::topic::params::{EXTRA_CANDIDATE_COUNT, PAPER};
use crate::topic::query::resolved::ResolvedQuery;
use crate::topic::round::{Expansion, Round, Solution, StopReason};

/// α = argmin ‖Aα − y‖² + λ‖α‖₁; the δ terms with the highest Vα join the query, until none is new.
pub fn run_algorithm_one(
    model: &Model,
    index: &BaselineIndex,
    definition: &Definition,
    query: &ResolvedQuery,
    build_round: impl Fn(Vec<f32>) -> Round,
) -> Solution {
    let delta = definition.get_delta();
    let keywords = query.iter_known_keywords();
    let mut rows: Vec<_> =
        keywords.clone().map(|keyword| index.compute_keyword_row(&keyword.stats)).collect();
    let mut targets: Vec<_> = keywords.clone().map(|keyword| keyword.get_signed_confidence()).collect();
    let mut query_term_ids: Vec<_> = keywords.filter_map(|keyword| keyword.stats.feature).collect();
    let mut rounds = Vec::new();
    loop {
        let measurements: Vec<_> = rows
            .iter()
            .zip(&targets)
            .map(|(row, &target)| Measurement { row, target, weight: 1.0 })
            .collect();
        let problem = ElasticNet::new(index.get_concept_count(), &measurements);
        let mut round = build_round(problem.solve(definition.get_lambda() / 2.0, PAPER.l2_penalty));
        let mut omega = index.compute_term_weights(&round.alpha);
        query.banned.iter().filter_map(|stats| stats.feature).for_each(|term| omega[term] = 0.0);
        let top_terms = select_top_k(&omega, delta + EXTRA_CANDIDATE_COUNT, 0.0);
        let terms = top_terms.iter().copied().map(TermId::new);
        let is_new = |term: &TermId| !query_term_ids.contains(term);
        let added_count = terms.clone().take(delta).filter(is_new).count();
        let build_expansion = |term| Expansion::new(model, term, omega[term] / omega[top_terms[0]]);
        round.candidates = terms.filter(is_new).map(build_expansion).collect();
        let stop_reason = if round.count_active_concepts() == 0 {
            Some(StopReason::Empty)
        } else if delta == 0 {
            Some(StopReason::NoFeedback)
        } else if added_count == 0 {
            Some(StopReason::NoNewWord)
        } else {
            (rounds.len() == PAPER.max_rounds).then_some(StopReason::RoundLimit)
        };
        if let Some(stop_reason) = stop_reason {
            rounds.push(round);
            return Solution { rounds, stop_reason };
        }
        round.added = round.candidates.drain(..added_count).collect();
        rows.extend(round.added.iter().map(|expansion| index.read_term_row(expansion.term)));
        targets.extend(round.added.iter().map(|expansion| expansion.weight));
        query_term_ids.extend(round.added.iter().map(|expansion| expansion.term));
        rounds.push(round);
    }
}
