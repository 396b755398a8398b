//! The languages that have a stemmer or a stop list.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use snowball_stemmers_rs::Algorithm;
use whatlang::Lang;

use crate::error::ParameterError;

/// The language that selects a corpus's stemmer and stop words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Language(usize);

struct LanguageEntry {
    name: &'static str,
    /// ISO 639-1.
    code: &'static str,
    stemmer: Option<Algorithm>,
    detected_as: Option<Lang>,
}

macro_rules! define_languages {
    ($(($name:expr, $code:expr, $stemmer:expr, $lang:expr),)*) => {
        &[$(LanguageEntry { name: $name, code: $code, stemmer: $stemmer, detected_as: $lang }),*]
    };
}

const LANGUAGES: &[LanguageEntry] = define_languages![
    ("english", "en", Some(Algorithm::English), Some(Lang::Eng)),
    ("arabic", "ar", Some(Algorithm::Arabic), Some(Lang::Ara)),
    ("armenian", "hy", Some(Algorithm::Armenian), Some(Lang::Hye)),
    ("basque", "eu", Some(Algorithm::Basque), None),
    ("catalan", "ca", Some(Algorithm::Catalan), Some(Lang::Cat)),
    ("chinese", "zh", None, Some(Lang::Cmn)),
    ("czech", "cs", Some(Algorithm::Czech), Some(Lang::Ces)),
    ("danish", "da", Some(Algorithm::Danish), Some(Lang::Dan)),
    ("dutch", "nl", Some(Algorithm::Dutch), Some(Lang::Nld)),
    ("esperanto", "eo", Some(Algorithm::Esperanto), Some(Lang::Epo)),
    ("estonian", "et", Some(Algorithm::Estonian), Some(Lang::Est)),
    ("finnish", "fi", Some(Algorithm::Finnish), Some(Lang::Fin)),
    ("french", "fr", Some(Algorithm::French), Some(Lang::Fra)),
    ("german", "de", Some(Algorithm::German), Some(Lang::Deu)),
    ("greek", "el", Some(Algorithm::Greek), Some(Lang::Ell)),
    ("hindi", "hi", Some(Algorithm::Hindi), Some(Lang::Hin)),
    ("hungarian", "hu", Some(Algorithm::Hungarian), Some(Lang::Hun)),
    ("indonesian", "id", Some(Algorithm::Indonesian), Some(Lang::Ind)),
    ("irish", "ga", Some(Algorithm::Irish), None),
    ("italian", "it", Some(Algorithm::Italian), Some(Lang::Ita)),
    ("japanese", "ja", None, Some(Lang::Jpn)),
    ("korean", "ko", None, Some(Lang::Kor)),
    ("lithuanian", "lt", Some(Algorithm::Lithuanian), Some(Lang::Lit)),
    ("nepali", "ne", Some(Algorithm::Nepali), Some(Lang::Nep)),
    ("norwegian", "no", Some(Algorithm::Norwegian), Some(Lang::Nob)),
    ("persian", "fa", Some(Algorithm::Persian), Some(Lang::Pes)),
    ("polish", "pl", Some(Algorithm::Polish), Some(Lang::Pol)),
    ("portuguese", "pt", Some(Algorithm::Portuguese), Some(Lang::Por)),
    ("romanian", "ro", Some(Algorithm::Romanian), Some(Lang::Ron)),
    ("russian", "ru", Some(Algorithm::Russian), Some(Lang::Rus)),
    ("serbian", "sr", Some(Algorithm::Serbian), Some(Lang::Srp)),
    ("sesotho", "st", Some(Algorithm::Sesotho), None),
    ("spanish", "es", Some(Algorithm::Spanish), Some(Lang::Spa)),
    ("swedish", "sv", Some(Algorithm::Swedish), Some(Lang::Swe)),
    ("tamil", "ta", Some(Algorithm::Tamil), Some(Lang::Tam)),
    ("thai", "th", None, Some(Lang::Tha)),
    ("turkish", "tr", Some(Algorithm::Turkish), Some(Lang::Tur)),
    ("ukrainian", "uk", Some(Algorithm::Ukrainian), Some(Lang::Ukr)),
    ("yiddish", "yi", Some(Algorithm::Yiddish), Some(Lang::Yid)),
    ("none", "none", None, None),
];

impl Language {
    /// The default where detection is unreliable.
    pub const ENGLISH: Self = Self(0);
    /// No stemmer and no stop words.
    pub const NONE: Self = Self(LANGUAGES.len() - 1);

    /// Every supported language.
    pub fn list_all() -> impl Iterator<Item = Self> {
        (0..LANGUAGES.len()).map(Self)
    }

    /// The lowercase English name, which [`FromStr`] accepts.
    pub fn get_name(self) -> &'static str {
        LANGUAGES[self.0].name
    }

    /// The language of `sample`.
    pub fn detect(sample: &str) -> Self {
        match whatlang::detect(sample) {
            // The detector has Serbian in Cyrillic only, and reports it in Latin letters as Croatian.
            Some(detected)
                if detected.lang() == Lang::Hrv
                    && (detected.is_reliable() || sample.contains(['ć', 'đ', 'č', 'š', 'ž'])) =>
            {
                "serbian".parse().expect("it is in the table")
            }
            Some(detected) if detected.is_reliable() || detected.script() != whatlang::Script::Latin => {
                let index = LANGUAGES.iter().position(|entry| entry.detected_as == Some(detected.lang()));
                index.map_or(Self::NONE, Self)
            }
            _ => Self::ENGLISH,
        }
    }

    pub(super) fn get_stemming_algorithm(self) -> Option<Algorithm> {
        LANGUAGES[self.0].stemmer
    }

    /// NLTK's short list where there is one, else that of Stopwords ISO.
    pub(super) fn get_stop_words(self) -> &'static [&'static str] {
        // Serbian has no list, and shares its function words with Croatian.
        let code = if self.get_name() == "serbian" { "hr" } else { LANGUAGES[self.0].code };
        stop_words::lookup(code).unwrap_or_default()
    }
}

impl FromStr for Language {
    type Err = ParameterError;

    fn from_str(text: &str) -> Result<Self, ParameterError> {
        let name = text.trim().to_lowercase();
        let index = LANGUAGES.iter().position(|entry| entry.name == name || entry.code == name);
        let names = Vec::from_iter(Self::list_all().map(Self::get_name)).join(", ");
        index.map(Self).ok_or(ParameterError::new("language", format!("{text:?}"), format!("one of {names}")))
    }
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.get_name())
    }
}

impl TryFrom<String> for Language {
    type Error = ParameterError;

    fn try_from(text: String) -> Result<Self, ParameterError> {
        text.parse()
    }
}

impl From<Language> for String {
    fn from(language: Language) -> Self {
        language.get_name().to_owned()
    }
}
