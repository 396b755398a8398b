//! A sparse solve on the keywords' rows, and query expansion until the topic converges.

use std::sync::Arc;

use super::lexical::LexicalModel;
use super::measurements::{ExpansionRow, MeasurementSystem};
use super::prf::{is_feedback_term, select_prf_terms};
use super::similar_words::SimilarWords;
use super::sparse_coding::solve_concept_weights;
use crate::Result;
use crate::ids::TermId;
use crate::linalg::vector::{dot, normalize_vector, select_top_k};
use crate::model::Model;
use crate::topic::definition::Definition;
use crate::topic::params::{EXTRA_CANDIDATE_COUNT, ITERATION};
use crate::topic::query::resolved::{ResolvedKeyword, ResolvedQuery};
use crate::topic::ranking::function::LinearModel;
use crate::topic::round::{Expansion, Round, Solution, StopReason};

/// Uses the keywords only. Marks update the rounds afterward.
pub fn run_tdcs(model: &Model, definition: &Definition, query: &ResolvedQuery) -> Result<Solution> {
    let concepts = model.get_concepts();
    let delta = definition.get_delta();
    let lexical = LexicalModel::new(model, query);
    let banned_terms = query.list_banned_terms_with(|_| false);
    let excluded_term_ids = query.list_banned_terms_with(ResolvedKeyword::is_negative);
    let mut query_term_ids = query.list_banned_terms_with(|_| true);
    let mut system = MeasurementSystem::new(model, &query.keywords);
    let similar_words =
        model.get_pretrained().map(|vectors| SimilarWords::new(model, vectors, query)).transpose()?.flatten();
    let term_priors = compute_term_priors(model, similar_words.as_ref());
    let mut rounds = Vec::new();
    let mut previous_direction = Vec::new();
    loop {
        let measurements = system.list_measurements(concepts.get_dimension_count());
        let mut alpha = solve_concept_weights(concepts, &measurements, definition.get_lambda());
        query.disabled_concepts.iter().for_each(|&concept| alpha[concept] = 0.0);
        let mut direction = concepts.compute_direction(&alpha);
        normalize_vector(&mut direction);
        let std_dev = concepts.compute_std_dev(&direction).max(f32::MIN_POSITIVE);
        let mut linear = LinearModel { banned_terms: banned_terms.clone(), ..LinearModel::default() };
        linear.direction = direction.iter().map(|weight| weight / std_dev).collect();
        linear.keywords = lexical.weigh_keywords(&linear.direction, &system.coherence_weights);
        if !rounds.is_empty() {
            let keyword_std_dev = lexical.compute_std_dev(&linear.direction);
            linear.prf_terms = select_prf_terms(model, &linear, keyword_std_dev, &excluded_term_ids)?;
        }
        if let Some(similar_words) = similar_words.as_ref().filter(|_| linear.has_direction()) {
            linear.term_weights.clone_from(&similar_words.terms);
            linear.similarity = Some(similar_words.weighting.clone());
            linear.keyword_similarity = similar_words.keyword_similarity;
            linear.substitute_terms.clone_from(&similar_words.substitute_terms);
        }

        let mut candidates = select_candidates(model, &direction, &term_priors, &query_term_ids, delta)?;
        let stop_reason = if direction.iter().all(|weight| *weight == 0.0) {
            Some(StopReason::Empty)
        } else if delta == 0 {
            Some(StopReason::NoFeedback)
        } else if candidates.is_empty() {
            Some(StopReason::NoNewWord)
        } else if dot(&direction, &previous_direction) > ITERATION.convergence_cosine {
            Some(StopReason::Converged)
        } else {
            (rounds.len() == ITERATION.max_rounds).then_some(StopReason::RoundLimit)
        };
        let added_count = if stop_reason.is_some() { 0 } else { delta.min(candidates.len()) };
        let added: Vec<_> = candidates.drain(..added_count).collect();
        for &Expansion { term, weight, .. } in &added {
            query_term_ids.push(term);
            system.expansions.push(ExpansionRow { row: concepts.read_term_direction(term)?, target: weight });
        }
        let keyword_weights = system.compute_normalized_weights();
        rounds.push(Round { alpha, added, candidates, keyword_weights, function: Arc::new(linear) });
        if let Some(stop_reason) = stop_reason {
            return Ok(Solution { rounds, stop_reason });
        }
        system.update_coherence_weights();
        previous_direction = direction;
    }
}

/// For each feature, its reliability, times its pretrained cosine with the keywords where there is one. The
/// cosine rejects words that only accompany the topic in this corpus, as `reauthorize` does in titles of bills.
fn compute_term_priors(model: &Model, similar_words: Option<&SimilarWords>) -> Vec<f32> {
    let vocabulary = model.get_vocabulary();
    let features = vocabulary.iter_features().zip(model.get_concepts().get_reliabilities());
    Vec::from_iter(features.map(|(term, reliability)| {
        let cosine = similar_words.map_or(1.0, |words| words.cosines[term]);
        if is_feedback_term(vocabulary, term) { reliability * cosine } else { 0.0 }
    }))
}

/// The terms outside `query` with the highest product of their prior and their similarity to the topic.
fn select_candidates(
    model: &Model,
    direction: &[f32],
    term_priors: &[f32],
    query: &[TermId],
    delta: usize,
) -> Result<Vec<Expansion>> {
    let similarities = model.get_concepts().compute_similarities(direction)?;
    let mut scores =
        Vec::from_iter(similarities.iter().zip(term_priors).map(|(similarity, prior)| similarity * prior));
    query
        .iter()
        .filter(|&&term| model.get_vocabulary().is_feature(term))
        .for_each(|&term| scores[term] = 0.0);
    let max_similarity = select_top_k(&similarities, 1, 0.0).first().map_or(1.0, |&term| similarities[term]);
    let terms = select_top_k(&scores, delta + EXTRA_CANDIDATE_COUNT, 0.0).into_iter().map(TermId::new);
    Ok(terms.map(|term| Expansion::new(model, term, similarities[term] / max_similarity)).collect())
}
