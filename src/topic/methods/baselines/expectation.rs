//! Generalized expectation from labeled words (Druck, Mann and McCallum, SIGIR 2008), for one class.
//!
//! A logistic model p(d) = σ(w · (x_d − x̄)) is fitted without labeled documents:
//!
//! ```text
//! minimize  Σₖ KL(targetₖ ‖ mean of p over the documents with keyword k) + ‖w‖² / (2 · variance)
//! ```
//!
//! x̄ is the corpus's mean row. Without it, one class's constraints are best met by assigning every
//! document to the topic, and frequent terms decide the ranking.

use super::index::BaselineIndex;
use crate::Result;
use crate::linalg::lbfgs::{Objective, minimize_objective};
use crate::linalg::sparse::{self, SparseRow};
use crate::linalg::vector::{add_scaled_vector, dot};
use crate::topic::params::EXPECTATION;
use crate::topic::query::resolved::{ResolvedKeyword, ResolvedQuery};

/// One keyword's term of the objective.
struct Constraint {
    /// Indices into [`Expectation::rows`].
    members: Vec<usize>,
    target: f64,
    confidence: f64,
}

/// The objective, as a function of w.
struct Expectation<'a> {
    mean_row: &'a [f32],
    /// The documents that contain a keyword. No other document enters the objective.
    rows: Vec<SparseRow<'a>>,
    constraints: Vec<Constraint>,
}

/// w · x for every document.
pub fn compute_expectation_scores(index: &BaselineIndex, query: &ResolvedQuery) -> Result<Vec<f32>> {
    let list_documents = |keyword: &ResolvedKeyword| {
        let postings = keyword.stats.postings.iter_range(index.fit_range).take(EXPECTATION.max_documents);
        Vec::from_iter(postings.map(|posting| posting.document.to_usize()))
    };
    let mut documents: Vec<_> = query.keywords.iter().flat_map(list_documents).collect();
    documents.sort_unstable();
    documents.dedup();
    let find_member = |document| documents.partition_point(|&other| other < document);
    let keywords = query.keywords.iter().filter(|keyword| keyword.stats.fit_document_count > 0);
    let constraints = Vec::from_iter(keywords.map(|keyword| Constraint {
        members: list_documents(keyword).into_iter().map(find_member).collect(),
        target: if keyword.is_negative() { 1.0 - EXPECTATION.target } else { EXPECTATION.target },
        confidence: keyword.confidence.into(),
    }));

    let get_row = |document| sparse::get_row(&index.rows, document);
    let rows = documents.into_iter().map(get_row).collect();
    let objective = Expectation { mean_row: &index.mean_row, rows, constraints };
    let mut weights = vec![0.0; index.rows.cols()];
    minimize_objective(&objective, &mut weights, EXPECTATION.max_iterations, EXPECTATION.tolerance, &|_| {
        Ok(())
    })?;
    query.banned.iter().filter_map(|stats| stats.feature).for_each(|term| weights[term] = 0.0);
    Ok((0..index.rows.rows()).map(|document| sparse::dot(get_row(document), &weights)).collect())
}

impl Objective for Expectation<'_> {
    fn evaluate(&self, weights: &[f32], gradient: &mut [f32]) -> f64 {
        let mean_logit = dot(self.mean_row, weights);
        let logits = self.rows.iter().map(|&row| sparse::dot(row, weights) - mean_logit);
        let probabilities: Vec<_> = logits.map(|logit| 1.0 / (1.0 + f64::from(-logit).exp())).collect();
        let mut loss = f64::from(dot(weights, weights) / (2.0 * EXPECTATION.prior_variance));
        // With respect to each document's probability.
        let mut derivatives = vec![0.0; probabilities.len()];
        for &Constraint { ref members, target, confidence } in &self.constraints {
            let count = members.len() as f64;
            let mean = members.iter().map(|&member| probabilities[member]).sum::<f64>() / count;
            let positive_ratio = target / mean;
            let negative_ratio = (1.0 - target) / (1.0 - mean);
            loss += confidence * (target * positive_ratio.ln() + (1.0 - target) * negative_ratio.ln());
            let derivative = confidence * (negative_ratio - positive_ratio) / count;
            members.iter().for_each(|&member| derivatives[member] += derivative);
        }
        gradient
            .iter_mut()
            .zip(weights)
            .for_each(|(slope, weight)| *slope = weight / EXPECTATION.prior_variance);
        let mut slope_sum = 0.0;
        for ((row, probability), derivative) in self.rows.iter().zip(probabilities).zip(derivatives) {
            let slope = (derivative * probability * (1.0 - probability)) as f32;
            for (&term, value) in row.columns.iter().zip(row.values) {
                gradient[term as usize] += slope * value;
            }
            slope_sum += slope;
        }
        add_scaled_vector(gradient, -slope_sum, self.mean_row);
        loss
    }
}
