//! Selection of λ and δ on the dev split or the analyst's marks. No test document is scored here.

mod grid;
mod path;
mod target;

pub use grid::{Cell, Grid, GridPosition, search_grid, search_grid_for_trials};
pub use path::{PathStep, compute_lambda_path};
pub use target::Target;
