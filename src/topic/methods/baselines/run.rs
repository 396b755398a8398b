//! Dispatch to the baseline methods.

use std::sync::Arc;

use super::algorithm_one::run_algorithm_one;
use super::expectation::compute_expectation_scores;
use super::index::{BaselineIndex, LsiDirection};
use crate::Result;
use crate::linalg::vector::add_scaled_vector;
use crate::model::Model;
use crate::topic::definition::{Definition, Method};
use crate::topic::query::resolved::{ResolvedKeyword, ResolvedQuery};
use crate::topic::ranking::function::{PrecomputedScores, ScoreFunction};
use crate::topic::round::{Round, Solution, StopReason};

pub fn run_baseline(
    model: &Model,
    index: &Arc<BaselineIndex>,
    definition: &Definition,
    query: &ResolvedQuery,
) -> Result<Solution> {
    let total: f32 = query.iter_known_keywords().map(|keyword| keyword.confidence).sum();
    let weigh_keyword =
        |keyword: &ResolvedKeyword| if keyword.stats.is_known() { keyword.confidence / total } else { 0.0 };
    let build_round = |alpha, function: Arc<dyn ScoreFunction>| {
        let keyword_weights = query.keywords.iter().map(weigh_keyword).collect();
        Round { alpha, added: Vec::new(), candidates: Vec::new(), keyword_weights, function }
    };
    let build_lsi_round =
        |alpha: Vec<f32>| build_round(alpha.clone(), Arc::new(LsiDirection { index: index.clone(), alpha }));
    let build_precomputed_round = |scores| build_round(Vec::new(), Arc::new(PrecomputedScores(scores)));
    let round = match definition.method {
        Method::Paper => return Ok(run_algorithm_one(model, index, definition, query, build_lsi_round)),
        Method::Ge => build_precomputed_round(compute_expectation_scores(index, query)?),
        Method::Lsi => {
            let mut alpha = vec![0.0; index.get_concept_count()];
            for keyword in query.iter_known_keywords() {
                let row = index.compute_keyword_row(&keyword.stats);
                add_scaled_vector(&mut alpha, keyword.get_signed_confidence(), &row);
            }
            build_lsi_round(alpha)
        }
        Method::Vsm | Method::Tdcs => {
            let mut scores = vec![0.0; model.get_documents().len()];
            for keyword in query.iter_known_keywords() {
                for (row, value) in index.iter_column(&keyword.stats.postings) {
                    scores[row as usize] += keyword.get_signed_confidence() * value;
                }
            }
            build_precomputed_round(scores)
        }
    };
    Ok(Solution { rounds: vec![round], stop_reason: StopReason::NoFeedback })
}
