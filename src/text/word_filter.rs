//! Tests on the first two bytes of a word, which let a search skip most of a text. Each accepts every word
//! whose normalization could change those bytes.

use std::ops::Range;

use wide::u8x16;

use super::byte_pairs::{find_byte_pair, flag_equal};

/// ASCII letters differ from their capitals in this bit.
const CASE_BIT: u8 = 0x20;

/// Selects the spans that may be one of a set of normalized words.
pub struct WordFilter {
    is_accepted: Box<[bool; 1 << 16]>,
}

impl WordFilter {
    pub fn new<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let mut prefixes = vec![false; 1 << 16];
        for word in words {
            let get_byte = |index| word.as_bytes().get(index).copied().unwrap_or(0);
            prefixes[usize::from(u16::from_le_bytes([get_byte(0), get_byte(1)]))] = true;
        }
        // The lowercase of I depends on the language, and a combining mark changes the letter before it.
        let is_irregular = |byte: u8| !byte.is_ascii() || byte == b'I' || byte == b'&';
        let is_accepted = Box::from_iter((0..=u16::MAX).map(|key| {
            let bytes = key.to_le_bytes();
            let lowercase = u16::from_le_bytes(bytes.map(|byte| byte.to_ascii_lowercase()));
            bytes.into_iter().any(is_irregular) || prefixes[usize::from(lowercase)]
        }));
        Self { is_accepted: is_accepted.try_into().expect("there is an entry for each key") }
    }

    #[inline(always)]
    pub fn accepts_span(&self, bytes: &[u8], span: &Range<usize>) -> bool {
        let get_byte = |index| bytes.get(span.start + index).copied().unwrap_or(0);
        let second = get_byte(1) * u8::from(span.end - span.start > 1);
        let third = get_byte(2);
        self.is_accepted[usize::from(u16::from_le_bytes([get_byte(0), second]))]
            | !third.is_ascii()
            | (third == b'&')
    }
}

/// The first one or two bytes that a set of normalized words share.
#[derive(Clone, Copy)]
pub struct SharedPrefix {
    first: u8,
    second: Option<u8>,
}

impl SharedPrefix {
    /// `None` unless all `words` start with the same ASCII character.
    pub fn new<'a>(words: impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut prefixes = words.map(|word| word.bytes().take_while(u8::is_ascii));
        let mut bytes = prefixes.next()?;
        let mut shared = Self { first: bytes.next()?, second: bytes.next() };
        for mut bytes in prefixes {
            bytes.next().filter(|&first| first == shared.first)?;
            shared.second = shared.second.filter(|&second| bytes.next() == Some(second));
        }
        Some(shared)
    }

    /// The first offset from `start` in plain text that may be within one of the words.
    #[inline(always)]
    pub fn find_candidate(self, bytes: &[u8], mut start: usize) -> Option<usize> {
        let second_mask = if self.second.is_some() { CASE_BIT } else { u8::MAX };
        let second = self.second.unwrap_or(0) | second_mask;
        loop {
            // Only a lane's high bit counts, so `current` flags the bytes that are not ASCII.
            let offset = find_byte_pair(bytes, start, |current, next| {
                let first_matches = flag_equal(current | u8x16::splat(CASE_BIT), self.first | CASE_BIT);
                current | (first_matches & flag_equal(next | u8x16::splat(second_mask), second))
            })?;
            if offset == 0 || !bytes[offset].is_ascii() || !bytes[offset - 1].is_ascii_alphanumeric() {
                return Some(offset);
            }
            start = offset + 1;
        }
    }
}
