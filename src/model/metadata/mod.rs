//! The corpus's other columns, stored by source row, and the filters that select documents by them.

pub(super) mod builder;
pub(super) mod column;
pub(super) mod encoding;
pub(super) mod filter;
pub(super) mod view;
