//! A topic as the list of word weights that its file holds. Rankers score with the same list.

use super::function::{LinearModel, ScoreFunction, Weighted, add_term_scores};
use crate::Result;
use crate::ids::{DocumentRange, TermId};
use crate::linalg::vector::select_top_k;
use crate::model::{Model, TermKind};
use crate::topic::params::PRUNING;

/// Importances are binned by their exponent and three bits of their mantissa.
const BIN_SHIFT: u32 = 20;

pub struct WordModel {
    pub linear: LinearModel,
    /// The terms that matter to the topic, by ascending id. Topic files are passed on, so the others are dropped.
    pub terms: Vec<Weighted<TermId>>,
}

impl WordModel {
    pub fn new(model: &Model, linear: &LinearModel) -> Result<Self> {
        let vocabulary = model.get_vocabulary();
        let mut weights = model.get_concepts().compute_term_weights(&linear.direction)?;
        // Marks also weigh stop words, whose ids follow those of the weighted terms.
        let term_ends = linear.term_weights.iter().map(|term| term.item.to_usize() + 1);
        weights.resize(term_ends.fold(weights.len(), usize::max), 0.0);
        linear.term_weights.iter().for_each(|term| weights[term.item] += term.weight);
        linear.banned_terms.iter().for_each(|&term| weights[term] = 0.0);

        let top_features =
            select_top_k(&weights[..vocabulary.get_feature_count()], PRUNING.peak_term_count, 0.0);
        let peak =
            top_features.iter().map(|&index| weights[index]).sum::<f32>() / top_features.len().max(1) as f32;
        let compute_importance = |(index, &weight): (usize, &f32)| {
            let frequency = vocabulary.get_document_frequency(TermId::new(index));
            let is_personal = match vocabulary.get_kind(TermId::new(index)) {
                TermKind::Word => false,
                TermKind::Name | TermKind::AddressPart => {
                    frequency < PRUNING.public_name_frequency && weight < PRUNING.min_name_weight * peak
                }
                TermKind::Identifier => true,
            };
            // Proportional to the variance that the term adds to the scores.
            if is_personal { 0.0 } else { weight * weight * (frequency + 1) as f32 }
        };
        let importances = Vec::from_iter(weights.iter().enumerate().map(compute_importance));
        let min_importance = find_cutoff(&importances, PRUNING.dropped_variance);
        let kept = (0..weights.len()).map(TermId::new).filter(|&term| importances[term] >= min_importance);
        let terms = kept.map(|term| Weighted { item: term, weight: weights[term] }).collect();
        Ok(Self { linear: linear.clone(), terms })
    }

    pub fn find_weight(&self, term: TermId) -> Option<f32> {
        self.terms.binary_search_by_key(&term, |term| term.item).ok().map(|index| self.terms[index].weight)
    }
}

impl ScoreFunction for WordModel {
    fn compute_scores(&self, model: &Model, range: DocumentRange) -> Result<Vec<f32>> {
        let mut scores = vec![0.0; range.len()];
        add_term_scores(model, &self.terms, range, &mut scores)?;
        self.linear.add_bm25_scores(model, range, &mut scores)?;
        Ok(scores)
    }
}

/// A positive value, such that the nonnegative `values` below it sum to at most `fraction` of their total.
fn find_cutoff(values: &[f32], fraction: f32) -> f32 {
    let mut bins = [0.0; 1 << (u32::BITS - BIN_SHIFT)];
    values.iter().for_each(|value| bins[(value.to_bits() >> BIN_SHIFT) as usize] += value);
    let mut remaining = fraction * bins.iter().sum::<f32>();
    let first_kept = bins.iter().position(|sum| {
        remaining -= sum;
        remaining < 0.0
    });
    f32::from_bits((first_kept.unwrap_or(0) as u32) << BIN_SHIFT).max(f32::MIN_POSITIVE)
}
