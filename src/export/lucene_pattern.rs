//! One pattern in Lucene's classic syntax.

use unicode_segmentation::UnicodeSegmentation;

use crate::text::{Analyzer, Expression, Pattern, WILDCARDS};

const RESERVED: &str = r#"+-=&|!(){}[]^"~*?:\/<>"#;
/// Each `?` doubles the number of clauses. A word with more is widened by writing them as `*`.
const MAX_OPTIONAL_CHARACTERS: usize = 4;

pub struct Subquery {
    pub query: String,
    pub clause_count: usize,
    pub has_constant_score: bool,
}

impl Subquery {
    /// `None` for a `text` that contains no word.
    pub fn new(text: &str, analyzer: &Analyzer) -> Option<Self> {
        if analyzer.has_legacy_syntax() {
            return Self::from_phrase(&text.replace('?', " ").replace('*', "* "), analyzer);
        }
        let mut operands = Vec::new();
        let expression = Expression::parse(text, |span| {
            operands.push(&text[span]);
            Expression::Phrase(operands.len() - 1)
        });
        match expression {
            Some(expression) => Self::from_expression(&expression, &operands, analyzer),
            None => Self::from_phrase(text, analyzer),
        }
    }

    pub fn match_nothing() -> Self {
        Self { query: "(*:* -*:*)".into(), clause_count: 2, has_constant_score: true }
    }

    fn from_expression(expression: &Expression, texts: &[&str], analyzer: &Analyzer) -> Option<Self> {
        let convert_operand = |operand| Self::from_expression(operand, texts, analyzer);
        match expression {
            Expression::Phrase(index) => Self::from_phrase(texts[*index], analyzer),
            Expression::All(operands) => {
                Self::require_all(operands.iter().map(convert_operand).collect::<Option<_>>()?)
            }
            Expression::Any(operands) => {
                Self::join_operands(operands.iter().filter_map(convert_operand).collect(), "", " OR ")
            }
        }
    }

    /// The syntax has no wildcard inside a phrase, so the parts are then all required, in any order.
    fn from_phrase(text: &str, analyzer: &Analyzer) -> Option<Self> {
        // Engines lower case by their own rules, which differ from Unicode's for İ and Σ.
        let keeps_case = !text.is_ascii() || analyzer.normalize_word("I") != "i";
        if Pattern::new(text, analyzer).is_empty() {
            return None;
        }
        // Elasticsearch has no way to escape < and >.
        let text =
            if keeps_case { text.to_owned() } else { text.to_ascii_lowercase() }.replace(['<', '>'], " ");
        let text = text.trim_start().trim_start_matches('=').replace(" =", " ");
        let mut parts = Vec::new();
        let mut start = 0;
        // Lucene's tokenizer follows UAX #29, by which `o'brien` and `3.14` are single words.
        for (offset, segment) in text.replace(WILDCARDS, "x").split_word_bound_indices() {
            let word = &text[offset..offset + segment.len()];
            if word.contains(WILDCARDS) {
                parts.extend(Self::from_words(&text[start..offset], analyzer));
                parts.extend(Self::from_wildcard(word));
                start = offset + word.len();
            }
        }
        parts.extend(Self::from_words(&text[start..], analyzer));
        Self::require_all(parts)
    }

    /// Quotes whatever an engine might split, since it would treat the unquoted tokens as alternatives.
    fn from_words(text: &str, analyzer: &Analyzer) -> Option<Self> {
        let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
        // Latin, Greek and Cyrillic precede U+0530, and the scripts written without spaces follow it.
        let is_plain = |character: char| character.is_alphanumeric() && character < '\u{530}';
        let is_operator = matches!(&*words, "AND" | "OR" | "NOT");
        let query = if words.trim_end_matches(['+', '#']).chars().all(is_plain) && !is_operator {
            escape_reserved(&words)
        } else {
            format!("\"{}\"", words.replace('\\', r"\\").replace('"', "\\\""))
        };
        let has_word = !analyzer.find_token_spans(text).is_empty();
        has_word.then_some(Self { query, clause_count: 1, has_constant_score: false })
    }

    /// Lucene's `?` is exactly one character, so each is written once as itself and once as nothing.
    fn from_wildcard(word: &str) -> Option<Self> {
        let is_expanded = word.matches('?').count() <= MAX_OPTIONAL_CHARACTERS;
        let mut variants = vec![String::new()];
        for character in word.chars() {
            let omitted = if character == '?' && is_expanded { variants.clone() } else { Vec::new() };
            let written = match character {
                '?' if is_expanded => "?".into(),
                '?' | '*' => "*".into(),
                _ => escape_reserved(&character.to_string()),
            };
            variants.iter_mut().for_each(|variant| *variant += &written);
            variants.extend(omitted);
        }
        variants.sort();
        variants.dedup();
        variants.retain(|variant| variant.contains(char::is_alphanumeric));
        let convert_variant = |mut query: String| {
            if matches!(&*query, "AND" | "OR" | "NOT") {
                query.make_ascii_lowercase();
            }
            Self { has_constant_score: query.contains(WILDCARDS), query, clause_count: 1 }
        };
        Self::join_operands(variants.into_iter().map(convert_variant).collect(), "", " OR ")
    }

    fn require_all(operands: Vec<Self>) -> Option<Self> {
        Self::join_operands(operands, "+", " +")
    }

    fn join_operands(mut operands: Vec<Self>, prefix: &str, separator: &str) -> Option<Self> {
        if operands.len() < 2 {
            return operands.pop();
        }
        let queries = Vec::from_iter(operands.iter().map(|operand| &*operand.query));
        Some(Self {
            query: format!("({prefix}{})", queries.join(separator)),
            clause_count: operands.iter().map(|operand| operand.clause_count).sum(),
            has_constant_score: prefix.is_empty()
                && operands.iter().all(|operand| operand.has_constant_score),
        })
    }
}

pub fn escape_reserved(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        escaped.extend((RESERVED.contains(character) || character.is_whitespace()).then_some('\\'));
        escaped.push(character);
    }
    escaped
}
