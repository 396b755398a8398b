//! A definition's patterns and marks as a model's postings and indices.

use std::sync::Arc;

use super::keyword_stats::KeywordStats;
use crate::ids::{ConceptId, TermId};
use crate::topic::decision::Filters;
pub use crate::topic::definition::Mark;

#[derive(Clone)]
pub struct ResolvedKeyword {
    /// +1 or −1.
    pub sign: f32,
    pub confidence: f32,
    pub stats: Arc<KeywordStats>,
}

impl ResolvedKeyword {
    pub fn is_negative(&self) -> bool {
        self.sign < 0.0
    }

    pub fn get_signed_confidence(&self) -> f32 {
        self.sign * self.confidence
    }
}

#[derive(Clone)]
pub struct ResolvedQuery {
    /// In the definition's order.
    pub keywords: Vec<ResolvedKeyword>,
    pub banned: Vec<Arc<KeywordStats>>,
    pub disabled_concepts: Vec<ConceptId>,
    pub filters: Filters<Arc<KeywordStats>>,
    /// From every split, in ascending order of document.
    pub marks: Arc<[Mark]>,
}

impl ResolvedQuery {
    pub fn iter_known_keywords(&self) -> impl Iterator<Item = &ResolvedKeyword> + Clone {
        self.keywords.iter().filter(|keyword| keyword.stats.is_known())
    }

    /// The terms of the banned patterns and of the keywords that satisfy `predicate`, and the terms that keywords
    /// shadow unless another keyword is that term. Sorted and distinct.
    pub fn list_banned_terms_with(&self, predicate: fn(&ResolvedKeyword) -> bool) -> Vec<TermId> {
        let keywords = self.keywords.iter().filter(|keyword| predicate(keyword));
        let patterns = keywords.map(|keyword| &keyword.stats).chain(&self.banned);
        let mut terms: Vec<_> = patterns.flat_map(|stats| &stats.matched_term_ids).copied().collect();
        let is_keyword =
            |term: &TermId| self.keywords.iter().any(|keyword| keyword.stats.feature == Some(*term));
        let shadowed = self.keywords.iter().flat_map(|keyword| &keyword.stats.shadowed_term_ids);
        terms.extend(shadowed.filter(|term| !is_keyword(term)));
        terms.sort_unstable();
        terms.dedup();
        terms
    }
}
