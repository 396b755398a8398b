//! The Topic Length Model of Rennie's "Topics", as a space.

pub mod fit;
mod likelihood;
mod solver;
