//! A sequence of words to match, parsed from its text.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::analyzer::Analyzer;
use super::phrase_break::is_phrase_break;
use super::regions::restore_spelling;
use super::script::is_invisible;
use super::wildcard::{WILDCARDS, matches_wildcard_by};

/// Each typed hyphen adds a copy of the phrase, so their number is limited.
const MAX_HYPHEN_VARIANTS: usize = 8;

/// Consecutive words. Without parts, it matches nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Phrase {
    pub parts: Vec<PhrasePart>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PhrasePart {
    pub word: WordPattern,
    pub spelling: Spelling,
    /// Whether a phrase break may precede it, because one was typed there.
    pub allows_break: bool,
}

/// A set of normalized words.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum WordPattern {
    Term(String),
    /// The typed form, and for an acronym also its plural.
    Forms(Vec<String>),
    /// Matches words, not stems: `happy*` must match "happy", whose stem is "happi".
    Wildcard(String),
}

/// A condition on an occurrence that its normalized word cannot decide.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Spelling {
    Any,
    /// It has the capitals of this text, which may contain wildcards.
    Capitals(String),
    /// It is this text, with an optional lowercase s.
    Acronym(String),
    /// It is hyphenated at a line end.
    LineBroken,
}

impl Spelling {
    /// Whether the word at `span` in `text` satisfies the condition.
    pub fn is_satisfied(&self, text: &str, span: Range<usize>) -> bool {
        match self {
            Self::Any => true,
            Self::Capitals(expected) => {
                let is_equal = |expected: char, actual| !expected.is_uppercase() || expected == actual;
                matches_wildcard_by(expected, &compose_spelling(&text[span]), is_equal)
            }
            Self::Acronym(expected) => {
                text[span.start..].starts_with(|first: char| !first.is_lowercase())
                    && compose_spelling(&text[span]).trim_end_matches('s') == expected
            }
            Self::LineBroken => text[span].contains(char::is_whitespace),
        }
    }
}

/// `surface_form` normalized in everything but case.
fn compose_spelling(surface_form: &str) -> String {
    restore_spelling(surface_form).chars().filter(|&character| !is_invisible(character)).nfkc().collect()
}

impl PhrasePart {
    pub fn new(word: WordPattern) -> Self {
        Self { word, spelling: Spelling::Any, allows_break: true }
    }
}

impl Phrase {
    /// The syntax of tokenizer 1: words and prefixes, with any punctuation between them.
    pub fn parse_legacy(text: &str, analyzer: &Analyzer) -> Self {
        let parse_part = |span: Range<usize>| {
            let word = analyzer.normalize_word(&text[span.clone()]);
            PhrasePart::new(if text[span.end..].starts_with('*') {
                WordPattern::Wildcard(format!("{word}*"))
            } else {
                WordPattern::Term(analyzer.derive_term(&word).into_owned())
            })
        };
        Self { parts: collapse_bigram(analyzer.find_token_spans(text)).into_iter().map(parse_part).collect() }
    }

    /// The phrase `text`, and a variant for each of its hyphens as a line-end hyphen, which joins two words.
    pub fn parse_variants(text: &str, analyzer: &Analyzer) -> Vec<Self> {
        let spans = find_word_spans(text, analyzer);
        let mut parts = Vec::new();
        for (index, span) in spans.iter().enumerate() {
            let mut part = parse_word(&text[span.clone()], classify_word(text, span), analyzer);
            part.allows_break = index == 0 || is_phrase_break(text, spans[index - 1].clone(), span.clone());
            parts.push(part);
        }
        let join_words = |(index, [first, second]): (usize, &[Range<usize>; 2])| {
            let (left, right) = text.get(first.start..second.end)?.split_once('-')?;
            let word = format!("{left}{right}");
            let joined = word.chars().all(char::is_alphabetic).then(|| PhrasePart {
                spelling: Spelling::LineBroken,
                allows_break: parts[index].allows_break,
                ..parse_word(
                    &word,
                    if is_exact(text, first) { WordKind::Exact } else { WordKind::Plain },
                    analyzer,
                )
            })?;
            Some(Self { parts: [&parts[..index], &[joined], &parts[index + 2..]].concat() })
        };
        let variants = spans.array_windows().enumerate().filter_map(join_words).take(MAX_HYPHEN_VARIANTS);
        std::iter::once(Self { parts: parts.clone() }).chain(variants).collect()
    }
}

/// Two characters of a script without spaces are matched by their bigram alone.
fn collapse_bigram(spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    match &spans[..] {
        [first, bigram, last] if *bigram == (first.start..last.end) => vec![bigram.clone()],
        _ => spans,
    }
}

/// The words of a phrase, with their wildcards.
pub fn find_word_spans(text: &str, analyzer: &Analyzer) -> Vec<Range<usize>> {
    let mut spans = analyzer.find_token_spans(&text.replace(WILDCARDS, "x"));
    spans.retain(|span| !text[span.clone()].chars().all(|character| WILDCARDS.contains(&character)));
    collapse_bigram(spans)
}

#[derive(Clone, Copy, PartialEq)]
pub enum WordKind {
    Plain,
    Exact,
    Acronym,
}

/// `=` applies to the word that it precedes, and at the start of a phrase to every word.
fn is_exact(text: &str, span: &Range<usize>) -> bool {
    let sign_offset = text[..span.start].strip_suffix('=');
    text.trim_start().starts_with('=')
        || sign_offset.is_some_and(|before| before.ends_with(char::is_whitespace))
}

/// The kind of the word at `span` in the phrase `text`.
pub fn classify_word(text: &str, span: &Range<usize>) -> WordKind {
    let word = &text[span.clone()];
    let letters = word.strip_suffix('s').unwrap_or(word);
    let is_capitalized = letters.nfc().count() > 1 && letters.nfc().all(char::is_uppercase);
    // No ordinary word is spelled like NHS or COVID-19, so these match in any case.
    let is_consonant = |byte: u8| byte.is_ascii_uppercase() && !b"AEIOUY".contains(&byte);
    let has_number =
        text[span.end..].strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_numeric));
    let is_unambiguous = has_number || (letters.len() > 2 && letters.bytes().all(is_consonant));
    if is_exact(text, span) {
        WordKind::Exact
    } else if is_capitalized && !is_unambiguous {
        WordKind::Acronym
    } else {
        WordKind::Plain
    }
}

fn parse_word(text: &str, kind: WordKind, analyzer: &Analyzer) -> PhrasePart {
    if kind == WordKind::Acronym {
        let singular = text.trim_end_matches('s');
        let forms =
            [singular, &format!("{singular}s")].map(|form| analyzer.normalize_word(form).into_owned());
        let spelling = Spelling::Acronym(compose_spelling(singular));
        return PhrasePart { spelling, ..PhrasePart::new(WordPattern::Forms(forms.into())) };
    }
    let word = if text.contains(WILDCARDS) {
        let normalize_segment = |segment: &str| {
            let literal = segment.trim_end_matches(WILDCARDS);
            analyzer.normalize_word(literal).into_owned() + &segment[literal.len()..]
        };
        WordPattern::Wildcard(text.split_inclusive(WILDCARDS).map(normalize_segment).collect())
    } else if kind == WordKind::Exact {
        WordPattern::Forms(vec![analyzer.normalize_word(text).into_owned()])
    } else {
        WordPattern::Term(analyzer.derive_term(&analyzer.normalize_word(text)).into_owned())
    };
    let has_capitals = kind == WordKind::Exact && text.contains(char::is_uppercase);
    let spelling = if has_capitals { Spelling::Capitals(compose_spelling(text)) } else { Spelling::Any };
    PhrasePart { spelling, ..PhrasePart::new(word) }
}
