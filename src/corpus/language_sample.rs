//! Detects the language of a corpus from a uniform sample of its documents.

use std::collections::BTreeMap;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{document::Document, location::SourceLocation};
use crate::text::Language;

const MAX_EXCERPT_COUNT: usize = 256;
const MAX_EXCERPT_BYTES: usize = 300;
/// The share of the excerpts at which the most frequent language is detected without the others.
const MIN_PLURALITY_SHARE: f32 = 0.4;
/// An ASCII word with one of these is markup or an address.
const MARKUP_CHARACTERS: [char; 6] = ['=', '/', '@', '#', '&', '_'];

/// A bottom-k sample of excerpts, which does not depend on the order in which threads add them.
#[derive(Default)]
pub struct LanguageSample {
    excerpts_by_hash: BTreeMap<u64, String>,
}

impl LanguageSample {
    pub fn add_document(&mut self, document: &Document) {
        let seed = match document.location {
            SourceLocation::Line(number)
            | SourceLocation::Row(number)
            | SourceLocation::Item { number, .. } => number,
            _ => 0,
        };
        let hash = xxh3_64_with_seed(document.id.as_bytes(), seed);
        let excerpts = &mut self.excerpts_by_hash;
        if excerpts.len() == MAX_EXCERPT_COUNT
            && excerpts.last_key_value().is_some_and(|(&last, _)| last < hash)
        {
            return;
        }
        let excerpt = extract_excerpt(&document.text);
        if excerpt.contains(char::is_alphabetic) {
            excerpts.insert(hash, excerpt);
        }
        if excerpts.len() > MAX_EXCERPT_COUNT {
            excerpts.pop_last();
        }
    }

    /// One excerpt is too short for a reliable result, and a mixture of languages has none. So the
    /// excerpts are grouped by their own most probable language, and the largest group is detected.
    pub fn detect_language(&self) -> Language {
        let excerpts = Vec::from_iter(self.excerpts_by_hash.values().map(String::as_str));
        let guesses: Vec<_> = excerpts.par_iter().map(|excerpt| whatlang::detect_lang(excerpt)).collect();
        let mut groups = BTreeMap::<_, Vec<&str>>::new();
        for (guess, excerpt) in guesses.into_iter().zip(&excerpts) {
            groups.entry(guess.map(|language| language.code())).or_default().push(excerpt);
        }
        let is_plurality =
            |group: &Vec<&str>| group.len() as f32 >= MIN_PLURALITY_SHARE * excerpts.len() as f32;
        let plurality = groups.into_values().max_by_key(Vec::len).filter(is_plurality);
        Language::detect(&plurality.as_ref().unwrap_or(&excerpts).join(" "))
    }
}

/// The words in the middle of `text`, which avoids headers and signatures.
fn extract_excerpt(text: &str) -> String {
    let start = text.len().saturating_sub(MAX_EXCERPT_BYTES) / 2;
    let middle = &text[text.floor_char_boundary(start)..text.floor_char_boundary(start + MAX_EXCERPT_BYTES)];
    let words = middle.split([' ', '\n', '<', '>']);
    Vec::from_iter(words.filter(|word| !(word.is_ascii() && word.contains(MARKUP_CHARACTERS)))).join(" ")
}
