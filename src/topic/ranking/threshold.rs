//! The threshold of a topic whose definition sets none.

use super::function::{LinearModel, get_sample_range};
use crate::Result;
use crate::model::{Model, Postings};
use crate::stats::{ThresholdHints, ensure_match_count, estimate_search_threshold, estimate_threshold};
use crate::topic::params::THRESHOLD;

/// From the `scores` of the sample range alone.
pub fn estimate_baseline_threshold(scores: &[f32]) -> f32 {
    estimate_search_threshold(scores).unwrap_or_else(|| estimate_threshold(scores, ThresholdHints::default()))
}

/// `scores` are those of the sample range under `linear` or its word model.
pub fn estimate_linear_threshold(model: &Model, linear: &LinearModel, scores: &[f32]) -> Result<f32> {
    let threshold = estimate_split_threshold(model, linear, scores)?;
    if !model.get_sources().has_passages() {
        return Ok(threshold);
    }
    let min_count =
        THRESHOLD.min_matches_per_keyword_passage * count_keyword_documents(model, linear)? as f32;
    Ok(ensure_match_count(scores, threshold, min_count as usize))
}

fn estimate_split_threshold(model: &Model, linear: &LinearModel, scores: &[f32]) -> Result<f32> {
    let sample = get_sample_range(model);
    if !linear.has_direction() {
        return Ok(estimate_baseline_threshold(scores));
    }
    let mut hints = ThresholdHints::default();
    if model.get_average_length().distinct_count >= THRESHOLD.max_short_text_length {
        let concept_scores = model.get_concepts().project_documents(&linear.direction, sample)?;
        return Ok(estimate_threshold(
            scores,
            ThresholdHints { concept_scores: Some(&concept_scores), ..hints },
        ));
    }
    let synonymy =
        linear.keyword_similarity.map_or(0.0, |cosine| cosine - THRESHOLD.neutral_keyword_similarity);
    let matches_per_hit = THRESHOLD.matches_per_keyword_document * (THRESHOLD.count_slope * synonymy).exp();
    hints.log_distance_scale = -THRESHOLD.distance_slope * synonymy;
    hints.expected_match_count = Some(matches_per_hit * count_keyword_documents(model, linear)? as f32);
    Ok(estimate_threshold(scores, hints))
}

/// The sample's documents that contain a positive keyword, or a word similar to a rare one.
fn count_keyword_documents(model: &Model, linear: &LinearModel) -> Result<usize> {
    let sample = get_sample_range(model);
    let mut flags = vec![false; sample.len()];
    let mut flag_documents =
        |postings: &Postings| postings.iter_range(sample).for_each(|posting| flags[posting.document] = true);
    for stats in linear.keywords.iter().filter(|keyword| keyword.weight > 0.0).map(|keyword| &keyword.item) {
        flag_documents(&stats.postings);
    }
    for &term in &linear.substitute_terms {
        flag_documents(&model.get_postings(term)?);
    }
    Ok(flags.into_iter().filter(|&flag| flag).count())
}
