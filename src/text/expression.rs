//! The operators AND, OR and NOT, and parentheses.

use std::ops::Range;

use super::word_list::{MINUS_SIGNS, QuoteState};

/// Limits the recursion of the parser.
const MAX_NESTING_DEPTH: usize = 16;

/// How the phrases of a pattern combine.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Expression {
    /// The index of a phrase.
    Phrase(usize),
    All(Vec<Expression>),
    Any(Vec<Expression>),
}

impl Expression {
    /// The number of matches in a document: the least count of a conjunction, and the total of a disjunction.
    pub fn count_matches(&self, count_phrase: &mut impl FnMut(usize) -> u32) -> u32 {
        match self {
            Self::Phrase(index) => count_phrase(*index),
            Self::All(operands) => {
                operands.iter().map(|operand| operand.count_matches(count_phrase)).min().unwrap_or(0)
            }
            Self::Any(operands) => operands.iter().map(|operand| operand.count_matches(count_phrase)).sum(),
        }
    }

    pub fn has_conjunction(&self) -> bool {
        match self {
            Self::Phrase(_) => false,
            Self::All(_) => true,
            Self::Any(operands) => operands.iter().any(Self::has_conjunction),
        }
    }

    /// Parses `text`, and converts each run of words with `parse_operand`. `None` if the parentheses are
    /// unbalanced, an operator is missing, or an operand is negated.
    pub fn parse(text: &str, mut parse_operand: impl FnMut(Range<usize>) -> Self) -> Option<Self> {
        let symbols = scan_symbols(text);
        let is_negated = |symbol: &Symbol| text[symbol.span.clone()].starts_with(MINUS_SIGNS);
        if symbols.iter().skip(1).any(is_negated) {
            return None;
        }
        let mut remaining = &symbols[..];
        parse_operands(&mut remaining, SymbolKind::Or, 0, &mut parse_operand).filter(|_| remaining.is_empty())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum SymbolKind {
    Words,
    And,
    Or,
    Not,
    Open,
    Close,
}

struct Symbol {
    kind: SymbolKind,
    span: Range<usize>,
}

/// The operands that `operator` joins. AND binds more tightly than OR.
fn parse_operands(
    symbols: &mut &[Symbol],
    operator: SymbolKind,
    depth: usize,
    parse_operand: &mut dyn FnMut(Range<usize>) -> Expression,
) -> Option<Expression> {
    let mut operands = Vec::new();
    loop {
        operands.push(if operator == SymbolKind::Or {
            parse_operands(symbols, SymbolKind::And, depth, parse_operand)?
        } else {
            match symbols.split_off_first()? {
                Symbol { kind: SymbolKind::Words, span } => parse_operand(span.clone()),
                Symbol { kind: SymbolKind::Open, .. } if depth < MAX_NESTING_DEPTH => {
                    let inner = parse_operands(symbols, SymbolKind::Or, depth + 1, parse_operand)?;
                    symbols.split_off_first().filter(|symbol| symbol.kind == SymbolKind::Close)?;
                    inner
                }
                _ => return None,
            }
        });
        if symbols.first().is_none_or(|symbol| symbol.kind != operator) {
            break;
        }
        symbols.split_off_first();
    }
    match operator {
        _ if operands.len() == 1 => operands.pop(),
        SymbolKind::Or => Some(Expression::Any(operands)),
        _ => Some(Expression::All(operands)),
    }
}

/// A `text` without an operator is one symbol, parentheses included.
fn scan_symbols(text: &str) -> Vec<Symbol> {
    let mut chunks = split_chunks(text);
    // Without its operands, an operator is a word: OR is also a state and an operating room.
    for index in 0..chunks.len() {
        let has_left = index > 0 && matches!(chunks[index - 1].kind, SymbolKind::Words | SymbolKind::Close);
        let has_right = chunks.get(index + 1).is_some_and(|next| next.kind != SymbolKind::Close);
        chunks[index].kind = match &text[chunks[index].span.clone()] {
            "AND" | "&&" if has_left && has_right => SymbolKind::And,
            "OR" | "|" | "||" if has_left && has_right => SymbolKind::Or,
            "NOT" if has_right => SymbolKind::Not,
            _ => chunks[index].kind,
        };
    }
    if !chunks.iter().any(|chunk| matches!(chunk.kind, SymbolKind::And | SymbolKind::Or | SymbolKind::Not)) {
        return vec![Symbol { kind: SymbolKind::Words, span: 0..text.len() }];
    }
    let runs =
        chunks.chunk_by(|first, second| first.kind == SymbolKind::Words && second.kind == SymbolKind::Words);
    runs.map(|run| Symbol { kind: run[0].kind, span: run[0].span.start..run[run.len() - 1].span.end })
        .collect()
}

/// Splits at unquoted spaces and parentheses. Those of `401(k)` are part of their word.
fn split_chunks(text: &str) -> Vec<Symbol> {
    let mut quotes = QuoteState::new(text);
    let mut chunks: Vec<Symbol> = Vec::new();
    let mut literal_depth = 0;
    for (offset, character) in text.char_indices() {
        let span = offset..offset + character.len_utf8();
        let word = chunks.last_mut().filter(|last| last.kind == SymbolKind::Words && last.span.end == offset);
        let follows_operator =
            word.as_ref().is_some_and(|word| matches!(&text[word.span.clone()], "AND" | "OR" | "NOT"));
        let kind = match character {
            _ if quotes.advance(character) => SymbolKind::Words,
            _ if character.is_whitespace() => continue,
            '(' if word.is_none() || follows_operator => SymbolKind::Open,
            ')' if literal_depth == 0 => SymbolKind::Close,
            _ => {
                literal_depth += i32::from(character == '(') - i32::from(character == ')');
                SymbolKind::Words
            }
        };
        match word {
            Some(word) if kind == SymbolKind::Words => word.span.end = span.end,
            _ => chunks.push(Symbol { kind, span }),
        }
    }
    chunks
}

/// Whether `text` has an unquoted AND, OR or NOT with its operands.
pub fn has_operator(text: &str) -> bool {
    scan_symbols(text).len() > 1
}

/// A part of a list entry that is a keyword of its own.
pub struct Alternative<'a> {
    pub text: &'a str,
    /// Whether NOT precedes it.
    pub is_negated: bool,
}

/// Splits `text` at each OR and NOT outside parentheses.
pub fn split_alternatives(text: &str) -> Vec<Alternative<'_>> {
    let mut alternatives = Vec::new();
    let mut span: Option<Range<usize>> = None;
    let mut is_negated = false;
    let mut depth = 0;
    let symbols = scan_symbols(text);
    for (index, symbol) in symbols.iter().enumerate() {
        depth += i32::from(symbol.kind == SymbolKind::Open) - i32::from(symbol.kind == SymbolKind::Close);
        let precedes_not = symbols.get(index + 1).is_some_and(|next| next.kind == SymbolKind::Not);
        let is_separator = matches!(symbol.kind, SymbolKind::Or | SymbolKind::Not)
            || (symbol.kind == SymbolKind::And && precedes_not);
        if depth == 0 && is_separator {
            alternatives.extend(span.take().map(|span| Alternative { text: &text[span], is_negated }));
            is_negated = symbol.kind == SymbolKind::Not;
        } else {
            span.get_or_insert(symbol.span.clone()).end = symbol.span.end;
        }
    }
    alternatives.extend(span.map(|span| Alternative { text: &text[span], is_negated }));
    alternatives
}
