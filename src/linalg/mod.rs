//! Numerical routines. Work is split into fixed-size blocks, so results do not depend on the thread count.

pub mod count_matrix;
pub mod dense;
pub mod elastic_net;
pub mod kmeans;
pub mod knn;
pub mod lasso;
pub mod lbfgs;
pub mod logistic;
pub mod quantized;
pub mod ridge;
pub mod sdca;
pub mod sparse;
pub mod svd;
#[cfg(test)]
#[path = "../../tests/unit/linalg.rs"]
mod tests;
pub mod vector;
