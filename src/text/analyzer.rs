//! Normalization, stemming and stop words: word → term.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use snowball_stemmers_rs::Stemmer;
use unicode_normalization::UnicodeNormalization;

use super::language::Language;
use super::orthography::{fold_stop_word, normalize_emoji, prepare_persian_word};
use super::regions::restore_spelling;
use super::script::{
    Script, TokenizerVersion, ZERO_WIDTH_NON_JOINER, ZERO_WIDTH_SPACE, classify_script, is_emoji,
    is_invisible,
};
use super::tokenizer::collect_spans;
use super::word_list::split_word_list;
use crate::error::ParameterError;

/// Distinguishes the stop word "will" from the stem of "wills". No word contains it.
const STOP_PREFIX: char = '\'';

/// Converts text to terms. Models and topic files store it whole, so they never depend on a stop list
/// that may change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "StoredAnalyzer", into = "StoredAnalyzer")]
pub struct Analyzer {
    version: TokenizerVersion,
    language: Language,
    /// The language's own list, matched by surface form.
    stop_words: HashSet<String>,
    /// The user's additions, matched in any inflection.
    stop_stems: BTreeSet<String>,
}

impl Analyzer {
    /// The stemmer and stop words of `language`, plus `extra_stop_words`.
    pub fn new(language: Language, extra_stop_words: &[String]) -> Self {
        let mut analyzer = Self {
            version: TokenizerVersion::V2,
            language,
            stop_words: HashSet::default(),
            stop_stems: BTreeSet::new(),
        };
        // Entries such as "don't" are two words here, and the lists contain their parts as well.
        analyzer.stop_words = (language.get_stop_words().iter())
            .map(|entry| fold_stop_word(&analyzer.normalize_word(entry.trim()), language).into_owned())
            .filter(|word| !word.contains(char::is_whitespace))
            .filter(|word| !word.bytes().any(|byte| byte.is_ascii_punctuation()))
            .collect();
        let extra_words = extra_stop_words
            .iter()
            .flat_map(|list| split_word_list(list))
            .flat_map(|entry| analyzer.split_words(entry));
        analyzer.stop_stems = extra_words.map(|word| analyzer.derive_term(&word).into_owned()).collect();
        analyzer
    }

    /// The language of the stemmer and the stop words.
    pub fn get_language(&self) -> Language {
        self.language
    }

    pub(super) fn get_version(&self) -> TokenizerVersion {
        self.version
    }

    /// Whether patterns are limited to words, phrases and prefixes, as in the files of version 1.
    pub fn has_legacy_syntax(&self) -> bool {
        self.version == TokenizerVersion::V1
    }

    /// The rules in `lists`. Version 1 reads each list as one phrase.
    pub fn split_rules<'a>(&self, lists: &'a [String]) -> Vec<&'a str> {
        let split_list =
            |list: &'a String| if self.has_legacy_syntax() { vec![&**list] } else { split_word_list(list) };
        lists.iter().flat_map(split_list).collect()
    }

    /// [`find_token_spans`](super::find_token_spans) by this analyzer's rules.
    pub fn find_token_spans(&self, text: &str) -> Vec<Range<usize>> {
        collect_spans(text, self.version)
    }

    /// The normalized words of `text`.
    pub fn split_words(&self, text: &str) -> Vec<String> {
        self.find_token_spans(text)
            .into_iter()
            .map(|span| self.normalize_word(&text[span]).into_owned())
            .collect()
    }

    /// `surface_form` in NFKC and lowercase.
    pub fn normalize_word<'a>(&self, surface_form: &'a str) -> Cow<'a, str> {
        if surface_form.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
            return surface_form.into();
        }
        if self.version == TokenizerVersion::V1 {
            return self.fold_word(surface_form).into();
        }
        let spelling = restore_spelling(surface_form);
        if spelling.starts_with(is_emoji) {
            return normalize_emoji(&spelling).into();
        }
        match self.language.get_name() {
            // The stemmer needs the non-joiner to recognize affixes.
            "persian" => {
                let parts = spelling.split(ZERO_WIDTH_NON_JOINER).filter(|part| !part.is_empty());
                Vec::from_iter(parts.map(|part| self.fold_word(part))).join("\u{200C}").into()
            }
            // Older encodings have only the letters with a cedilla.
            "romanian" => self.fold_word(&spelling).replace('ş', "ș").replace('ţ', "ț").into(),
            _ => self.fold_word(&spelling).into(),
        }
    }

    fn fold_word(&self, surface_form: &str) -> String {
        let has_dotless_i = self.has_dotless_i();
        if surface_form.is_ascii() && !has_dotless_i {
            return surface_form.to_ascii_lowercase();
        }
        let lowercase_i = |character| match character {
            'İ' => 'i',
            'I' if has_dotless_i => 'ı',
            other => other,
        };
        let visible = surface_form
            .chars()
            .filter(|&character| !is_invisible(character) && character != ZERO_WIDTH_SPACE);
        let mut normalized: String = visible.clone().nfkc().collect();
        // Topic files store this form, so it must tokenize as one word again, which "1⁄2" for "½" does not.
        if normalized != surface_form && !self.find_token_spans(&normalized).contains(&(0..normalized.len()))
        {
            normalized = visible.nfc().collect();
        }
        normalized.chars().map(lowercase_i).nfc().collect::<String>().to_lowercase()
    }

    /// Whether the lowercase of I is ı.
    pub(super) fn has_dotless_i(&self) -> bool {
        self.language.get_name() == "turkish"
    }

    /// The term that the normalized `word` is indexed as.
    pub fn derive_term<'a>(&self, word: &'a str) -> Cow<'a, str> {
        let is_v2 = self.version == TokenizerVersion::V2;
        let folded = if is_v2 { fold_stop_word(word, self.language) } else { word.into() };
        let is_hiragana = word.starts_with(|first| classify_script(first, self.version) == Script::Hiragana);
        if is_hiragana || self.stop_words.contains(&*folded) {
            return format!("{STOP_PREFIX}{folded}").into();
        }
        if is_v2 && word.starts_with(is_emoji) {
            return word.into();
        }
        if is_v2 && self.language.get_name() == "persian" {
            return self.stem_word(&prepare_persian_word(word)).into_owned().into();
        }
        self.stem_word(word)
    }

    fn stem_word<'a>(&self, word: &'a str) -> Cow<'a, str> {
        let is_non_letter = |byte: u8| byte.is_ascii_digit() || byte.is_ascii_punctuation();
        match self.language.get_stemming_algorithm() {
            Some(algorithm) if !word.bytes().any(is_non_letter) => {
                let stem = Stemmer::create(algorithm).stem(word);
                if stem.is_empty() { word.into() } else { stem }
            }
            _ => word.into(),
        }
    }

    /// Whether `term` is a stop word of the language, and not one that the user added.
    pub(crate) fn is_language_stop_term(term: &str) -> bool {
        term.starts_with(STOP_PREFIX)
    }

    /// Whether the normalized `word` is a stop word of the language.
    pub fn is_stop_word(&self, word: &str) -> bool {
        Self::is_language_stop_term(&self.derive_term(word))
    }

    /// Whether `term` is excluded from the space and from document lengths. It can still be a keyword.
    pub fn is_stop_term(&self, term: &str) -> bool {
        term.starts_with(STOP_PREFIX) || self.stop_stems.contains(term)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Text", deny_unknown_fields)]
struct StoredAnalyzer {
    #[serde(rename = "tokeniser")]
    version: u32,
    language: Language,
    stop_words: String,
    stop_stems: BTreeSet<String>,
}

impl From<Analyzer> for StoredAnalyzer {
    fn from(Analyzer { version, language, stop_words, stop_stems }: Analyzer) -> Self {
        let mut sorted_words = Vec::from_iter(stop_words);
        sorted_words.sort_unstable();
        Self { version: version as u32, language, stop_words: sorted_words.join(" "), stop_stems }
    }
}

impl TryFrom<StoredAnalyzer> for Analyzer {
    type Error = ParameterError;

    fn try_from(stored: StoredAnalyzer) -> Result<Self, ParameterError> {
        let version = match stored.version {
            1 => TokenizerVersion::V1,
            2 => TokenizerVersion::V2,
            other => return Err(ParameterError::new("tokenizer version", other, "1 or 2")),
        };
        let stop_words = stored.stop_words.split_whitespace().map(String::from).collect();
        Ok(Self { version, language: stored.language, stop_words, stop_stems: stored.stop_stems })
    }
}
