//! The gaps between words that a phrase does not cross.

use std::borrow::Cow;
use std::ops::Range;

use super::markup::render_markup;
use super::regions::count_line_breaks;

/// These end a sentence or a clause wherever they stand.
const TERMINATORS: &str = "!?;…|•·()[]{}—―¡¿。、，．！？；：（）،؛؟۔।॥։።။។\u{37E}\u{387}";

/// Whether a sentence, a clause or a paragraph ends between the words at `first` and `second` in `text`.
pub fn is_phrase_break(text: &str, first: Range<usize>, second: Range<usize>) -> bool {
    // Bigrams overlap.
    let gap = text.get(first.end..second.start).unwrap_or_default();
    if gap.is_empty() || gap == " " {
        return false;
    }
    let gap = if gap.contains(['<', '&']) { Cow::Owned(render_markup(gap)) } else { gap.into() };
    let previous = &text[first];
    let next = &text[second];
    match &*gap {
        // As in 1,000 and 3:1.
        "," | ":" if previous.ends_with(char::is_numeric) && next.starts_with(char::is_numeric) => false,
        "." | ". " if is_abbreviation(previous) => false,
        // As in example.com and 2.5, unlike a sentence that lacks its space.
        "." => previous.ends_with(char::is_lowercase) && next.starts_with(char::is_uppercase),
        "::" => false,
        gap => {
            let is_terminator =
                |character: char| ".,:".contains(character) || TERMINATORS.contains(character);
            // A dash or a bullet has a space on both sides, unlike a hyphen.
            let mut inner_chunks = gap.split(char::is_whitespace);
            inner_chunks.next();
            inner_chunks.next_back();
            // Letters in a gap belong to a URL.
            gap.contains(|character: char| is_terminator(character) || character.is_alphanumeric())
                || gap.contains("--")
                || count_line_breaks(gap) > 1
                || inner_chunks.any(|chunk| matches!(chunk, "-" | "–" | "*"))
        }
    }
}

/// An initial or a title: E. coli, St. Louis, Mrs. Smith.
fn is_abbreviation(word: &str) -> bool {
    let mut characters = word.chars();
    let is_consonant = |character: char| character.is_ascii_lowercase() && !"aeiouy".contains(character);
    word == "vs" || (characters.next().is_some_and(char::is_uppercase) && characters.all(is_consonant))
}
