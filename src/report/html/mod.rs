//! The page. Every string is escaped by `maud`, and the page has no script and makes no request.

mod common;
mod method;
mod page;
mod summary;
mod topic;

pub use page::render_page;
