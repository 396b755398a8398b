//! A definition's lists of required, excluded and banned patterns, split into single rules.

use crate::Result;
use crate::error::TopicError;
use crate::text::{Analyzer, MINUS_SIGNS, is_well_formed, split_alternatives};

/// The rules in `lists`, all of which must hold. One with OR holds if either side does.
pub fn split_required_rules<'a>(lists: &'a [String], analyzer: &Analyzer) -> Result<Vec<&'a str>> {
    let rules = analyzer.split_rules(lists);
    validate_rules(&rules, analyzer, |rule| is_well_formed(rule) && !rule.starts_with(MINUS_SIGNS))?;
    Ok(rules)
}

/// The rules in `lists`, each of which applies by itself, so that OR separates them as a comma does.
pub fn split_independent_rules<'a>(lists: &'a [String], analyzer: &Analyzer) -> Result<Vec<&'a str>> {
    let rules = analyzer.split_rules(lists);
    validate_rules(&rules, analyzer, is_well_formed)?;
    if analyzer.has_legacy_syntax() {
        return Ok(rules);
    }
    Ok(rules.into_iter().flat_map(split_alternatives).map(|alternative| alternative.text).collect())
}

fn validate_rules(rules: &[&str], analyzer: &Analyzer, is_valid: fn(&str) -> bool) -> Result<()> {
    match rules.iter().find(|rule| !analyzer.has_legacy_syntax() && !is_valid(rule)) {
        Some(&rule) => Err(TopicError::MalformedRule { rule: rule.to_owned() }.into()),
        None => Ok(()),
    }
}
