//! Selection of the next document to mark.

use crate::Result;
use crate::corpus::Split;
use crate::ids::DocumentIndex;
use crate::linalg::vector::{dot, normalize_vector, select_top_k};
use crate::topic::params::SELECTION;
use crate::topic::ranking::ranker::Ranker;

/// Uncertainty sampling: an unmarked training document that passes the filters and whose probability is near one
/// half. Of the nearest, it is the one that best represents those that no mark resembles.
pub fn select_uncertain_document(
    ranker: &Ranker,
    should_skip: impl Fn(DocumentIndex) -> bool,
) -> Result<Option<DocumentIndex>> {
    let candidates = select_candidates(ranker, should_skip)?;
    let read_unit_vector = |document: DocumentIndex| {
        let mut vector = ranker.get_model().get_concepts().read_document_vector(document)?;
        normalize_vector(&mut vector);
        Ok(vector)
    };
    let vectors = candidates.iter().copied().map(read_unit_vector).collect::<Result<Vec<_>>>()?;
    // Each candidate's highest cosine with a marked document.
    let mut coverages = vec![0f32; vectors.len()];
    for mark in ranker.get_marks().iter().take(SELECTION.max_compared_marks) {
        let marked = read_unit_vector(mark.document)?;
        coverages
            .iter_mut()
            .zip(&vectors)
            .for_each(|(coverage, vector)| *coverage = coverage.max(dot(vector, &marked)));
    }
    let compute_gain = |vector: &Vec<f32>| {
        let pairs = vectors.iter().zip(&coverages);
        pairs.map(|(other, coverage)| (dot(vector, other) - coverage).max(0.0)).sum::<f32>()
    };
    let gains = Vec::from_iter(vectors.iter().map(compute_gain));
    Ok(select_top_k(&gains, 1, f32::MIN).first().map(|&index| candidates[index]))
}

/// The documents whose log-odds are nearest the target, each with a text that no other candidate or mark has.
fn select_candidates(
    ranker: &Ranker,
    should_skip: impl Fn(DocumentIndex) -> bool,
) -> Result<Vec<DocumentIndex>> {
    let documents = ranker.get_model().get_documents();
    let range = documents.get_split_range(Split::Train);
    let marked_texts = ranker.get_marks().iter().map(|mark| documents.compute_text_hash(mark.document));
    let mut seen_texts = marked_texts.collect::<Result<foldhash::HashSet<_>>>()?;
    let calibration = ranker.get_decision().get_calibration();
    let scored = ranker.score_documents(range)?;
    let mut keys = Vec::from_iter(scored.iter_scores().map(|score| match score.is_filtered_out {
        true => f32::NEG_INFINITY,
        false => -(calibration.compute_logit(score.value) - SELECTION.target_logit).abs(),
    }));
    let mut candidates = Vec::new();
    // Marks and their copies crowd the target, so the search widens until it has enough other texts.
    let mut batch_size = 2 * SELECTION.candidate_count + ranker.get_marks().len();
    while let offsets @ [_, ..] = &select_top_k(&keys, batch_size, f32::MIN)[..] {
        for &offset in offsets {
            keys[offset] = f32::NEG_INFINITY;
            let document = range.get_document(offset);
            if seen_texts.insert(documents.compute_text_hash(document)?) && !should_skip(document) {
                candidates.push(document);
            }
            if candidates.len() == SELECTION.candidate_count {
                return Ok(candidates);
            }
        }
        batch_size *= 2;
    }
    Ok(candidates)
}
