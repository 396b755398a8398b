//! The exact-match weights of the keywords.

use std::sync::Arc;

use super::measurements::CANCELLATION_TOLERANCE;
use crate::linalg::vector::{add_scaled_vector, compute_mean_std_dev, dot};
use crate::model::Model;
use crate::text::compute_idf;
use crate::topic::params::LEXICAL;
use crate::topic::query::keyword_stats::KeywordStats;
use crate::topic::query::resolved::ResolvedQuery;
use crate::topic::ranking::function::{Weighted, add_bm25_scores};

/// A BM25 search for the keywords, and its relation to the concepts.
pub struct LexicalModel {
    /// The known keywords, scaled so that the positive ones give scores of unit variance.
    pub keywords: Vec<Weighted<Arc<KeywordStats>>>,
    /// Their indices in the query.
    query_indices: Vec<usize>,
    /// The covariance of those scores with each dimension.
    covariance: Vec<f32>,
    /// Of two keywords over the documents.
    mean_correlation: f32,
}

impl LexicalModel {
    pub fn new(model: &Model, query: &ResolvedQuery) -> Self {
        let fit_range = model.get_documents().get_fit_range();
        let mut keywords = Vec::new();
        let mut query_indices = Vec::new();
        for (index, keyword) in
            query.keywords.iter().enumerate().filter(|(_, keyword)| keyword.stats.is_known())
        {
            let idf = compute_idf(fit_range.len(), keyword.stats.fit_document_count);
            keywords.push(Weighted {
                item: keyword.stats.clone(),
                weight: keyword.get_signed_confidence() * idf,
            });
            query_indices.push(index);
        }
        let sign = if keywords.iter().any(|keyword| keyword.weight > 0.0) { 1.0 } else { -1.0 };

        let mut scores = vec![0.0; fit_range.len()];
        let mut covariance = vec![0.0; model.get_concepts().get_dimension_count()];
        let mut std_devs = Vec::new();
        let mut squared_weights = 0.0;
        for Weighted { item: stats, weight } in keywords.iter().filter(|keyword| keyword.weight * sign > 0.0)
        {
            add_bm25_scores(model, &stats.postings, *weight, fit_range, &mut scores);
            let scale = weight * stats.mean * stats.centroid_norm;
            add_scaled_vector(&mut covariance, scale, &stats.centroid_direction);
            std_devs.push(weight.abs() * stats.std_dev);
            squared_weights += weight * weight;
        }
        let variance = compute_mean_std_dev(&scores).std_dev.powi(2);
        let variance_sum = dot(&std_devs, &std_devs);
        let max_covariance = std_devs.iter().sum::<f32>().powi(2) - variance_sum;
        let mean_correlation = if max_covariance > CANCELLATION_TOLERANCE * variance_sum {
            ((variance - variance_sum) / max_covariance).clamp(0.0, 1.0)
        } else {
            LEXICAL.default_correlation
        };
        // One pseudo-document contains a keyword, for keywords that occur only in held-out documents.
        let smoothing = squared_weights / std_devs.len().max(1) as f32 / fit_range.len() as f32;
        let std_dev = (variance + smoothing).sqrt().max(f32::MIN_POSITIVE);
        keywords.iter_mut().for_each(|keyword| keyword.weight /= std_dev);
        covariance.iter_mut().for_each(|value| *value /= std_dev);
        Self { keywords, query_indices, covariance, mean_correlation }
    }

    /// The standard deviation of the lexical score, given a `direction` of unit variance. It is
    /// high when the keywords co-occur and the concepts explain them badly, which indicates a narrow topic.
    pub fn compute_std_dev(&self, direction: &[f32]) -> f32 {
        let explained = dot(&self.covariance, direction).clamp(LEXICAL.min_explained, LEXICAL.max_explained);
        (LEXICAL.base_std_dev + LEXICAL.correlation_gain * self.mean_correlation) * (1.0 - explained)
    }

    /// The keywords at that standard deviation. Those that the concepts explain least get the most weight.
    pub fn weigh_keywords(
        &self,
        direction: &[f32],
        coherence_weights: &[f32],
    ) -> Vec<Weighted<Arc<KeywordStats>>> {
        let std_dev = self.compute_std_dev(direction);
        let compute_residual = |stats: &KeywordStats| {
            1.0 - stats.compute_correlation(direction).clamp(0.0, LEXICAL.max_keyword_correlation)
        };
        let residuals: Vec<_> = self.keywords.iter().map(|keyword| compute_residual(&keyword.item)).collect();
        let mean_residual = residuals.iter().sum::<f32>() / residuals.len() as f32;
        let mut keywords = self.keywords.clone();
        for ((keyword, &index), residual) in keywords.iter_mut().zip(&self.query_indices).zip(residuals) {
            keyword.weight = keyword.weight * std_dev * coherence_weights[index] * residual / mean_residual;
        }
        keywords
    }
}
