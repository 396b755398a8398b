//! Spelling variants that Unicode normalization and the stemmers do not unify.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::language::Language;
use super::script::{ZERO_WIDTH_NON_JOINER, is_extender};

const SERBIAN_CYRILLIC: &str = "абвгдђежзијклљмнњопрстћуфхцчџш";
const SERBIAN_LATIN: &str = "a b v g d đ e ž z i j k l lj m n nj o p r s t ć u f h c č dž š";
/// The plural marker with its enclitics, and the enclitics alone.
const PERSIAN_SUFFIXES: &str =
    "ها های هایی هایم هایت هایش هایمان هایتان هایشان هاست ی ای ام ات اش ایم اید اند مان تان شان";
const PERSIAN_VERB_PREFIXES: [&str; 2] = ["می", "نمی"];
const PERSIAN_PERSON_ENDINGS: [char; 2] = ['م', 'د'];
/// Of a verb after its prefix. Shorter words are nouns that start with the same letters.
const MIN_PERSIAN_VERB_LETTERS: usize = 3;

/// The emoji without its skin tone, gender sign and presentation selector.
pub fn normalize_emoji(emoji: &str) -> String {
    let is_variant = |character| matches!(character, '\u{1F3FB}'..='\u{1F3FF}' | '\u{FE0E}' | '\u{FE0F}');
    let mut characters = emoji.chars();
    let base = characters.next().into_iter().chain(characters.filter(|&character| !is_variant(character)));
    let neutral = String::from_iter(base).replace("\u{200D}♀", "").replace("\u{200D}♂", "");
    neutral.trim_end_matches(is_extender).to_owned()
}

/// The form in which the normalized `word` is looked up in the stop list of `language`. The lists differ from
/// running text in accents, in letter variants or in script.
pub fn fold_stop_word(word: &str, language: Language) -> Cow<'_, str> {
    if word.is_ascii() {
        return word.into();
    }
    let unmarked = word.nfd().filter(|&character| !is_combining_mark(character));
    match language.get_name() {
        "greek" => String::from_iter(unmarked).replace('ς', "σ").into(),
        "arabic" => word.replace(|character| is_combining_mark(character) || character == 'ـ', "").into(),
        "persian" => unify_persian_letters(word).replace(ZERO_WIDTH_NON_JOINER, "").into(),
        "russian" => word.replace('ё', "е").into(),
        "serbian" => {
            let pairs = SERBIAN_CYRILLIC.chars().zip(SERBIAN_LATIN.split(' '));
            pairs.fold(word.to_owned(), |text, (cyrillic, latin)| text.replace(cyrillic, latin)).into()
        }
        _ => word.into(),
    }
}

fn unify_persian_letters(word: &str) -> String {
    word.replace('ي', "ی").replace('ك', "ک")
}

/// `word` as the stemmer needs it: without the suffixes that a non-joiner sets off, most of which it lacks, and
/// with a non-joiner after a verb's prefix, which many writers omit.
pub fn prepare_persian_word(word: &str) -> String {
    let mut word = unify_persian_letters(word);
    while let Some((base, suffix)) = word.rsplit_once(ZERO_WIDTH_NON_JOINER)
        && PERSIAN_SUFFIXES.split(' ').any(|listed| listed == suffix)
    {
        word.truncate(base.len());
    }
    for prefix in PERSIAN_VERB_PREFIXES {
        if let Some(verb) = word.strip_prefix(prefix)
            && !verb.starts_with(ZERO_WIDTH_NON_JOINER)
            && verb.ends_with(PERSIAN_PERSON_ENDINGS)
            && verb.chars().count() >= MIN_PERSIAN_VERB_LETTERS
        {
            word.insert(prefix.len(), ZERO_WIDTH_NON_JOINER);
        }
    }
    word
}
