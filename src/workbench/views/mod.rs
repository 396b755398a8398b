//! One file for each page: its descriptor and its layout. `table` groups the pages into views.

pub mod check;
pub mod compare;
pub mod concepts;
pub mod confusion;
pub mod counts;
pub mod find;
pub mod mark;
pub mod proposals;
pub mod sparsity;
mod table;
pub mod threshold;
pub mod topic;

pub use table::{VIEWS, View, find_view, iter_pages};
