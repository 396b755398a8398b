//! Keyword patterns: words, phrases, exact forms and wildcards, combined with AND and OR.

use std::ops::Range;

use super::analyzer::Analyzer;
use super::expression::{Expression, has_operator};
use super::lexicon::Lexicon;
use super::matcher::{Matcher, PhraseMatcher, TokenizedText};
use super::phrase::{Phrase, PhrasePart, Spelling, WordKind, WordPattern, classify_word, find_word_spans};
use super::script::is_emoji;

/// What a keyword or a rule matches.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pattern {
    pub(crate) phrases: Vec<Phrase>,
    pub(crate) expression: Expression,
}

/// One word of a pattern's text.
pub struct TypedWord {
    pub span: Range<usize>,
    pub kind: WordKind,
}

impl Pattern {
    /// Parses `car`, `world cup`, `=AIDS`, `wom*n` or `bag AND lost`. A word in capitals is an acronym, which
    /// matches only capitals. A `text` without a word matches nothing, and a malformed expression is a phrase.
    pub fn new(text: &str, analyzer: &Analyzer) -> Self {
        if analyzer.has_legacy_syntax() {
            return Self::from_phrase(Phrase::parse_legacy(text, analyzer));
        }
        let mut phrases = Vec::new();
        let mut parse_operand = |span: Range<usize>| {
            let start = phrases.len();
            phrases.extend(Phrase::parse_variants(&text[span], analyzer));
            match phrases.len() - start {
                1 => Expression::Phrase(start),
                _ => Expression::Any((start..phrases.len()).map(Expression::Phrase).collect()),
            }
        };
        let expression =
            if is_well_formed(text) { Expression::parse(text, &mut parse_operand) } else { None };
        let expression = expression.unwrap_or_else(|| parse_operand(0..text.len()));
        Self { phrases, expression }
    }

    fn from_phrase(phrase: Phrase) -> Self {
        Self { phrases: vec![phrase], expression: Expression::Phrase(0) }
    }

    pub(crate) fn from_term(term: &str) -> Self {
        Self::from_phrase(Phrase { parts: vec![PhrasePart::new(WordPattern::Term(term.to_owned()))] })
    }

    /// The term, if the pattern is one word in any inflection and case.
    pub fn as_term(&self) -> Option<&str> {
        match self.as_word()? {
            PhrasePart { word: WordPattern::Term(term), spelling: Spelling::Any, .. } => Some(term),
            _ => None,
        }
    }

    /// The only part, unless the pattern is a phrase or a combination.
    pub(crate) fn as_word(&self) -> Option<&PhrasePart> {
        let [Phrase { parts }] = &self.phrases[..] else { return None };
        parts.first().filter(|_| parts.len() == 1)
    }

    pub(crate) fn has_conjunction(&self) -> bool {
        self.expression.has_conjunction()
    }

    /// Whether its text has no word, as a URL or punctuation has none.
    pub fn is_empty(&self) -> bool {
        self.phrases.iter().all(|phrase| phrase.parts.is_empty())
    }

    pub(crate) fn compile_matcher(&self, lexicon: &mut Lexicon) -> Matcher {
        let phrases = self.phrases.iter().map(|phrase| PhraseMatcher::new(phrase, lexicon)).collect();
        Matcher { phrases, expression: self.expression.clone() }
    }

    /// The byte ranges in `text` that match.
    pub fn find_matches(&self, text: &str, analyzer: &Analyzer) -> Vec<Range<usize>> {
        let mut lexicon = Lexicon::new(analyzer);
        let mut matcher = self.compile_matcher(&mut lexicon);
        let mut tokens = Vec::new();
        lexicon.tokenize_text(text, &mut tokens);
        matcher.find_matches(TokenizedText { text, tokens: &tokens, lexicon: &lexicon })
    }
}

/// Whether the operators and parentheses of `text` form an expression.
pub fn is_well_formed(text: &str) -> bool {
    Expression::parse(text, |_| Expression::Phrase(0)).is_some()
}

/// Whether `text` has syntax that tokenizer 1 reads as punctuation.
pub fn has_extended_syntax(text: &str) -> bool {
    let has_inner_wildcard = text.split('*').skip(1).any(|rest| rest.starts_with(char::is_alphanumeric));
    has_operator(text)
        || has_inner_wildcard
        || text.starts_with('=')
        || text.contains('?')
        || text.contains(is_emoji)
}

/// The words of the pattern `text`, without its operators.
pub fn list_typed_words(text: &str, analyzer: &Analyzer) -> Vec<TypedWord> {
    if analyzer.has_legacy_syntax() {
        let spans = analyzer.find_token_spans(text).into_iter();
        return spans.map(|span| TypedWord { span, kind: WordKind::Plain }).collect();
    }
    let mut words = Vec::new();
    Expression::parse(text, |Range { start, end }| {
        for span in find_word_spans(&text[start..end], analyzer) {
            let kind = classify_word(&text[start..end], &span);
            words.push(TypedWord { span: start + span.start..start + span.end, kind });
        }
        Expression::Phrase(0)
    });
    words
}
