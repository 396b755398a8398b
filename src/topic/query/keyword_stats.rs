//! The statistics of one pattern in a model.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::acronyms::{CapitalizedWord, ResolvedCapitals, resolve_capitals};
use super::shadowed_terms::find_shadowed_terms;
use super::soft_match::{KeywordMatches, SoftMatch, match_softly};
use crate::Result;
use crate::ids::TermId;
use crate::linalg::vector::{dot, normalize_vector};
use crate::model::{Model, Postings};
use crate::text::{Pattern, WILDCARDS, list_typed_words};
use crate::topic::params::{MIN_STD_DEV, SIMILARITY, SPELLING_SUGGESTION_COUNT};

#[derive(Debug)]
pub struct KeywordStats {
    pub typed_text: String,
    /// The source of `pattern`: `typed_text` with only its acronyms in capitals.
    pub text: String,
    pub capitalized_words: Vec<CapitalizedWord>,
    pub pattern: Pattern,
    pub postings: Postings<'static>,
    /// Of the matching fit documents, from the corpus's centroid. Unit, or zero if there is none.
    pub centroid_direction: Vec<f32>,
    pub centroid_norm: f32,
    pub fit_document_count: usize,
    /// The moments of the pattern's BM25 tf over the fit documents.
    pub mean: f32,
    pub std_dev: f32,
    /// The term, if the pattern is a single feature.
    pub feature: Option<TermId>,
    /// The weighted terms that a one-word pattern matches.
    pub matched_term_ids: Vec<TermId>,
    /// The weighted terms that also stand for words that the pattern leaves out.
    pub shadowed_term_ids: Vec<TermId>,
    pub measurement: KeywordMeasurement,
    /// The pretrained vector, or empty.
    pub vector: Vec<f32>,
    pub similar_terms: Vec<TermId>,
    spelling_suggestions: OnceLock<Vec<String>>,
}

/// The centroid of a keyword's documents, including those of similar terms if there are pretrained vectors.
#[derive(Debug)]
pub struct KeywordMeasurement {
    pub direction: Vec<f32>,
    pub norm: f32,
    pub document_count: usize,
}

impl KeywordStats {
    /// The statistics of each of `texts`, from one search.
    pub fn compute_all(model: &Model, texts: &[&str]) -> Result<Vec<Self>> {
        let resolved: Vec<_> =
            texts.par_iter().map(|text| resolve_capitals(model, text)).collect::<Result<_>>()?;
        let patterns = Vec::from_iter(
            resolved.iter().map(|resolved| Pattern::new(&resolved.text, model.get_analyzer())),
        );
        let postings = model.search_patterns(&Vec::from_iter(&patterns))?;
        let inputs = (texts, resolved, patterns, postings).into_par_iter();
        inputs
            .map(|(text, resolved, pattern, postings)| {
                Self::new(model, text, resolved, pattern, postings.into_owned())
            })
            .collect()
    }

    fn new(
        model: &Model,
        typed_text: &str,
        resolved: ResolvedCapitals,
        pattern: Pattern,
        postings: Postings<'static>,
    ) -> Result<Self> {
        let fit_range = model.get_documents().get_fit_range();
        let shadowed_term_ids = find_shadowed_terms(model, &pattern, &postings)?;
        let matched_term_ids = model.get_vocabulary().match_weighted_terms(&pattern);
        let values: Vec<_> = model.compute_bm25_values(&postings, fit_range).collect();
        let mut centroid_direction = model.get_concepts().compute_centroid(&values)?;
        let centroid_norm = normalize_vector(&mut centroid_direction);
        let matches = KeywordMatches {
            text: &resolved.text,
            pattern: &pattern,
            postings: &postings,
            terms: &matched_term_ids,
            shadowed_terms: &shadowed_term_ids,
        };
        let match_keyword = |vectors| match_softly(model, vectors, &matches);
        let SoftMatch { vector, similar_terms, documents } =
            model.get_pretrained().map(match_keyword).transpose()?.unwrap_or_default();
        let mut measurement = KeywordMeasurement {
            direction: centroid_direction.clone(),
            norm: centroid_norm,
            document_count: values.len(),
        };
        if !similar_terms.is_empty() && !documents.is_empty() {
            measurement.direction = model.get_concepts().compute_centroid(&documents)?;
            measurement.norm = normalize_vector(&mut measurement.direction);
            measurement.document_count = values.len().max(SIMILARITY.min_soft_match_support);
        }
        let compute_moment =
            |power| values.iter().map(|value| value.weight.powi(power)).sum::<f32>() / fit_range.len() as f32;
        Ok(Self {
            feature: pattern
                .as_term()
                .and(matched_term_ids.first().copied())
                .filter(|&term| model.get_vocabulary().is_feature(term)),
            centroid_norm,
            measurement,
            vector,
            similar_terms,
            fit_document_count: values.len(),
            mean: compute_moment(1),
            std_dev: (compute_moment(2) - compute_moment(1).powi(2)).max(0.0).sqrt(),
            spelling_suggestions: OnceLock::new(),
            typed_text: typed_text.to_owned(),
            text: resolved.text,
            capitalized_words: resolved.words,
            shadowed_term_ids,
            pattern,
            postings,
            centroid_direction,
            matched_term_ids,
        })
    }

    pub fn is_known(&self) -> bool {
        !self.postings.documents.is_empty()
    }

    /// Whether the corpus has the pattern or, failing that, similar words.
    pub fn has_effect(&self) -> bool {
        self.is_known() || !self.similar_terms.is_empty()
    }

    /// The correlation of the pattern's BM25 tf with the scores of `direction`, which must have unit variance.
    pub fn compute_correlation(&self, direction: &[f32]) -> f32 {
        self.mean * self.centroid_norm * dot(&self.centroid_direction, direction)
            / self.std_dev.max(MIN_STD_DEV)
    }

    /// `text`, the source of the pattern, with its first unknown word corrected. Empty for a known pattern.
    pub fn suggest_spellings(&self, model: &Model, text: &str) -> &[String] {
        let analyzer = model.get_analyzer();
        let vocabulary = model.get_vocabulary();
        let is_unknown =
            |word| vocabulary.find_term(&analyzer.derive_term(&analyzer.normalize_word(word))).is_none();
        self.spelling_suggestions.get_or_init(|| {
            let mut spans = list_typed_words(text, analyzer).into_iter().map(|word| word.span);
            let span =
                spans.find(|span| !text[span.clone()].contains(WILDCARDS) && is_unknown(&text[span.clone()]));
            let Some(span) = span.filter(|_| !self.is_known()) else { return Vec::new() };
            let words = vocabulary.suggest_spellings(&text[span.clone()], SPELLING_SUGGESTION_COUNT);
            words.into_iter().map(|word| [&text[..span.start], word, &text[span.end..]].concat()).collect()
        })
    }
}
