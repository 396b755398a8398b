//! The view of a model's words and terms.

use std::cmp::Reverse;
use std::ops::Range;

use rayon::prelude::*;

use super::format::{Section, TERMS, WORDS};
use super::index::term_kinds::TermKind;
use super::postings::Postings;
use super::reader::ModelReader;
use crate::Result;
use crate::ids::TermId;
use crate::text::{Analyzer, Interner, Pattern, WordPattern, get_literal_prefix, matches_wildcard};

/// With this many feature words for each requested completion, other terms are not ranked.
const FEATURE_WORDS_PER_COMPLETION: usize = 8;
/// A word of up to this many characters is corrected by one edit, and a longer one by two.
const MAX_SHORT_WORD_LENGTH: usize = 4;

/// A word that starts with a given prefix, and the number of documents that contain its term.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Completion<'a> {
    pub word: &'a str,
    pub document_frequency: usize,
}

/// Every term of the corpus. The terms of the space, or features, come first, by descending frequency.
#[derive(Clone, Copy)]
pub struct Vocabulary<'a>(pub(super) &'a ModelReader);

impl<'a> Vocabulary<'a> {
    /// The number of terms, including rare terms and stop words.
    pub fn get_term_count(self) -> usize {
        self.0.get_array::<TermId>(Section::TermOrder).len()
    }

    /// The number of terms in the space.
    pub fn get_feature_count(self) -> usize {
        self.0.header.feature_count
    }

    /// Whether `term` is in the space.
    pub fn is_feature(self, term: TermId) -> bool {
        term.to_usize() < self.get_feature_count()
    }

    /// The terms of the space.
    pub fn iter_features(self) -> impl ExactSizeIterator<Item = TermId> + Clone + use<> {
        (0..self.get_feature_count()).map(TermId::new)
    }

    /// The minimum document frequency of a feature.
    pub fn get_min_document_frequency(self) -> usize {
        self.0.header.min_document_frequency
    }

    /// Looks up a result of [`Analyzer::derive_term`](crate::text::Analyzer::derive_term).
    pub fn find_term(self, stem: &str) -> Option<TermId> {
        let order: &[TermId] = self.0.get_array(Section::TermOrder);
        let get_bytes = |term: &TermId| self.0.get_string_bytes(TERMS, term.to_usize());
        order.binary_search_by_key(&stem.as_bytes(), get_bytes).ok().map(|index| order[index])
    }

    /// A term that a topic can weigh: a weighted term, or a stop word of the language, which only marks weigh.
    /// Uses a lazily built hash table, for the thousands of words on a screen.
    pub(crate) fn find_weighted_term(self, stem: &str) -> Option<TermId> {
        if Analyzer::is_language_stop_term(stem) {
            return self.find_term(stem);
        }
        let feature_ids = self.0.feature_ids.get_or_init(|| {
            let mut interner = Interner::default();
            (0..self.get_weighted_term_count())
                .for_each(|id| _ = interner.intern(self.get_stem(TermId::new(id))));
            interner
        });
        feature_ids.find_id(stem).map(|id| TermId::new(id as usize))
    }

    /// The most frequent word of `term`, for display.
    pub fn get_surface_form(self, term: TermId) -> &'a str {
        self.0.get_string(WORDS, self.0.get_array::<u32>(Section::SurfaceForms)[term] as usize)
    }

    /// The number of documents that contain `term`.
    pub fn get_document_frequency(self, term: TermId) -> usize {
        self.0.get_range(Section::PostingOffsets, term.to_usize()).len()
    }

    /// The number of terms that can have a weight. They come first, and start with the features.
    pub fn get_weighted_term_count(self) -> usize {
        self.0.header.get_weighted_term_count()
    }

    /// Whether `term` is a word, a name or an identifier. A version 1 model has words only.
    pub fn get_kind(self, term: TermId) -> TermKind {
        let code = self.0.get_array::<u8>(Section::TermKinds).get(term.to_usize());
        code.and_then(|&code| TermKind::ALL.get(usize::from(code)).copied()).unwrap_or(TermKind::Word)
    }

    /// Whether `term` is a stop word.
    pub fn is_stop_word(self, term: TermId) -> bool {
        self.0.header.analyzer.is_stop_term(self.get_stem(term))
    }

    /// Words that start with `input`, one for each term: by descending frequency, with stop words last.
    pub fn complete_prefix(self, input: &str, max_count: usize) -> Vec<Completion<'a>> {
        let prefix = self.0.header.analyzer.normalize_word(input);
        let terms = self.get_word_terms();
        let mut words = Vec::from_iter(self.find_prefix_range(&prefix));
        // Features are frequent and never stop words, so they outrank the other terms.
        let is_feature_word = |word: &usize| self.is_feature(terms[*word]);
        if words.iter().copied().filter(is_feature_word).count() >= FEATURE_WORDS_PER_COMPLETION * max_count {
            words.retain(is_feature_word);
        }
        words.sort_by_key(|&word| terms[word]);
        words.dedup_by_key(|word| terms[*word]);
        let get_frequency = |word: usize| self.get_document_frequency(terms[word]);
        words.sort_by_cached_key(|&word| (self.is_stop_word(terms[word]), Reverse(get_frequency(word))));
        let build_completion = |word: usize| {
            let form = self.get_surface_form(terms[word]);
            let text = if form.starts_with(&*prefix) { form } else { self.0.get_string(WORDS, word) };
            Completion { word: text, document_frequency: get_frequency(word) }
        };
        words.into_iter().take(max_count).map(build_completion).collect()
    }

    /// Words within a small edit distance of `input`, one for each term, best first.
    pub fn suggest_spellings(self, input: &str, max_count: usize) -> Vec<&'a str> {
        let input = self.0.header.analyzer.normalize_word(input);
        let length = input.chars().count();
        let max_edits = if length <= MAX_SHORT_WORD_LENGTH { 1 } else { 2 };
        let hash_characters = |word: &str| word.chars().fold(0u64, |set, code| set | 1 << (code as u32 % 64));
        let input_characters = hash_characters(&input);
        let build_key = |(index, &term): (usize, &TermId)| {
            let word = self.0.get_string(WORDS, index);
            // An edit changes the character set by at most two, which rejects most words cheaply.
            let is_close = (hash_characters(word) ^ input_characters).count_ones() as usize <= 2 * max_edits
                && word.chars().count().abs_diff(length) <= max_edits;
            let edits = is_close.then(|| strsim::osa_distance(&input, word)).filter(|&n| n <= max_edits)?;
            let cost = edits + usize::from(!self.is_feature(term));
            Some((cost, Reverse(self.get_document_frequency(term)), term, word))
        };
        let mut keys = Vec::from_par_iter(self.get_word_terms().par_iter().enumerate().filter_map(build_key));
        keys.sort_unstable();
        let mut seen = foldhash::HashSet::default();
        let words = keys.into_iter().filter_map(|(.., term, word)| seen.insert(term).then_some(word));
        words.take(max_count).collect()
    }

    /// The weighted terms that a one-word `pattern` matches.
    pub(crate) fn match_weighted_terms(self, pattern: &Pattern) -> Vec<TermId> {
        pattern.as_word().map_or_default(|part| self.match_word_weighted_terms(&part.word))
    }

    /// The weighted terms that `word` matches, without that of an acronym's plural.
    pub(crate) fn match_word_weighted_terms(self, word: &WordPattern) -> Vec<TermId> {
        let mut terms = match word {
            WordPattern::Forms(forms) => self.match_terms(&WordPattern::Forms(forms[..1].to_vec())),
            _ => self.match_terms(word),
        };
        terms.retain(|term| term.to_usize() < self.get_weighted_term_count());
        terms
    }

    /// The terms of the words that `word` matches, sorted and distinct.
    pub(super) fn match_terms(self, word: &WordPattern) -> Vec<TermId> {
        let mut terms: Vec<TermId> = match word {
            WordPattern::Term(stem) => self.find_term(stem).into_iter().collect(),
            WordPattern::Forms(forms) => forms
                .iter()
                .filter_map(|form| self.find_term(&self.0.header.analyzer.derive_term(form)))
                .collect(),
            WordPattern::Wildcard(pattern) => (self.find_prefix_range(get_literal_prefix(pattern)))
                .filter(|&index| matches_wildcard(pattern, self.0.get_string(WORDS, index)))
                .map(|index| self.get_word_terms()[index])
                .collect(),
        };
        terms.sort_unstable();
        terms.dedup();
        terms
    }

    /// Those of `terms` that have a word which `word` does not match.
    pub(super) fn find_partial_terms(self, word: &WordPattern, terms: &[TermId]) -> Vec<TermId> {
        let is_match: &dyn Fn(&str) -> bool = match word {
            WordPattern::Term(_) => return Vec::new(),
            WordPattern::Forms(forms) => &|text| forms.iter().any(|form| form == text),
            WordPattern::Wildcard(pattern) => &|text| matches_wildcard(pattern, text),
        };
        let other_words = self.iter_term_words(terms.iter().copied()).filter(|(_, text)| !is_match(text));
        let mut partial_terms = Vec::from_iter(other_words.map(|(term, _)| term));
        partial_terms.sort_unstable();
        partial_terms.dedup();
        partial_terms
    }

    /// Every word of `terms`, with its term.
    pub(super) fn iter_term_words(
        self,
        terms: impl Iterator<Item = TermId>,
    ) -> impl Iterator<Item = (TermId, &'a str)> {
        let mut is_selected = vec![false; self.get_term_count()];
        terms.for_each(|term| is_selected[term] = true);
        let words = self.get_word_terms().iter().enumerate().filter(move |(_, term)| is_selected[**term]);
        words.map(move |(index, &term)| (term, self.0.get_string(WORDS, index)))
    }

    pub(crate) fn get_stem(self, term: TermId) -> &'a str {
        self.0.get_string(TERMS, term.to_usize())
    }

    pub(super) fn read_postings(self, term: TermId) -> Result<Postings<'a>> {
        let range = self.0.get_range(Section::PostingOffsets, term.to_usize());
        let documents = self.0.read_verified(Section::PostingDocuments, range.clone())?.into();
        Ok(Postings { documents, counts: self.0.read_verified(Section::PostingCounts, range)?.into() })
    }

    /// The term of every word. Words are sorted.
    pub(super) fn get_word_terms(self) -> &'a [TermId] {
        self.0.get_array(Section::WordTerms)
    }

    pub(super) fn find_prefix_range(self, prefix: &str) -> Range<usize> {
        let terms = self.get_word_terms();
        let get_index = |term: &TermId| terms.element_offset(term).expect("term is an element of terms");
        let get_word = |term: &TermId| self.0.get_string(WORDS, get_index(term));
        let start = terms.partition_point(|term| get_word(term) < prefix);
        start..start + terms[start..].partition_point(|term| get_word(term).starts_with(prefix))
    }
}
