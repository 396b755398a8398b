//! The classes of characters that determine word boundaries.

use unicode_normalization::char::is_combining_mark;
use unicode_properties::UnicodeEmoji;

/// The rules that convert text to terms. Models and topic files record theirs, and keep them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenizerVersion {
    V1 = 1,
    /// Adds emoji, markup, line-end hyphens, more scripts, and the pattern syntax beyond prefixes.
    V2 = 2,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Script {
    Separator,
    SpaceDelimited,
    /// Written without spaces, but mostly loan words, so a run is a word.
    Katakana,
    Han,
    /// Mostly inflections and particles.
    Hiragana,
    /// Particles and the parts of a compound are attached without a space.
    Hangul,
    /// Thai, Lao, Myanmar and Khmer, which are written without spaces.
    Abugida,
    Emoji,
}

impl Script {
    /// Whether each character cluster and each bigram of clusters is a word.
    pub fn has_bigrams(self) -> bool {
        matches!(self, Self::Han | Self::Hiragana | Self::Hangul | Self::Abugida)
    }
}

pub fn classify_script(character: char, version: TokenizerVersion) -> Script {
    let is_v2 = version == TokenizerVersion::V2;
    match character {
        '\u{2BC}' | '\u{30FB}' => Script::Separator,
        '\u{3041}'..='\u{3096}' | '\u{309D}'..='\u{309F}' => Script::Hiragana,
        '\u{30A1}'..='\u{30FF}' | '\u{31F0}'..='\u{31FF}' | '\u{FF66}'..='\u{FF9F}' => Script::Katakana,
        '\u{3005}'..='\u{3007}' | '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}' => Script::Han,
        '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{323AF}' => Script::Han,
        // A fast path for Latin and Cyrillic letters.
        'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ɏ' | 'Ѐ'..='ҁ' => Script::SpaceDelimited,
        '\u{AC00}'..='\u{D7A3}' | '\u{1100}'..='\u{115F}' if is_v2 => Script::Hangul,
        '\u{E01}'..='\u{EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17DD}'
            if is_v2 && character.is_alphabetic() =>
        {
            Script::Abugida
        }
        _ if is_v2 && is_emoji(character) => Script::Emoji,
        _ if character.is_alphanumeric() => Script::SpaceDelimited,
        _ => Script::Separator,
    }
}

/// Unicode also lists digits, ©, ™, arrows and geometric bullets as emoji, but texts use them as punctuation.
pub fn is_emoji(character: char) -> bool {
    character >= '\u{231A}'
        && !matches!(character, '\u{25A0}'..='\u{25FF}' | '\u{3030}' | '\u{303D}')
        && character.is_emoji_char()
}

/// Whether `character` continues the cluster of `script` that ends in `previous`.
pub fn continues_cluster(script: Script, previous: char, character: char) -> bool {
    match script {
        // The vowel and the final consonant of a decomposed syllable.
        Script::Hangul => matches!(character, '\u{1160}'..='\u{11FF}'),
        Script::Abugida => {
            let is_trailing_vowel = matches!(character, 'ะ' | 'า' | 'ำ' | 'ๅ' | 'ະ' | 'າ' | 'ຳ');
            // A leading vowel, or a sign that stacks the next consonant.
            let needs_consonant = matches!(previous, 'เ'..='ไ' | 'ເ'..='ໄ' | '\u{1039}' | '\u{17D2}');
            is_trailing_vowel
                || character == ZERO_WIDTH_SPACE
                || (needs_consonant && classify_script(character, TokenizerVersion::V2) == script)
        }
        _ => false,
    }
}

pub const SOFT_HYPHEN: char = '\u{AD}';
pub const ZERO_WIDTH_SPACE: char = '\u{200B}';
pub const ZERO_WIDTH_NON_JOINER: char = '\u{200C}';

/// Soft hyphens, joiners and variation selectors occur inside a word without being part of its spelling.
pub fn is_invisible(character: char) -> bool {
    matches!(character, SOFT_HYPHEN | '\u{200C}' | '\u{200D}' | '\u{2060}' | '\u{FE00}'..='\u{FE0F}')
}

/// Whether `character` belongs to the preceding character.
#[inline]
pub fn is_extender(character: char) -> bool {
    let may_combine = !matches!(character, '\0'..='\u{2FF}' | 'Ѐ'..='ҁ');
    is_invisible(character) || (may_combine && is_combining_mark(character))
}

/// Whether a terminal would interpret `character`, or reorder a line for it, instead of displaying it.
pub fn is_control_character(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{061C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}
