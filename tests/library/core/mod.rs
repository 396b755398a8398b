//! Text analysis, models and topics.

mod dictionary;
mod edge_cases;
mod files;
mod fixtures;
mod keywords;
mod languages;
mod passages;
mod patterns;
mod privacy;
mod properties;
mod support;
mod thresholds;
mod tokenizer;
mod topics;
