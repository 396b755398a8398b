//! Scoring a model's own documents.

pub mod explainer;
pub mod function;
pub mod geometry;
pub mod ranker;
pub mod sources;
pub mod threshold;
pub mod to_topic;
pub mod word_model;
