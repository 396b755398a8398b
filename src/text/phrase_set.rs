//! Counting many phrases in one pass over a text.

use std::hint::select_unpredictable;
use std::ops::Range;

use foldhash::HashMap;

use super::analyzer::Analyzer;
use super::lexicon::Lexicon;
use super::matcher::{PhraseMatcher, TokenizedText};
use super::phrase::{Phrase, WordPattern};
use super::token::Token;
use super::tokenizer::{Segment, iter_segments, split_plain_text};
use super::word_filter::{SharedPrefix, WordFilter};

/// In the key of a phrase whose second part is absent or not a single term.
const ANY_TERM: u32 = u32::MAX;
/// The text after a candidate is tokenized in pieces of at least this size, until a word is rejected.
const MIN_PIECE_BYTES: usize = 8;
/// A cache takes time and memory for every word, so further phrases evaluate their wildcards on demand.
const MAX_CACHED_PHRASES: usize = 16;

/// One thread's state for counting a list of phrases in texts.
#[derive(Clone)]
pub struct PhraseSet<'a> {
    lexicon: Lexicon<'a>,
    filter: &'a WordFilter,
    prefix: Option<SharedPrefix>,
    matchers: Vec<PhraseMatcher>,
    /// The indices of the phrases, by the term ids of their first two words.
    index: HashMap<[u32; 2], Vec<usize>>,
    /// By term id.
    starts_phrase: Vec<bool>,
    runs: AcceptedRuns,
    tokens: Vec<Token>,
}

impl<'a> PhraseSet<'a> {
    /// `filter` must accept every word that a phrase can match. `prefix` is that of every word that can start one.
    pub fn new(analyzer: &'a Analyzer, filter: &'a WordFilter, prefix: Option<SharedPrefix>) -> Self {
        Self {
            lexicon: Lexicon::new(analyzer),
            filter,
            prefix,
            matchers: Vec::new(),
            index: HashMap::default(),
            starts_phrase: Vec::new(),
            runs: AcceptedRuns { min_length: usize::MAX, spans: Vec::new(), kept_count: 0, open_length: 0 },
            tokens: Vec::new(),
        }
    }

    /// `first_terms` are the distinct terms that its first word can have.
    pub fn add_phrase<'t>(&mut self, phrase: &Phrase, first_terms: impl Iterator<Item = &'t str>) {
        let second_id = match phrase.parts.get(1).map(|part| &part.word) {
            Some(WordPattern::Term(term)) => self.lexicon.intern_term(term),
            _ => ANY_TERM,
        };
        for term in first_terms {
            let first_id = self.lexicon.intern_term(term);
            self.starts_phrase.resize(self.lexicon.get_term_count(), false);
            self.starts_phrase[first_id as usize] = true;
            self.index.entry([first_id, second_id]).or_default().push(self.matchers.len());
        }
        self.runs.min_length = self.runs.min_length.min(phrase.parts.len());
        self.matchers.push(PhraseMatcher::new(phrase, &mut self.lexicon));
    }

    /// Calls `emit_match` with the index of the phrase, once for each match in `text`.
    pub fn for_each_match(&mut self, text: &str, mut emit_match: impl FnMut(usize)) {
        self.select_spans(text);
        self.lexicon.tokenize_spans(text, &self.runs.spans, &mut self.tokens);
        self.matchers
            .iter_mut()
            .take(MAX_CACHED_PHRASES)
            .for_each(|matcher| matcher.cache_wildcards(&self.lexicon));
        let text = TokenizedText { text, tokens: &self.tokens, lexicon: &self.lexicon };
        for (start, token) in self.tokens.iter().enumerate() {
            if self.starts_phrase.get(token.term_id as usize) != Some(&true) {
                continue;
            }
            let second_ids =
                self.tokens.get(start + 1).map(|next| next.term_id).into_iter().chain([ANY_TERM]);
            let phrases = second_ids.filter_map(|second_id| self.index.get(&[token.term_id, second_id]));
            for &index in phrases.flatten() {
                if self.matchers[index].match_at(text, start).is_some() {
                    emit_match(index);
                }
            }
        }
    }

    /// Fills `runs`. With a `prefix`, only the text around its occurrences is tokenized.
    fn select_spans(&mut self, text: &str) {
        let Self { filter, prefix, runs, lexicon, .. } = self;
        let version = lexicon.get_analyzer().get_version();
        runs.clear();
        for Segment { plain: Range { mut start, end }, word } in iter_segments(text, version) {
            let bytes = &text.as_bytes()[..end];
            while start < end {
                let mut piece_end = end;
                if let Some(prefix) = prefix {
                    let candidate =
                        if runs.open_length > 0 { Some(start) } else { prefix.find_candidate(bytes, start) };
                    let Some(candidate) = candidate else { break };
                    start += bytes[start..candidate].iter().rposition(u8::is_ascii_whitespace).unwrap_or(0);
                    let is_space = |&offset: &usize| bytes[offset].is_ascii_whitespace();
                    piece_end = (candidate + MIN_PIECE_BYTES..end).find(is_space).unwrap_or(end);
                }
                split_plain_text(
                    &text[start..piece_end],
                    version,
                    #[inline(always)]
                    |span| runs.push_span(text, start + span.start..start + span.end, filter),
                );
                start = piece_end;
            }
            if let Some(span) = word {
                runs.push_span(text, span, filter);
            }
        }
    }
}

/// The runs of accepted spans that are long enough for a phrase, each followed by the rejected span that ends it,
/// so that no two runs are adjacent. Other words are never looked up.
#[derive(Clone)]
struct AcceptedRuns {
    min_length: usize,
    spans: Vec<Range<usize>>,
    /// The number of `spans` that no later rejection removes.
    kept_count: usize,
    /// The length of the run at the end of `spans`.
    open_length: usize,
}

impl AcceptedRuns {
    fn clear(&mut self) {
        self.spans.clear();
        self.kept_count = 0;
        self.open_length = 0;
    }

    /// Branchless, because acceptance is unpredictable.
    #[inline(always)]
    fn push_span(&mut self, text: &str, span: Range<usize>, filter: &WordFilter) {
        let is_accepted = filter.accepts_span(text.as_bytes(), &span);
        self.spans.push(span);
        self.kept_count =
            select_unpredictable(self.open_length >= self.min_length, self.spans.len(), self.kept_count);
        self.open_length = (self.open_length + 1) * usize::from(is_accepted);
        self.spans.truncate(select_unpredictable(is_accepted, self.spans.len(), self.kept_count));
    }
}
