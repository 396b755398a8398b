//! Keywords and expansion terms as weighted measurements of the topic.

use crate::linalg::elastic_net::Measurement;
use crate::linalg::vector::{add_scaled_vector, dot, normalize_vector};
use crate::model::Model;
use crate::topic::params::{DICTIONARY, MEASUREMENT, SIMILARITY};
use crate::topic::query::resolved::ResolvedKeyword;

/// Keeps norms and cosines that are used as divisors above 0.
const EPSILON: f32 = 1e-6;
/// A difference below this fraction of its operand is rounding error.
pub const CANCELLATION_TOLERANCE: f32 = 1e-4;

pub struct ExpansionRow {
    pub row: Vec<f32>,
    pub target: f32,
}

pub struct MeasurementSystem<'a> {
    keywords: &'a [ResolvedKeyword],
    /// At most 1: how well each keyword agrees with the others.
    pub coherence_weights: Vec<f32>,
    pub expansions: Vec<ExpansionRow>,
    expansion_weight: f32,
    min_coherence: f32,
}

impl<'a> MeasurementSystem<'a> {
    pub fn new(model: &Model, keywords: &'a [ResolvedKeyword]) -> Self {
        let mut expansion_weight = MEASUREMENT.expansion_weight;
        let mut min_coherence = MEASUREMENT.min_coherence;
        if model.get_pretrained().is_some() {
            expansion_weight = SIMILARITY.expansion_weight;
            min_coherence = SIMILARITY.min_coherence;
        } else if model.get_concepts().has_dictionary() {
            let distances =
                keywords.iter().map(|keyword| keyword.stats.measurement.norm).filter(|&norm| norm > 0.0);
            let distance = distances.clone().sum::<f32>() / distances.count().max(1) as f32;
            let ramp = (distance - DICTIONARY.diffuse_distance)
                / (DICTIONARY.distinct_distance - DICTIONARY.diffuse_distance);
            min_coherence = min_coherence.max(DICTIONARY.distinct_min_coherence * ramp.min(1.0));
        }
        let coherence_weights = vec![1.0; keywords.len()];
        Self { keywords, coherence_weights, expansions: Vec::new(), expansion_weight, min_coherence }
    }

    /// Every keyword and expansion, with weights that sum to 1.
    pub fn list_measurements(&self, dimension_count: usize) -> Vec<Measurement<'_>> {
        let mut measurements = self.build_measurements(false, 1.0);
        let weight = self.expansion_weight / self.expansions.len() as f32;
        for &ExpansionRow { ref row, target } in &self.expansions {
            measurements.push(Measurement { row, target, weight });
        }
        let mut positive_sum = vec![0.0; dimension_count];
        for &Measurement { row, target, weight } in &measurements {
            add_scaled_vector(&mut positive_sum, target * weight, row);
        }
        let negatives = self.keywords.iter().filter(|keyword| keyword.is_negative());
        let confidence = negatives.map(|keyword| keyword.confidence).fold(0.0, f32::max);
        let positive_norm = normalize_vector(&mut positive_sum).max(1.0);
        let negative_norm = confidence * MEASUREMENT.negative_keyword_weight * positive_norm;
        measurements.extend(self.build_measurements(true, negative_norm));
        let total = measurements.iter().map(|row| row.weight).sum::<f32>().max(f32::MIN_POSITIVE);
        measurements.iter_mut().for_each(|row| row.weight /= total);

        measurements
    }

    /// The keywords of one sign, weighted so that the sum of their rows has length `norm`.
    fn build_measurements(&self, is_negative: bool, norm: f32) -> Vec<Measurement<'_>> {
        let weights = self.compute_weights();
        let scale = norm / normalize_vector(&mut self.sum_rows(&weights, is_negative)).max(EPSILON);
        let mut measurements = Vec::new();
        for (keyword, weight) in self.keywords.iter().zip(weights) {
            if keyword.is_negative() == is_negative {
                let row = &keyword.stats.measurement.direction;
                measurements.push(Measurement { row, target: keyword.sign, weight: weight * scale });
            }
        }
        measurements
    }

    pub fn compute_normalized_weights(&self) -> Vec<f32> {
        let weights = self.compute_weights();
        let total = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        weights.into_iter().map(|weight| weight / total).collect()
    }

    pub fn update_coherence_weights(&mut self) {
        let coherences = self.compute_coherences();
        for (weight, coherence) in self.coherence_weights.iter_mut().zip(coherences) {
            *weight = (MEASUREMENT.coherence_gain * coherence).clamp(self.min_coherence, 1.0).sqrt();
        }
    }

    /// For each keyword, whether it is off the topic that the others agree on.
    pub fn find_outlier_keywords(&self) -> Vec<bool> {
        let is_eligible = |keyword: &ResolvedKeyword| {
            !keyword.is_negative() && keyword.stats.measurement.document_count > 0
        };
        let eligible_count = self.keywords.iter().filter(|keyword| is_eligible(keyword)).count();
        let has_quorum = eligible_count >= MEASUREMENT.min_keywords_for_outliers;
        let is_outlier = |(keyword, coherence)| {
            has_quorum && is_eligible(keyword) && coherence < MEASUREMENT.outlier_coherence
        };
        self.keywords.iter().zip(self.compute_coherences()).map(is_outlier).collect()
    }

    /// Each keyword's cosine with the sum of the others, relative to the best keyword's. Leaving it out
    /// of the sum keeps a confidence from compounding. Negative keywords are exempt.
    fn compute_coherences(&self) -> Vec<f32> {
        let weights = self.compute_weights();
        let sum = self.sum_rows(&weights, false);
        let compute_cosine = |(keyword, weight): (&ResolvedKeyword, f32)| {
            let row = &keyword.stats.measurement.direction;
            let mut others = sum.clone();
            add_scaled_vector(&mut others, -weight, row);
            let has_others = normalize_vector(&mut others) > CANCELLATION_TOLERANCE * weight;
            let cosine = if has_others { dot(&others, row).max(0.0) } else { 0.0 };
            (!keyword.is_negative()).then_some(cosine + EPSILON)
        };
        let cosines: Vec<_> = self.keywords.iter().zip(weights).map(compute_cosine).collect();
        let max_cosine = cosines.iter().flatten().copied().fold(0.0, f32::max);
        cosines.into_iter().map(|cosine| cosine.map_or(1.0, |cosine| cosine / max_cosine)).collect()
    }

    /// A keyword weighs more if its centroid is far from the corpus's, and its document frequency is moderate.
    fn compute_weights(&self) -> Vec<f32> {
        let compute_weight = |(keyword, coherence_weight): (&ResolvedKeyword, &f32)| {
            let count = keyword.stats.measurement.document_count as f32;
            let discount = (count + 1.0).powf(MEASUREMENT.frequency_exponent);
            let support =
                (count / (count + MEASUREMENT.support_pseudocount)).powf(MEASUREMENT.support_exponent);
            keyword.confidence * coherence_weight * keyword.stats.measurement.norm.sqrt() * discount * support
        };
        self.keywords.iter().zip(&self.coherence_weights).map(compute_weight).collect()
    }

    fn sum_rows(&self, weights: &[f32], is_negative: bool) -> Vec<f32> {
        let mut sum =
            vec![0.0; self.keywords.first().map_or(0, |first| first.stats.measurement.direction.len())];
        for (keyword, &weight) in self.keywords.iter().zip(weights) {
            if keyword.is_negative() == is_negative {
                add_scaled_vector(&mut sum, weight, &keyword.stats.measurement.direction);
            }
        }
        sum
    }
}
