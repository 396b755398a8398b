//! A topic as a query in Lucene's classic syntax, which Elasticsearch, OpenSearch and Solr all parse.
//!
//! ```text
//! +(leak^9.1 OR "storm drain"^4.2) +(*:* OR (*:* -bus)^3.3) +required -excluded
//! ```
//!
//! A boost may not be negative, so a negative term becomes a boost for its absence, which ranks the
//! same. Every operator is explicit, so the engine's default operator has no effect.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::dictionary::select_top_terms;
use super::lucene_pattern::{Subquery, escape_reserved};
use crate::error::EvaluationError;
use crate::text::{Pattern, WordKind, list_typed_words};
use crate::topic::Topic;
use crate::{Error, Result};

/// An engine scores a word by BM25, but a prefix or an absence as 1. This is a typical word's BM25.
const CONSTANT_SCORE_BOOST: f32 = 2.0;
/// The boost of the largest weight. Three decimals then distinguish the smallest ones.
const MAX_BOOST: f32 = 10.0;
const MIN_BOOST: f32 = 0.001;

/// How a query is written.
#[derive(Clone, Debug, Default)]
pub struct LuceneOptions {
    /// The field to search. Without it, the engine's default field.
    pub field: Option<String>,
    /// The number of terms to keep, by magnitude of weight. Without it, as many as the clause limit allows.
    pub max_term_count: Option<usize>,
}

impl LuceneOptions {
    /// The engines reject more than 1,024 clauses by default. The rest is reserved for the user's filters.
    pub const MAX_CLAUSE_COUNT: usize = 1000;
}

/// A query that approximates the ranking of `topic`, and enforces its required and excluded words.
pub fn build_lucene_query(topic: &Topic, options: &LuceneOptions) -> Result<String> {
    let mut filters = String::new();
    let mut clause_count = 1;
    for (sign, texts) in [('+', &topic.definition.required), ('-', &topic.definition.excluded)] {
        for text in topic.analyzer.split_rules(texts) {
            let subquery = Subquery::new(text, &topic.analyzer).unwrap_or_else(Subquery::match_nothing);
            filters += &format!(" {sign}{}", subquery.query);
            clause_count += subquery.clause_count;
        }
    }

    let terms = select_top_terms(topic, options.max_term_count);
    let scale = MAX_BOOST / terms.first().map_or(1.0, |term| term.weight.abs());
    // A field without stemming should match a keyword as entered, not its most frequent inflection.
    let parse_pattern = |text: &str| Pattern::new(text, &topic.analyzer);
    let keywords: HashMap<_, _> =
        topic.lexical_weights.0.iter().map(|term| (parse_pattern(&term.text), &term.text)).collect();
    let mut positive = Vec::new();
    let mut negative = Vec::new();
    for term in &terms {
        let text = keywords.get(&parse_pattern(&term.text)).copied().unwrap_or(&term.text);
        let Some(subquery) = Subquery::new(text, &topic.analyzer) else { continue };
        let is_negative = term.weight < 0.0;
        let factor = if subquery.has_constant_score || is_negative { CONSTANT_SCORE_BOOST } else { 1.0 };
        let boost = term.weight.abs() * scale * factor;
        clause_count += subquery.clause_count + usize::from(is_negative);
        let exceeds_limit =
            options.max_term_count.is_none() && clause_count > LuceneOptions::MAX_CLAUSE_COUNT;
        if !boost.is_finite() || boost < MIN_BOOST || exceeds_limit {
            break;
        }
        if is_negative {
            negative.push(format!("(*:* -{})^{boost:.3}", subquery.query));
        } else {
            positive.push(format!("{}^{boost:.3}", subquery.query));
        }
    }
    if positive.is_empty() {
        let location = format!("topic {:?}", topic.definition.name);
        return Err(Error::located(location, EvaluationError::NoPositiveTerm));
    }

    let mut query = format!("+({})", positive.join(" OR "));
    if !negative.is_empty() {
        query += &format!(" +(*:* OR {})", negative.join(" OR "));
    }
    query += &filters;
    Ok(match &options.field {
        Some(field) => format!("{}:({query})", escape_reserved(field)),
        None => query,
    })
}

/// The keywords and rules with an exact form or an acronym, which an engine's analyzer may stem or lowercase.
pub fn list_inexact_patterns(topic: &Topic) -> Vec<&str> {
    let rules = topic.definition.required.iter().chain(&topic.definition.excluded);
    let texts = topic.lexical_weights.0.iter().map(|term| &term.text).chain(rules).map(String::as_str);
    let is_exact =
        |text: &&str| list_typed_words(text, &topic.analyzer).iter().any(|word| word.kind != WordKind::Plain);
    BTreeSet::from_iter(texts.filter(is_exact)).into_iter().collect()
}
