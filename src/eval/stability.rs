//! Leave-one-keyword-out stability of a topic. It needs no labels, and does not measure accuracy.

use rayon::prelude::*;

use super::labeled_scores::MAX_SAMPLE_SIZE;
use crate::Result;
use crate::topic::{Definition, Distillation, Distiller};

/// Of more keywords than this, only those with the largest weights are removed in turn.
const MAX_ABLATION_COUNT: usize = 32;

/// How much of a topic remains after the removal of each keyword.
#[derive(Clone, Debug, PartialEq)]
pub struct Stability {
    /// The mean of [`KeywordAblation::retention`]: 1 if no single keyword matters.
    pub mean_retention: f64,
    /// One for each removed keyword, by ascending retention. At least two.
    pub ablations: Vec<KeywordAblation>,
}

/// The topic without one keyword.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KeywordAblation {
    /// The keyword's index in the definition.
    pub keyword_index: usize,
    /// The fraction of the topic's m matches that remains among the top m documents.
    pub retention: f64,
}

/// Distills the topic again without each keyword, which feedback may add back.
/// `None` if the topic matches nothing or has fewer than two known positive keywords.
pub fn compute_stability(distiller: &Distiller, distillation: &Distillation) -> Result<Option<Stability>> {
    let definition = &distillation.definition;
    let reports = distillation.build_keyword_reports(distillation.get_last_round_index());
    let mut known: Vec<_> = (0..reports.len()).filter(|&index| reports[index].document_count > 0).collect();
    let sample = distiller.get_model().get_documents().get_all().take_prefix(MAX_SAMPLE_SIZE);
    let scored = distillation.build_final_ranker()?.score_documents(sample)?;
    let matches: Vec<_> = scored.iter_matches().map(|document| sample.get_offset(document)).collect();
    let positive_count = known.iter().filter(|&&index| !definition.keywords[index].is_negative).count();
    if matches.is_empty() || positive_count < 2 {
        return Ok(None);
    }
    known.sort_by(|&a, &b| reports[b].weight.total_cmp(&reports[a].weight));
    known.truncate(MAX_ABLATION_COUNT);

    let ablate_keyword = |keyword_index: usize| {
        let mut reduced = Definition { delta: Some(definition.get_delta()), ..definition.clone() };
        reduced.keywords.remove(keyword_index);
        let scored = distiller.distill(&reduced)?.build_final_ranker()?.score_documents(sample)?;
        Ok(KeywordAblation {
            keyword_index,
            retention: compute_retention(&matches, scored.get_ranking_keys()),
        })
    };
    let mut ablations = known.into_par_iter().map(ablate_keyword).collect::<Result<Vec<_>>>()?;
    ablations.sort_by(|a, b| a.retention.total_cmp(&b.retention));
    let total: f64 = ablations.iter().map(|ablation| ablation.retention).sum();
    Ok(Some(Stability { mean_retention: total / ablations.len() as f64, ablations }))
}

/// The expected fraction of `offsets` among the top `offsets.len()` of `scores`, with ties broken at random.
fn compute_retention(offsets: &[usize], scores: &[f32]) -> f64 {
    let cutoff = *scores.to_vec().select_nth_unstable_by(offsets.len() - 1, |a, b| b.total_cmp(a)).1;
    let above_count = scores.iter().filter(|score| **score > cutoff).count();
    let tied_count = scores.iter().filter(|score| **score == cutoff).count();
    let tie_probability = (offsets.len() - above_count) as f64 / tied_count as f64;
    let get_probability = |score| if score == cutoff { tie_probability } else { f64::from(score > cutoff) };
    offsets.iter().map(|&offset| get_probability(scores[offset])).sum::<f64>() / offsets.len() as f64
}
