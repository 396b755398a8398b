//! One pass over a corpus gives its vocabulary and postings.

pub mod builder;
mod forward;
mod inverted;
mod merge;
mod scan;
pub mod term_kinds;
mod units;
