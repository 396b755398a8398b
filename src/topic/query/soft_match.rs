//! A keyword's pretrained vector, and the documents that match it through similar words.

use std::collections::BTreeMap;

use crate::Result;
use crate::ids::TermId;
use crate::linalg::vector::{add_scaled_vector, dot, select_top_k};
use crate::model::{Model, Posting, Postings, PretrainedVectors, WeightedDocument};
use crate::text::{Pattern, WILDCARDS, WordKind, compute_idf, compute_tf_weight, list_typed_words};
use crate::topic::params::SIMILARITY;

#[derive(Default)]
pub struct SoftMatch {
    /// Empty if the keyword has none, or if the corpus has neither the keyword nor a similar word.
    pub vector: Vec<f32>,
    /// Other than the keyword's own terms, nearest first.
    pub similar_terms: Vec<TermId>,
    /// The fit documents with the keyword or a similar term, in ascending order.
    pub documents: Vec<WeightedDocument>,
}

/// What a keyword matches exactly.
pub struct KeywordMatches<'a> {
    pub text: &'a str,
    pub pattern: &'a Pattern,
    pub postings: &'a Postings<'a>,
    pub terms: &'a [TermId],
    pub shadowed_terms: &'a [TermId],
}

pub fn match_softly(
    model: &Model,
    pretrained: PretrainedVectors,
    keyword: &KeywordMatches,
) -> Result<SoftMatch> {
    let postings = keyword.postings;
    let vector = embed_keyword(model, pretrained, keyword)?;
    if dot(&vector, &vector) == 0.0 {
        return Ok(SoftMatch::default());
    }
    // A document with one similar word is no approximation of one with several keywords.
    if keyword.pattern.has_conjunction() {
        let vector = if postings.documents.is_empty() { Vec::new() } else { vector };
        return Ok(SoftMatch { vector, ..SoftMatch::default() });
    }
    let mut cosines = pretrained.compute_term_cosines(&vector)?;
    keyword.terms.iter().chain(keyword.shadowed_terms).for_each(|&term| cosines[term] = 0.0);
    let nearest = select_top_k(&cosines, SIMILARITY.soft_match_term_count, SIMILARITY.min_soft_match_cosine);
    let similar_terms = Vec::from_iter(nearest.into_iter().map(TermId::new));
    if similar_terms.is_empty() && postings.documents.is_empty() {
        return Ok(SoftMatch::default());
    }

    let documents = model.get_documents();
    let mut weights = BTreeMap::new();
    let mut add_postings = |postings: &Postings, cosine: f32| {
        let idf = compute_idf(documents.len(), postings.documents.len());
        let weight = cosine.powf(SIMILARITY.soft_match_exponent) * idf.sqrt();
        let sample = postings.iter_range(documents.get_fit_range()).take(SIMILARITY.max_soft_match_documents);
        for Posting { document, count } in sample {
            *weights.entry(document).or_default() +=
                weight * compute_tf_weight(count, documents.get_lengths()[document]);
        }
    };
    add_postings(postings, 1.0);
    for &term in &similar_terms {
        add_postings(&model.get_postings(term)?, cosines[term]);
    }
    let documents =
        weights.into_iter().map(|(document, weight)| WeightedDocument { document, weight }).collect();
    Ok(SoftMatch { vector, similar_terms, documents })
}

/// The sum of the vectors of the words as typed, or the mean vector of the terms that a wildcard matches.
fn embed_keyword(model: &Model, pretrained: PretrainedVectors, keyword: &KeywordMatches) -> Result<Vec<f32>> {
    let mut sum = Vec::new();
    let mut add_vector = |weight, vector: Vec<f32>| {
        sum.resize(vector.len(), 0.0);
        add_scaled_vector(&mut sum, weight, &vector);
    };
    for word in list_typed_words(keyword.text, model.get_analyzer()) {
        let text = &keyword.text[word.span];
        // The vectors do not distinguish IT from "it", so capitals have one only if they are most of their term.
        let is_cased = word.kind != WordKind::Plain && text.contains(char::is_uppercase);
        if !is_cased && !keyword.text.contains(WILDCARDS) {
            add_vector(1.0, pretrained.embed_word(&model.get_analyzer().normalize_word(text))?);
            continue;
        }
        // The vector of a shadowed term is that of its most frequent word, which the pattern may not match.
        let terms = keyword.terms.iter().copied().filter(|term| !keyword.shadowed_terms.contains(term));
        let get_frequency = |term: TermId| model.get_vocabulary().get_document_frequency(term) as f32;
        let total_frequency: f32 = terms.clone().map(get_frequency).sum();
        for term in terms {
            add_vector(get_frequency(term) / total_frequency, pretrained.read_term_vector(term)?);
        }
    }
    Ok(sum)
}
