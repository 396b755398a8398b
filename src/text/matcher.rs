//! Finding phrases and their combinations in tokenized text.

use std::ops::Range;

use super::expression::Expression;
use super::lexicon::Lexicon;
use super::phrase::{Phrase, Spelling, WordPattern};
use super::phrase_break::is_phrase_break;
use super::term_counts::TermCounts;
use super::token::Token;
use super::wildcard::matches_wildcard;

/// A text with its tokens, and the lexicon of their ids.
#[derive(Clone, Copy)]
pub struct TokenizedText<'a> {
    pub text: &'a str,
    pub tokens: &'a [Token],
    pub lexicon: &'a Lexicon<'a>,
}

/// A phrase compiled to the ids of one lexicon.
#[derive(Clone)]
pub struct PhraseMatcher {
    parts: Vec<CompiledPart>,
}

#[derive(Clone)]
struct CompiledPart {
    word: CompiledWord,
    spelling: Spelling,
    allows_break: bool,
}

#[derive(Clone)]
enum CompiledWord {
    Term(u32),
    Forms {
        term_ids: Vec<u32>,
        forms: Vec<String>,
    },
    /// `cached_matches` is indexed by word id, and may be shorter than the lexicon.
    Wildcard {
        pattern: String,
        cached_matches: Vec<bool>,
    },
}

impl CompiledWord {
    fn new(word: &WordPattern, lexicon: &mut Lexicon) -> Self {
        match word {
            WordPattern::Term(term) => Self::Term(lexicon.intern_term(term)),
            WordPattern::Forms(forms) => {
                let intern_form =
                    |form: &String| lexicon.intern_term(&lexicon.get_analyzer().derive_term(form));
                Self::Forms { term_ids: forms.iter().map(intern_form).collect(), forms: forms.clone() }
            }
            WordPattern::Wildcard(pattern) => {
                Self::Wildcard { pattern: pattern.clone(), cached_matches: Vec::new() }
            }
        }
    }

    #[inline]
    fn is_match(&self, token: &Token, lexicon: &Lexicon) -> bool {
        let get_word = || lexicon.words.get(token.word_id);
        match self {
            Self::Term(term_id) => token.term_id == *term_id,
            Self::Forms { term_ids, forms } => {
                term_ids.contains(&token.term_id) && forms.iter().any(|form| form == get_word())
            }
            Self::Wildcard { pattern, cached_matches } => {
                let cached = cached_matches.get(token.word_id as usize).copied();
                cached.unwrap_or_else(|| matches_wildcard(pattern, get_word()))
            }
        }
    }

    fn is_absent(&self, term_counts: &TermCounts) -> bool {
        match self {
            Self::Term(term_id) => term_counts.get_count(*term_id) == 0,
            Self::Forms { term_ids, .. } => {
                term_ids.iter().all(|&term_id| term_counts.get_count(term_id) == 0)
            }
            Self::Wildcard { .. } => false,
        }
    }
}

impl PhraseMatcher {
    pub fn new(phrase: &Phrase, lexicon: &mut Lexicon) -> Self {
        let parts = phrase.parts.iter().map(|part| CompiledPart {
            word: CompiledWord::new(&part.word, lexicon),
            spelling: part.spelling.clone(),
            allows_break: part.allows_break,
        });
        Self { parts: parts.collect() }
    }

    /// The byte range of the match that starts at the token `start`.
    #[inline]
    pub fn match_at(
        &self,
        TokenizedText { text, tokens, lexicon }: TokenizedText,
        start: usize,
    ) -> Option<Range<usize>> {
        let window = tokens.get(start..start + self.parts.len())?;
        let is_valid = |(index, part): (usize, &CompiledPart)| {
            let span = window[index].get_span();
            part.spelling.is_satisfied(text, span.clone())
                && (part.allows_break || !is_phrase_break(text, window[index - 1].get_span(), span))
        };
        let is_match = self.parts.iter().zip(window).all(|(part, token)| part.word.is_match(token, lexicon))
            && self.parts.iter().enumerate().all(is_valid);
        is_match.then_some(window.first()?.get_span().start..window.last()?.get_span().end)
    }

    /// Evaluates each wildcard once for every word that is new to `lexicon`.
    pub fn cache_wildcards(&mut self, lexicon: &Lexicon) {
        for part in &mut self.parts {
            if let CompiledWord::Wildcard { pattern, cached_matches } = &mut part.word {
                let new_ids = cached_matches.len() as u32..lexicon.words.len() as u32;
                cached_matches.extend(new_ids.map(|id| matches_wildcard(pattern, lexicon.words.get(id))));
            }
        }
    }

    fn find_matches(&mut self, text: TokenizedText) -> impl Iterator<Item = Range<usize>> {
        self.cache_wildcards(text.lexicon);
        let first_word = self.parts.first().map(|part| &part.word);
        (text.tokens.iter().enumerate())
            .filter(move |(_, token)| first_word.is_some_and(|word| word.is_match(token, text.lexicon)))
            .filter_map({
                let matcher = &*self;
                move |(start, _)| matcher.match_at(text, start)
            })
    }

    #[inline]
    fn count_matches(&mut self, text: TokenizedText, term_counts: &TermCounts) -> u32 {
        match &self.parts[..] {
            [CompiledPart { word: CompiledWord::Term(term_id), spelling: Spelling::Any, .. }] => {
                term_counts.get_count(*term_id)
            }
            parts if parts.iter().any(|part| part.word.is_absent(term_counts)) => 0,
            _ => self.find_matches(text).count() as u32,
        }
    }
}

/// A pattern compiled to the ids of one lexicon.
#[derive(Clone)]
pub struct Matcher {
    pub(super) phrases: Vec<PhraseMatcher>,
    pub(super) expression: Expression,
}

impl Matcher {
    /// `text` and `term_counts` must describe the same document.
    #[inline]
    pub fn count_matches(&mut self, text: TokenizedText, term_counts: &TermCounts) -> u32 {
        match &mut self.phrases[..] {
            [phrase] => phrase.count_matches(text, term_counts),
            phrases => {
                self.expression.count_matches(&mut |index| phrases[index].count_matches(text, term_counts))
            }
        }
    }

    /// The byte ranges of the phrases that make the pattern match, in order.
    pub fn find_matches(&mut self, text: TokenizedText) -> Vec<Range<usize>> {
        let mut spans = collect_matches(&self.expression, &mut self.phrases, text);
        spans.sort_by_key(|span| (span.start, span.end));
        spans.dedup();
        spans
    }
}

fn collect_matches(
    expression: &Expression,
    phrases: &mut [PhraseMatcher],
    text: TokenizedText,
) -> Vec<Range<usize>> {
    match expression {
        Expression::Phrase(index) => phrases[*index].find_matches(text).collect(),
        Expression::All(operands) | Expression::Any(operands) => {
            let spans =
                Vec::from_iter(operands.iter().map(|operand| collect_matches(operand, phrases, text)));
            let is_unmet = matches!(expression, Expression::All(_)) && spans.iter().any(Vec::is_empty);
            if is_unmet { Vec::new() } else { spans.concat() }
        }
    }
}
