//! A space is a matrix W from terms to K dimensions. Its concepts are those axes, or a dictionary over them.

pub mod dictionary;
mod diffusion;
pub mod fit;
pub mod matrix;
pub mod params;
pub mod pretrained;
pub mod projection;
mod style;
mod topic_length;
