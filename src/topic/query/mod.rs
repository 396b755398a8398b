//! A definition resolved against a model.

pub mod acronyms;
pub mod concept_names;
pub mod keyword_stats;
pub mod notices;
pub mod resolved;
pub mod rules;
pub mod shadowed_terms;
pub mod soft_match;
