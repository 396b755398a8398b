//! Classifies terms by how the corpus writes them, so that personal data stays out of topics.

use crate::text::{Lexicon, Token};

/// A term with this many digits is an account, phone or order number.
const MIN_IDENTIFIER_DIGITS: usize = 4;
/// The fractions of a term's occurrences from which it has each kind.
const MIN_HANDLE_FRACTION: f32 = 0.5;
const MIN_ADDRESS_FRACTION: f32 = 0.25;
const MIN_CAPITALIZED_FRACTION: f32 = 0.9;
/// The longest e-mail address.
const MAX_ADDRESS_BYTES: usize = 254;

/// What a term is, judging by its spelling and context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum TermKind {
    /// An ordinary word.
    Word,
    /// Almost always capitalized.
    Name,
    /// Often part of an e-mail address, as domains and authors' names are.
    AddressPart,
    /// A long number or code, a user handle, or the local part of an e-mail address.
    Identifier,
}

impl TermKind {
    pub(in crate::model) const ALL: [Self; 4] = [Self::Word, Self::Name, Self::AddressPart, Self::Identifier];
}

/// The occurrences of one word or term.
#[derive(Clone, Copy, Default)]
pub struct UsageCounts {
    pub total: u32,
    capitalized: u32,
    in_address: u32,
    in_handle: u32,
}

impl UsageCounts {
    pub fn add_counts(&mut self, other: Self) {
        self.total = self.total.saturating_add(other.total);
        self.capitalized = self.capitalized.saturating_add(other.capitalized);
        self.in_address = self.in_address.saturating_add(other.in_address);
        self.in_handle = self.in_handle.saturating_add(other.in_handle);
    }

    pub fn classify_term(self, term: &str) -> TermKind {
        let exceeds = |count: u32, fraction: f32| count as f32 > fraction * self.total as f32;
        let digit_count = term.bytes().filter(u8::is_ascii_digit).count();
        if digit_count >= MIN_IDENTIFIER_DIGITS || exceeds(self.in_handle, MIN_HANDLE_FRACTION) {
            TermKind::Identifier
        } else if exceeds(self.in_address, MIN_ADDRESS_FRACTION) {
            TermKind::AddressPart
        } else if exceeds(self.capitalized, MIN_CAPITALIZED_FRACTION) {
            TermKind::Name
        } else {
            TermKind::Word
        }
    }
}

/// Adds the occurrences in `text`, whose tokens are `tokens`, to the `counts` of each word.
pub fn count_usage(text: &str, tokens: &[Token], lexicon: &Lexicon, counts: &mut Vec<UsageCounts>) {
    counts.resize(lexicon.words.len(), UsageCounts::default());
    for token in tokens {
        let capitalized = u32::from(text[token.get_span().start..].starts_with(char::is_uppercase));
        counts[token.word_id as usize].add_counts(UsageCounts {
            total: 1,
            capitalized,
            ..Default::default()
        });
    }
    let bytes = text.as_bytes();
    let is_address_byte = |byte: &&u8| byte.is_ascii_alphanumeric() || b"._-+".contains(byte);
    for offset in memchr::memchr_iter(b'@', bytes) {
        let start =
            offset - bytes[..offset].iter().rev().take(MAX_ADDRESS_BYTES).take_while(is_address_byte).count();
        let end = offset
            + 1
            + bytes[offset + 1..].iter().take(MAX_ADDRESS_BYTES).take_while(is_address_byte).count();
        // In `@user` the handle follows the sign, and in `user@host` it precedes it.
        let handle_end = if start == offset { end } else { offset };
        let first = tokens.partition_point(|token| token.get_span().start < start);
        for token in tokens[first..].iter().take_while(|token| token.get_span().start < end) {
            let in_handle = u32::from(token.get_span().start < handle_end);
            counts[token.word_id as usize].add_counts(UsageCounts {
                in_address: 1,
                in_handle,
                ..Default::default()
            });
        }
    }
}

/// Where most frequent terms are capitalized, as in German or in headlines, capitals do not indicate names.
pub fn discard_uninformative_names(kinds: &mut [TermKind]) {
    const SAMPLE_SIZE: usize = 500;
    const MAX_NAME_FRACTION: f32 = 0.2;
    let sample = &kinds[..kinds.len().min(SAMPLE_SIZE)];
    let name_count = sample.iter().filter(|&&kind| kind == TermKind::Name).count();
    if name_count as f32 > MAX_NAME_FRACTION * sample.len() as f32 {
        kinds.iter_mut().filter(|kind| **kind == TermKind::Name).for_each(|kind| *kind = TermKind::Word);
    }
}
