//! Keyword suggestions, and keywords in context.

use std::ops::Range;
use std::sync::Arc;

use super::keyword::Keyword;
use super::params::SUGGESTED_KEYWORD_COUNT;
use super::query::keyword_stats::KeywordStats;
use crate::Result;
use crate::ids::{ConceptId, DocumentIndex, TermId};
use crate::linalg::vector::select_top_k;
use crate::model::{ConceptPole, Model};
use crate::text::Pattern;

/// The documents that contain a word, phrase or prefix. Its position in each is found on demand.
pub struct Occurrences {
    pub(super) model: Arc<Model>,
    pub(super) stats: Arc<KeywordStats>,
}

impl Occurrences {
    /// Every document that matches.
    pub fn get_documents(&self) -> &[DocumentIndex] {
        &self.stats.postings.documents
    }

    /// The byte range of the first match within the first `max_bytes` of the text of `document`.
    pub fn find_span(&self, document: DocumentIndex, max_bytes: usize) -> Result<Option<Range<usize>>> {
        let text = self.model.get_documents().get_text(document)?;
        let text = &text[..text.floor_char_boundary(max_bytes)];
        Ok(self.stats.pattern.find_matches(text, self.model.get_analyzer()).into_iter().next())
    }
}

/// Keywords for a topic about one pole of a concept.
pub fn suggest_concept_keywords(
    model: &Model,
    concept: ConceptId,
    pole: ConceptPole,
) -> Result<Vec<Keyword>> {
    let terms = model.get_concepts().select_top_terms(concept, pole, SUGGESTED_KEYWORD_COUNT)?;
    Ok(terms.into_iter().map(|term| Keyword::new(model.get_vocabulary().get_surface_form(term))).collect())
}

/// Keywords for a topic about documents like `document`: its terms that are most similar to its vector.
pub fn suggest_document_keywords(model: &Model, document: DocumentIndex) -> Result<Vec<Keyword>> {
    let concepts = model.get_concepts();
    let vocabulary = model.get_vocabulary();
    let similarities = concepts.compute_similarities(&concepts.read_document_vector(document)?)?;
    let mut words = model.get_analyzer().split_words(model.get_documents().get_text(document)?);
    words.sort_unstable();
    let mut scores = vec![0.0; similarities.len()];
    for repeats in words.chunk_by(|a, b| a == b) {
        if let Some(term) = vocabulary.find_term(&model.get_analyzer().derive_term(&repeats[0]))
            && vocabulary.is_feature(term)
        {
            let tf_weight = (repeats.len() as f32).sqrt().sqrt();
            scores[term] += similarities[term] * concepts.get_reliabilities()[term] * tf_weight;
        }
    }
    let terms = select_top_k(&scores, SUGGESTED_KEYWORD_COUNT, 0.0).into_iter().map(TermId::new);
    Ok(terms.map(|term| Keyword::new(vocabulary.get_surface_form(term))).collect())
}

/// Whether two keywords have the same pattern, as `Engines` and `engine` do.
pub fn is_same_keyword(model: &Model, first: &str, second: &str) -> bool {
    Pattern::new(first, model.get_analyzer()) == Pattern::new(second, model.get_analyzer())
}
