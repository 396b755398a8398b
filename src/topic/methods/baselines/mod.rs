//! The TDCS paper's own algorithm, and the three methods that the paper compares it with.

pub mod algorithm_one;
pub mod expectation;
pub mod index;
pub mod run;
