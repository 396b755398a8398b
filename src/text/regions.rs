//! The regions of a text in which runs of letters are not its words: markup, URLs, and words that contain an
//! entity or a line-end hyphen.

use std::borrow::Cow;
use std::ops::Range;

use wide::u8x16;

use super::byte_pairs::{find_byte_pair, flag_equal};
use super::markup::{match_entity, match_tag, render_markup, starts_with_caseless};
use super::script::{SOFT_HYPHEN, Script, TokenizerVersion, classify_script, is_extender};

const HYPHENS: [char; 3] = ['-', SOFT_HYPHEN, '\u{2010}'];

pub struct Region {
    pub span: Range<usize>,
    /// Whether it is one word. Otherwise it has none.
    pub is_word: bool,
}

/// The first region of `text`.
pub fn find_region(text: &str) -> Option<Region> {
    let mut start = 0;
    loop {
        let offset = find_byte_pair(text.as_bytes(), start, flag_triggers)?;
        if let Some(region) = match_region(text, text.floor_char_boundary(offset)) {
            return Some(region);
        }
        start = offset + 1;
    }
}

/// The pairs of bytes that may belong to a region.
#[inline(always)]
fn flag_triggers(current: u8x16, next: u8x16) -> u8x16 {
    // The last bytes of `HYPHENS`.
    let hyphens = flag_equal(current, b'-') | flag_equal(current, 0xAD) | flag_equal(current, 0x90);
    let line_ends = hyphens & next.min(u8x16::splat(b' ')).simd_eq(next);
    let schemes = flag_equal(current, b':') & flag_equal(next, b'/');
    let hosts = flag_equal(current | u8x16::splat(0x20), b'w') & flag_equal(next, b'.');
    flag_equal(current, b'<') | flag_equal(current, b'&') | line_ends | schemes | hosts
}

fn match_region(text: &str, offset: usize) -> Option<Region> {
    let (before, rest) = text.split_at(offset);
    let skip_bytes = |byte_count| Region { span: offset..offset + byte_count, is_word: false };
    match rest.as_bytes()[0] {
        b'<' => match_tag(rest).map(|tag| skip_bytes(tag.byte_count)),
        b'&' => {
            let entity = match_entity(rest)?;
            let script = classify_script(entity.character, TokenizerVersion::V2);
            let is_word = script != Script::Separator;
            match_word(text, offset).or(Some(Region { is_word, ..skip_bytes(entity.byte_count) }))
        }
        b':' | b'w' | b'W' => {
            let mut start = before.trim_end_matches(|last: char| last.is_ascii_alphanumeric()).len();
            let has_scheme = start < offset && rest.starts_with("://");
            if has_scheme {
                // A missing space does not make the preceding word part of the scheme.
                start += before[start..].rfind("http").unwrap_or(0);
            }
            let has_host = starts_with_caseless(&text[start..], "www.")
                && text[start + "www.".len()..].starts_with(char::is_alphanumeric);
            (has_scheme || has_host)
                .then(|| Region { span: start..offset + measure_url(rest), is_word: false })
        }
        _ => match_word(text, offset),
    }
}

/// The number of bytes at the start of `text` that continue a URL.
fn measure_url(text: &str) -> usize {
    let is_url_character =
        |next: char| (next.is_ascii_graphic() && !"<>\"|[]".contains(next)) || is_letter(next);
    text.len() - text.trim_start_matches(is_url_character).len()
}

fn is_letter(character: char) -> bool {
    classify_script(character, TokenizerVersion::V2) == Script::SpaceDelimited
}

/// The word around the entity or hyphen at `offset`, if that is part of one.
fn match_word(text: &str, offset: usize) -> Option<Region> {
    let is_word_character = |character| is_letter(character) || is_extender(character);
    let letters = &text[text[..offset].trim_end_matches(is_word_character).len()..offset];
    let start = offset - letters.trim_start_matches(is_extender).len();
    let mut end = offset + measure_joiner(&text[start..offset], &text[offset..])?;
    while let Some(next) = text[end..].chars().next() {
        let letter_bytes = is_word_character(next).then(|| next.len_utf8());
        let Some(byte_count) = measure_joiner(&text[start..end], &text[end..]).or(letter_bytes) else {
            break;
        };
        end += byte_count;
    }
    Some(Region { span: start..end, is_word: true })
}

/// The length of the entity or line-end hyphen at the start of `rest`, if it continues `word`.
fn measure_joiner(word: &str, rest: &str) -> Option<usize> {
    if let Some(entity) = match_entity(rest) {
        let is_inside = is_letter(entity.character) || (!word.is_empty() && is_extender(entity.character));
        return is_inside.then_some(entity.byte_count);
    }
    let after_hyphen = rest.strip_prefix(HYPHENS)?;
    let next_line = after_hyphen.trim_start();
    let line_break_count = count_line_breaks(&after_hyphen[..after_hyphen.len() - next_line.len()]);
    // A single letter, a digit or a change of case indicates a compound: x-ray, 10-year, anti-American.
    let has_two = |characters: &mut dyn Iterator<Item = char>, predicate: fn(char) -> bool| {
        characters.take(2).filter(|&character| predicate(character)).count() == 2
    };
    let is_continued = if rest.starts_with(SOFT_HYPHEN) {
        line_break_count <= 1 && !word.is_empty() && next_line.starts_with(is_letter)
    } else {
        let is_uppercase = word.ends_with(char::is_uppercase);
        line_break_count == 1
            && has_two(&mut word.chars().rev(), |last| !last.is_numeric())
            && has_two(
                &mut next_line.chars(),
                if is_uppercase { char::is_uppercase } else { char::is_lowercase },
            )
    };
    is_continued.then_some(rest.len() - next_line.len())
}

/// A paragraph separator counts twice, as a blank line does.
pub fn count_line_breaks(text: &str) -> usize {
    let single_count = text.matches(['\n', '\r', '\u{B}', '\u{85}', '\u{2028}', '\u{2029}']).count();
    single_count - text.matches("\r\n").count() + text.matches('\u{2029}').count()
}

/// The word of a region without its entities and line-end hyphens. Any other `surface_form` is unchanged.
pub fn restore_spelling(surface_form: &str) -> Cow<'_, str> {
    let is_joiner = |character: char| HYPHENS.contains(&character) || character.is_whitespace();
    if surface_form.contains(['&', SOFT_HYPHEN])
        || surface_form.contains(HYPHENS) && surface_form.contains(char::is_whitespace)
    {
        render_markup(surface_form).replace(is_joiner, "").into()
    } else {
        surface_form.into()
    }
}
