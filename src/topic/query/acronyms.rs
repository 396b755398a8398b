//! Decides from the corpus whether a word typed in capitals is an acronym or an ordinary word.

use std::ops::Range;

use crate::Result;
use crate::ids::DocumentIndex;
use crate::linalg::vector::{dot, normalize_vector};
use crate::model::{Model, WeightedDocument};
use crate::text::{Pattern, TypedWord, WordKind, list_typed_words};
use crate::topic::params::ACRONYM;

/// How one word in capitals is read.
#[derive(Clone, Debug)]
pub struct CapitalizedWord {
    pub word: String,
    pub is_acronym: bool,
    /// The number of documents that match the pattern only if the word is not an acronym.
    pub other_document_count: usize,
}

/// A pattern's text in which only acronyms remain in capitals, so that it means the same without the corpus.
pub struct ResolvedCapitals {
    pub text: String,
    pub words: Vec<CapitalizedWord>,
}

pub fn resolve_capitals(model: &Model, text: &str) -> Result<ResolvedCapitals> {
    let analyzer = model.get_analyzer();
    let typed_words = list_typed_words(text, analyzer);
    let candidates = Vec::from_iter(typed_words.iter().filter(|word| word.kind == WordKind::Acronym));
    let lower_words = |keeps_capitals: &dyn Fn(usize) -> bool| {
        let mut lowered = text.to_owned();
        for (_, TypedWord { span, .. }) in
            candidates.iter().enumerate().rev().filter(|(index, _)| !keeps_capitals(*index))
        {
            lowered.replace_range(span.clone(), &analyzer.normalize_word(&text[span.clone()]));
        }
        lowered
    };
    let mut words = Vec::new();
    for (index, TypedWord { span, .. }) in candidates.iter().enumerate().take(ACRONYM.max_word_count) {
        let word = &text[span.clone()];
        let strict = Pattern::new(&lower_words(&|other| other == index), analyzer);
        let loose = Pattern::new(&lower_words(&|_| false), analyzer);
        let postings = model.search_patterns(&[&strict, &loose])?;
        let capitalized = &postings[0].documents;
        let mut others = postings[1].documents.to_vec();
        others.retain(|&document| !postings[0].contains(document));
        let is_stop_word = analyzer.is_stop_word(&analyzer.normalize_word(word));
        let is_acronym = if is_stop_word && typed_words.len() == 1 {
            true
        } else {
            has_unshouted_occurrence(model, word, capitalized)?
                && (is_stop_word || !have_same_subject(model, capitalized, &others)?)
        };
        words.push(CapitalizedWord { word: word.to_owned(), is_acronym, other_document_count: others.len() });
    }
    Ok(ResolvedCapitals {
        text: lower_words(&|index| words.get(index).is_some_and(|word| word.is_acronym)),
        words,
    })
}

fn has_unshouted_occurrence(model: &Model, word: &str, documents: &[DocumentIndex]) -> Result<bool> {
    let pattern = Pattern::new(word, model.get_analyzer());
    for &document in documents.iter().take(ACRONYM.max_sample_size) {
        let text = model.get_documents().get_text(document)?;
        if pattern.find_matches(text, model.get_analyzer()).into_iter().any(|span| !is_shouted(text, span)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether a word next to `span` is in capitals too. One such neighbor may be a second acronym, if it is short.
fn is_shouted(text: &str, span: Range<usize>) -> bool {
    let count_capitals = |neighbors: &mut dyn Iterator<Item = &str>| {
        let words = neighbors.filter(|word| !word.is_empty()).take(2);
        let shouted = words.take_while(|word| !word.contains(char::is_lowercase));
        shouted.map(|word| word.chars().count()).sum::<usize>()
    };
    let is_separator = |character: char| !character.is_alphabetic();
    let capital_count = count_capitals(&mut text[..span.start].rsplit(is_separator))
        + count_capitals(&mut text[span.end..].split(is_separator));
    capital_count > ACRONYM.max_adjacent_capitals || (capital_count > 0 && !text.contains(char::is_lowercase))
}

/// Whether there is evidence that two sets of documents use a word in one sense.
fn have_same_subject(model: &Model, capitalized: &[DocumentIndex], others: &[DocumentIndex]) -> Result<bool> {
    let fit_range = model.get_documents().get_fit_range();
    let mut centroids = Vec::new();
    for documents in [capitalized, others] {
        let sample =
            documents.iter().take(ACRONYM.max_sample_size).filter(|&&document| fit_range.contains(document));
        let sample = Vec::from_iter(sample.map(|&document| WeightedDocument { document, weight: 1.0 }));
        if sample.is_empty() || capitalized.len() + others.len() < ACRONYM.min_document_count {
            return Ok(false);
        }
        centroids.push(model.get_concepts().compute_centroid(&sample)?);
    }
    centroids.iter_mut().for_each(|centroid| _ = normalize_vector(centroid));
    // The centroid of a few documents is noisy, and emphasis is more likely than an acronym that is so rare.
    let is_rare = (capitalized.len() as f32) < ACRONYM.max_emphasis_ratio * others.len() as f32;
    let min_cosine = if is_rare { ACRONYM.min_emphasis_cosine } else { ACRONYM.min_same_subject_cosine };
    Ok(dot(&centroids[0], &centroids[1]) >= min_cosine)
}
