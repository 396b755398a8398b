//! Text → words → terms, and the patterns that match them.
//!
//! A *word* is a normalized run of letters and digits (`engines`), or an emoji. A *term* is what a word is
//! indexed as: its stem (`engin`), or for a listed stop word the word itself with a prefix (`'the`).

mod analyzer;
mod byte_pairs;
mod expression;
mod interner;
mod language;
mod lexicon;
mod markup;
mod matcher;
mod orthography;
mod passages;
mod pattern;
mod phrase;
mod phrase_break;
mod phrase_set;
mod regions;
mod script;
mod term_counts;
mod token;
mod token_cache;
mod tokenizer;
mod weighting;
mod wildcard;
mod word_filter;
mod word_list;

pub use analyzer::Analyzer;
pub(crate) use expression::{Alternative, Expression, has_operator, split_alternatives};
pub(crate) use interner::{Interner, StringList};
pub use language::Language;
pub(crate) use lexicon::{Lexicon, MAX_WORD_COUNT};
pub(crate) use matcher::{Matcher, TokenizedText};
pub(crate) use passages::has_more_words;
pub use passages::{PassageLength, split_passages};
pub use pattern::Pattern;
pub(crate) use pattern::{TypedWord, has_extended_syntax, is_well_formed, list_typed_words};
pub(crate) use phrase::{Phrase, Spelling, WordKind, WordPattern};
pub(crate) use phrase_set::PhraseSet;
pub use script::is_control_character;
pub(crate) use script::is_emoji;
pub use term_counts::DocumentLength;
pub(crate) use term_counts::TermCounts;
pub(crate) use token::Token;
pub use tokenizer::find_token_spans;
pub use weighting::{AverageDocumentLength, compute_idf, compute_tf_weight, saturate_count};
pub(crate) use wildcard::{WILDCARDS, get_literal_prefix, matches_wildcard};
pub(crate) use word_filter::{SharedPrefix, WordFilter};
pub use word_list::split_word_list;
pub(crate) use word_list::{MINUS_SIGNS, QUOTES, needs_quotes};
