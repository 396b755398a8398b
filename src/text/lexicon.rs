//! Converts text to word and term ids, stemming each surface form only once.

use std::ops::Range;

use foldhash::HashMap;

use super::analyzer::Analyzer;
use super::interner::{Interner, StringList};
use super::token::{Token, TokenIds};
use super::token_cache::{CacheKey, KEY_BYTES, TokenCache};
use super::tokenizer::for_each_span;

/// A lexicon stops growing past this many words. A million documents have about three million.
pub const MAX_WORD_COUNT: usize = 10_000_000;
/// The number of cache slots that are prefetched together.
const BATCH_SIZE: usize = 64;

/// The words and terms that one thread has read.
#[derive(Clone)]
pub struct Lexicon<'a> {
    analyzer: &'a Analyzer,
    short_tokens: TokenCache,
    long_tokens: HashMap<Box<str>, TokenIds>,
    /// Normalized. Two surface forms of one word may each have an entry.
    pub words: StringList,
    pub terms: Interner,
    pub word_term_ids: Vec<u32>,
    pub is_stop_term: Vec<bool>,
}

impl<'a> Lexicon<'a> {
    pub fn new(analyzer: &'a Analyzer) -> Self {
        Self {
            analyzer,
            short_tokens: TokenCache::new(),
            long_tokens: HashMap::default(),
            words: StringList::default(),
            terms: Interner::default(),
            word_term_ids: Vec::new(),
            is_stop_term: Vec::new(),
        }
    }

    pub fn get_analyzer(&self) -> &'a Analyzer {
        self.analyzer
    }

    pub fn get_term_count(&self) -> usize {
        self.is_stop_term.len()
    }

    /// Replaces `tokens` with one token for each word of `text`.
    pub fn tokenize_text(&mut self, text: &str, tokens: &mut Vec<Token>) {
        let text = &text[..text.floor_char_boundary(Token::MAX_OFFSET)];
        let version = self.analyzer.get_version();
        let mut queue = LookupQueue::new(self, text, tokens);
        for_each_span(
            text,
            version,
            #[inline(always)]
            |span| queue.push(span),
        );
        queue.flush();
    }

    /// The same for known `spans`, none of which may be empty.
    pub fn tokenize_spans(&mut self, text: &str, spans: &[Range<usize>], tokens: &mut Vec<Token>) {
        let mut queue = LookupQueue::new(self, text, tokens);
        spans.iter().for_each(|span| queue.push(span.clone()));
        queue.flush();
    }

    pub fn intern_term(&mut self, term: &str) -> u32 {
        let term_id = self.terms.intern(term);
        if term_id as usize == self.is_stop_term.len() {
            self.is_stop_term.push(self.analyzer.is_stop_term(term));
        }
        term_id
    }

    /// The token of a surface form that is new, or too long for its `key`. Past [`MAX_WORD_COUNT`], a new
    /// form maps to the last one inserted.
    #[inline(never)]
    fn insert_token(&mut self, surface_form: &str, key: CacheKey) -> TokenIds {
        let is_long = surface_form.len() > KEY_BYTES;
        if is_long && let Some(&token) = self.long_tokens.get(surface_form) {
            return token;
        }
        if let Some(&term_id) = self.word_term_ids.get(MAX_WORD_COUNT) {
            return TokenIds { word_id: MAX_WORD_COUNT as u32, term_id };
        }
        let word = self.analyzer.normalize_word(surface_form);
        let term_id = self.intern_term(&self.analyzer.derive_term(&word));
        let token = TokenIds { word_id: self.words.push(&word), term_id };
        self.word_term_ids.push(term_id);
        if is_long {
            self.long_tokens.insert(surface_form.into(), token);
        } else {
            self.short_tokens.insert(key, token);
        }
        token
    }
}

#[derive(Clone, Default)]
struct PendingLookup {
    span: Range<usize>,
    key: CacheKey,
    hash: usize,
}

struct LookupQueue<'q, 'a> {
    lexicon: &'q mut Lexicon<'a>,
    text: &'q str,
    tokens: &'q mut Vec<Token>,
    fold_case: bool,
    pending: [PendingLookup; BATCH_SIZE],
    pending_count: usize,
}

impl<'q, 'a> LookupQueue<'q, 'a> {
    fn new(lexicon: &'q mut Lexicon<'a>, text: &'q str, tokens: &'q mut Vec<Token>) -> Self {
        tokens.clear();
        let pending = std::array::from_fn(|_| PendingLookup::default());
        let fold_case = !lexicon.analyzer.has_dotless_i();
        Self { lexicon, text, tokens, fold_case, pending, pending_count: 0 }
    }

    #[inline(always)]
    fn push(&mut self, span: Range<usize>) {
        let key_length = (span.end - span.start).min(KEY_BYTES);
        let key = CacheKey::new(&self.text.as_bytes()[span.start..], key_length, self.fold_case);
        let hash = self.lexicon.short_tokens.prefetch_slot(key);
        self.pending[self.pending_count] = PendingLookup { span, key, hash };
        self.pending_count += 1;
        if self.pending_count == BATCH_SIZE {
            self.flush();
        }
    }

    #[inline(never)]
    fn flush(&mut self) {
        let lexicon = &mut *self.lexicon;
        let text = self.text;
        let resolve_token = |PendingLookup { span, key, hash }: &PendingLookup| {
            let cached = lexicon.short_tokens.get(*key, *hash).filter(|_| span.end - span.start <= KEY_BYTES);
            Token::new(cached.unwrap_or_else(|| lexicon.insert_token(&text[span.clone()], *key)), span)
        };
        self.tokens.extend(self.pending[..std::mem::take(&mut self.pending_count)].iter().map(resolve_token));
    }
}
