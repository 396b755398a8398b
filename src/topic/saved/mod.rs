//! Topics that score text without a model.

pub mod compiled;
pub mod explain;
pub mod file;
pub mod group;
pub mod marks;
pub mod passages;
pub mod scorer;
pub mod weights;
