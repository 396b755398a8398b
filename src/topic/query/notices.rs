//! Ways in which a definition's patterns may not mean what was intended.

use foldhash::HashMap;

use super::acronyms::CapitalizedWord;
use super::resolved::ResolvedQuery;
use crate::text::{Analyzer, has_extended_syntax};

/// A fact about a keyword or a rule that its author should know.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum PatternNotice {
    #[error("no document has the required {pattern:?}, so nothing matches")]
    UnmatchedRequirement { pattern: String },
    #[error("no document has the {rule} {pattern:?}, so that rule has no effect here")]
    UnmatchedRule { rule: &'static str, pattern: String },
    #[error(
        "{pattern:?} contains no word; URLs, HTML tags, punctuation and symbols other than emoji are not indexed"
    )]
    NoWord { pattern: String },
    #[error(
        "the keywords {first:?} and {second:?} merge, because they match the same words; prefix = to match an exact form"
    )]
    MergedKeywords { first: String, second: String },
    #[error(
        "{word:?} is read as an acronym, and matches only capitals; type it in lower case to add {document_count} \
         documents with other spellings"
    )]
    Acronym { word: String, document_count: usize },
    #[error("{word:?} matches in any case and inflection; type ={word} for the capitals alone")]
    OrdinaryWord { word: String },
    #[error(
        "{pattern:?} is read as a plain phrase, because a model of version 1 has only words, phrases and prefixes; \
         build the model again"
    )]
    LegacySyntax { pattern: String },
}

impl PatternNotice {
    /// The pattern, or the word of a pattern, that it is about.
    pub fn get_subject(&self) -> &str {
        match self {
            Self::UnmatchedRequirement { pattern }
            | Self::UnmatchedRule { pattern, .. }
            | Self::NoWord { pattern }
            | Self::LegacySyntax { pattern }
            | Self::MergedKeywords { second: pattern, .. } => pattern,
            Self::Acronym { word, .. } | Self::OrdinaryWord { word } => word,
        }
    }
}

/// Keywords that match nothing are not listed, since their reports say so.
pub fn list_pattern_notices(query: &ResolvedQuery, analyzer: &Analyzer) -> Vec<PatternNotice> {
    let mut notices = Vec::new();
    let unmatched = query.filters.required.iter().filter(|stats| !stats.is_known());
    notices.extend(
        unmatched.map(|stats| PatternNotice::UnmatchedRequirement { pattern: stats.typed_text.clone() }),
    );
    for (rule, patterns) in [("excluded", &query.filters.excluded), ("banned", &query.banned)] {
        let unmatched = patterns.iter().filter(|stats| !stats.is_known());
        notices.extend(
            unmatched.map(|stats| PatternNotice::UnmatchedRule { rule, pattern: stats.typed_text.clone() }),
        );
    }
    let keywords = query.keywords.iter().map(|keyword| &keyword.stats);
    let mut first_texts = HashMap::default();
    for stats in keywords.clone().filter(|stats| !stats.pattern.is_empty()) {
        if let Some(first) = first_texts.insert(&stats.pattern, &stats.typed_text) {
            notices.push(PatternNotice::MergedKeywords {
                first: first.clone(),
                second: stats.typed_text.clone(),
            });
        }
    }
    let mut seen = foldhash::HashSet::default();
    let patterns =
        keywords.chain(&query.filters.required).chain(&query.filters.excluded).chain(&query.banned);
    for stats in patterns.filter(|stats| seen.insert(&stats.typed_text)) {
        let pattern = stats.typed_text.clone();
        if analyzer.has_legacy_syntax() && has_extended_syntax(&pattern) {
            notices.push(PatternNotice::LegacySyntax { pattern });
        } else if stats.pattern.is_empty() {
            notices.push(PatternNotice::NoWord { pattern });
        }
        for CapitalizedWord { word, is_acronym, other_document_count } in
            stats.capitalized_words.iter().cloned()
        {
            notices.extend((other_document_count > 0).then_some(if is_acronym {
                PatternNotice::Acronym { word, document_count: other_document_count }
            } else {
                PatternNotice::OrdinaryWord { word }
            }));
        }
    }
    notices
}
