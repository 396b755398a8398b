//! The algorithms that turn a query into rounds.

pub mod baselines;
pub mod tdcs;
