//! Weights for the words whose pretrained vectors are nearest to the keywords'.

use crate::Result;
use crate::ids::TermId;
use crate::linalg::vector::{add_scaled_vector, compute_mean_std_dev, dot, normalize_vector, select_top_k};
use crate::model::{Model, PretrainedVectors};
use crate::text::compute_idf;
use crate::topic::params::SIMILARITY;
use crate::topic::query::resolved::{ResolvedKeyword, ResolvedQuery};
use crate::topic::ranking::function::{SimilarityWeighting, Weighted, add_term_scores, get_sample_range};

pub struct SimilarWords {
    /// Of each weighted term with the positive keywords. 0 for a term that is nearer to a negative keyword.
    pub cosines: Vec<f32>,
    /// Scaled to a fixed standard deviation of their scores.
    pub terms: Vec<Weighted<TermId>>,
    pub weighting: SimilarityWeighting,
    pub keyword_similarity: Option<f32>,
    pub substitute_terms: Vec<TermId>,
}

impl SimilarWords {
    /// `None` if no positive keyword has a vector.
    pub fn new(model: &Model, pretrained: PretrainedVectors, query: &ResolvedQuery) -> Result<Option<Self>> {
        let Some(vector) = sum_keyword_vectors(query, false) else { return Ok(None) };
        let mut cosines = pretrained.compute_term_cosines(&vector)?;
        let negative_vector = sum_keyword_vectors(query, true);
        let negative_cosines =
            negative_vector.map(|vector| pretrained.compute_term_cosines(&vector)).transpose()?;
        for (index, cosine) in cosines.iter_mut().enumerate() {
            let floor = negative_cosines.as_ref().map_or(0.0, |cosines| cosines[index].max(0.0));
            *cosine = if *cosine > floor { *cosine } else { 0.0 };
        }

        let vocabulary = model.get_vocabulary();
        let candidates = select_top_k(&cosines, 2 * SIMILARITY.word_count, 0.0);
        let compute_score = |&index: &usize| {
            compute_similarity_score(
                model,
                cosines[index],
                vocabulary.get_document_frequency(TermId::new(index)),
            )
        };
        let scores = Vec::from_iter(candidates.iter().map(compute_score));
        let mut ranks = select_top_k(&scores, SIMILARITY.word_count + 1, 0.0);
        let cutoff = ranks.pop_if(|_| scores.len() > SIMILARITY.word_count).map_or(0.0, |rank| scores[rank]);
        let weigh_term =
            |rank: usize| Weighted { item: TermId::new(candidates[rank]), weight: scores[rank] - cutoff };
        let mut terms = Vec::from_iter(ranks.into_iter().map(weigh_term));

        let sample = get_sample_range(model);
        let mut document_scores = vec![0.0; sample.len()];
        add_term_scores(model, &terms, sample, &mut document_scores)?;
        let std_dev = compute_mean_std_dev(&document_scores).std_dev;
        let target = SIMILARITY.std_dev_per_share * pretrained.get_record().share;
        let scale = if std_dev > SIMILARITY.min_std_dev { target / std_dev } else { 0.0 };
        terms.iter_mut().for_each(|term| term.weight *= scale);
        let weighting = SimilarityWeighting { query: vector, cutoff, scale };
        let is_rare = |keyword: &&ResolvedKeyword| {
            !keyword.is_negative() && keyword.stats.fit_document_count < SIMILARITY.min_soft_match_support
        };
        let rare_keywords = query.keywords.iter().filter(is_rare);
        let substitute_terms =
            rare_keywords.flat_map(|keyword| &keyword.stats.similar_terms).copied().collect();
        Ok(Some(Self {
            cosines,
            terms,
            substitute_terms,
            weighting,
            keyword_similarity: compute_keyword_similarity(query),
        }))
    }
}

fn compute_similarity_score(model: &Model, cosine: f32, document_frequency: usize) -> f32 {
    cosine * cosine * compute_idf(model.get_documents().len(), document_frequency).sqrt()
}

fn sum_keyword_vectors(query: &ResolvedQuery, is_negative: bool) -> Option<Vec<f32>> {
    let keywords = query.keywords.iter().filter(|keyword| keyword.is_negative() == is_negative);
    let mut sum = Vec::new();
    for keyword in keywords.filter(|keyword| !keyword.stats.vector.is_empty()) {
        sum.resize(keyword.stats.vector.len(), 0.0);
        add_scaled_vector(&mut sum, keyword.confidence, &keyword.stats.vector);
    }
    (normalize_vector(&mut sum) > 0.0).then_some(sum)
}

/// ‖Σ unit vectors‖² is their count plus the sum of the cosines of all ordered pairs.
fn compute_keyword_similarity(query: &ResolvedQuery) -> Option<f32> {
    let mut sum = Vec::new();
    let mut count = 0.0;
    for keyword in
        query.keywords.iter().filter(|keyword| !keyword.is_negative() && !keyword.stats.vector.is_empty())
    {
        let vector = &keyword.stats.vector;
        sum.resize(vector.len(), 0.0);
        add_scaled_vector(&mut sum, dot(vector, vector).powf(-0.5), vector);
        count += 1.0;
    }
    (count > 1.0).then(|| (dot(&sum, &sum) - count) / (count * count - count))
}
