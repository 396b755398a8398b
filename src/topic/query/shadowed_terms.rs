//! The terms that a pattern matches only some occurrences of. A weight on such a term would bring back the words
//! that the pattern leaves out: "nature" for `=naturalization`.

use crate::Result;
use crate::ids::TermId;
use crate::model::{Model, Postings};
use crate::text::{Pattern, Spelling, WordPattern};
use crate::topic::params::ACRONYM;

/// `postings` are those of `pattern`.
pub fn find_shadowed_terms(model: &Model, pattern: &Pattern, postings: &Postings) -> Result<Vec<TermId>> {
    let vocabulary = model.get_vocabulary();
    let mut shadowed = Vec::new();
    if model.get_analyzer().has_legacy_syntax() {
        return Ok(shadowed);
    }
    for part in pattern.phrases.iter().flat_map(|phrase| &phrase.parts) {
        for term in vocabulary.match_word_weighted_terms(&part.word) {
            let is_shadowed = match &part.word {
                WordPattern::Term(_) => false,
                WordPattern::Forms(forms) if pattern.as_word().is_none() => {
                    part.spelling != Spelling::Any || forms[0] != vocabulary.get_surface_form(term)
                }
                WordPattern::Wildcard(_) if pattern.as_word().is_none() => false,
                word => {
                    // The other occurrences of a term that is mostly an acronym are likely its lowercase spelling.
                    let min_coverage = match (word, &part.spelling) {
                        (WordPattern::Forms(forms), Spelling::Acronym(_))
                            if forms[0] == vocabulary.get_stem(term) =>
                        {
                            ACRONYM.min_term_coverage
                        }
                        (WordPattern::Wildcard(_), Spelling::Any) => ACRONYM.min_term_coverage,
                        _ => 1.0,
                    };
                    let documents = model.get_postings(term)?.documents;
                    let sample = &documents[..documents.len().min(ACRONYM.max_sample_size)];
                    let covered_count =
                        sample.iter().filter(|&&document| postings.contains(document)).count();
                    (covered_count as f32) < min_coverage * sample.len() as f32
                }
            };
            shadowed.extend(is_shadowed.then_some(term));
        }
    }
    Ok(shadowed)
}
