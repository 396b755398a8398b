//! Concepts named by their top words. Unlike an index, such a name survives a rebuild of the model.

use crate::Result;
use crate::ids::{ConceptId, TermId};
use crate::model::{ConceptPole, Model};
use crate::topic::params::CONCEPT_NAME_TERM_COUNT;

/// The top words of `concept`, separated by spaces, as [`Definition::disabled_concepts`] lists them.
///
/// [`Definition::disabled_concepts`]: crate::Definition::disabled_concepts
pub fn build_concept_name(model: &Model, concept: ConceptId) -> Result<String> {
    let terms =
        model.get_concepts().select_top_terms(concept, ConceptPole::Positive, CONCEPT_NAME_TERM_COUNT)?;
    Ok(Vec::from_iter(terms.into_iter().map(|term| model.get_vocabulary().get_surface_form(term))).join(" "))
}

/// The concept whose top words best match `name`, if they include at least half of its words.
pub fn find_concept(model: &Model, name: &str) -> Result<Option<ConceptId>> {
    let analyzer = model.get_analyzer();
    let words = analyzer.split_words(name);
    let find_term = |word: &String| model.get_vocabulary().find_term(&analyzer.derive_term(word));
    let terms: Vec<TermId> = words.iter().filter_map(find_term).collect();
    let mut candidates = Vec::new();
    for concept in (0..model.get_concepts().len()).map(ConceptId::new) {
        let top_terms =
            model.get_concepts().select_top_terms(concept, ConceptPole::Positive, CONCEPT_NAME_TERM_COUNT)?;
        let shared_count = terms.iter().filter(|term| top_terms.contains(term)).count();
        let aligned_count = terms.iter().zip(&top_terms).filter(|(a, b)| a == b).count();
        if 2 * shared_count >= words.len().max(1) {
            candidates.push((std::cmp::Reverse((shared_count, aligned_count)), concept));
        }
    }
    Ok(candidates.into_iter().min().map(|(_, concept)| concept))
}
