//! The keyword syntax: `car`, `car:0.5`, `-bike`, `a OR b`, `NOT bike`, around the text of a pattern.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::error::TopicError;
use crate::text::{
    Alternative, MINUS_SIGNS, QUOTES, has_operator, is_well_formed, needs_quotes, split_alternatives,
    split_word_list,
};
use crate::{Error, Result};

/// A pattern that is positive or negative evidence of a topic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Keyword {
    /// The pattern, without sign or confidence.
    pub text: String,
    /// In (0, 1].
    pub confidence: f32,
    /// Whether it lowers the scores of its documents.
    pub is_negative: bool,
}

impl Keyword {
    /// A positive keyword with confidence 1. `text` is not parsed.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), confidence: 1.0, is_negative: false }
    }

    /// Parses keywords separated by commas, semicolons, tabs, line breaks, OR or NOT.
    pub fn parse_list(input: &str) -> Result<Vec<Self>> {
        let entries = split_word_list(input);
        if let [entry] = entries[..]
            && entry.strip_prefix(MINUS_SIGNS).is_some_and(|rest| rest.starts_with(' '))
        {
            return Err(TopicError::AmbiguousDash { keyword: entry.to_owned() }.into());
        }
        entries.into_iter().flat_map(split_alternatives).map(Self::parse_alternative).collect()
    }

    /// The keywords of several lists, in order.
    pub fn parse_lists<L: AsRef<str>>(lists: impl IntoIterator<Item = L>) -> Result<Vec<Self>> {
        let mut keywords = Vec::new();
        for list in lists {
            keywords.extend(Self::parse_list(list.as_ref())?);
        }
        Ok(keywords)
    }

    pub(crate) fn deserialize_lists<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Vec<Self>, D::Error> {
        Self::parse_lists(Vec::<String>::deserialize(deserializer)?).map_err(de::Error::custom)
    }

    fn parse_alternative(Alternative { text: input, is_negated }: Alternative) -> Result<Self> {
        let unsigned = input.trim().strip_prefix(MINUS_SIGNS);
        let is_negative = is_negated || unsigned.is_some();
        let unsigned = unsigned.unwrap_or(input.trim());
        let (text, confidence) = split_confidence(unsigned).unwrap_or((unsigned, 1.0));
        let text = normalize_text(text);
        let keyword = input.to_owned();
        let has_bare_wildcard = text.split(' ').any(|word| word.trim_matches('*').is_empty());
        if !(confidence > 0.0 && confidence <= 1.0) {
            Err(TopicError::InvalidConfidence { keyword, confidence }.into())
        } else if text.is_empty() {
            Err(TopicError::EmptyKeyword { keyword }.into())
        } else if has_bare_wildcard && text.contains(char::is_alphanumeric) {
            Err(TopicError::MisplacedWildcard { keyword }.into())
        } else if !is_well_formed(&text) {
            Err(TopicError::MalformedExpression { keyword }.into())
        } else {
            Ok(Self { text, confidence, is_negative })
        }
    }

    /// +1 or −1.
    pub fn get_sign(&self) -> f32 {
        if self.is_negative { -1.0 } else { 1.0 }
    }
}

fn split_confidence(input: &str) -> Option<(&str, f32)> {
    let (text, suffix) = input.rsplit_once(':')?;
    let confidence = suffix.trim().replace(',', ".").parse().ok()?;
    suffix.contains(|character: char| character.is_ascii_digit()).then_some((text, confidence))
}

/// Collapses spaces, and removes the quotes unless they decide what is an operator.
fn normalize_text(text: &str) -> String {
    let collapse_spaces = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
    let unquoted = collapse_spaces(&text.replace(QUOTES, " "));
    match unquoted.strip_prefix("= ") {
        _ if has_operator(text) => collapse_spaces(text),
        _ if has_operator(&unquoted) => format!("\"{unquoted}\""),
        Some(phrase) => format!("={phrase}"),
        None => unquoted,
    }
}

impl FromStr for Keyword {
    type Err = Error;

    /// Parses one keyword. Alternatives joined by OR then count as one.
    fn from_str(input: &str) -> Result<Self> {
        let mut alternatives = split_alternatives(input);
        let only = alternatives.pop().filter(|_| alternatives.is_empty());
        Self::parse_alternative(only.unwrap_or(Alternative { text: input, is_negated: false }))
    }
}

impl fmt::Display for Keyword {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_verbatim = has_operator(&self.text) || self.text.contains(QUOTES);
        let quote = if needs_quotes(&self.text) && !is_verbatim { "\"" } else { "" };
        write!(formatter, "{}{quote}{}{quote}", if self.is_negative { "-" } else { "" }, self.text)?;
        let has_confidence = self.confidence < 1.0 || (is_verbatim && split_confidence(&self.text).is_some());
        if has_confidence { write!(formatter, ":{}", self.confidence) } else { Ok(()) }
    }
}

impl TryFrom<String> for Keyword {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Keyword> for String {
    fn from(keyword: Keyword) -> Self {
        keyword.to_string()
    }
}
