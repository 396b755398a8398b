//! Rendering primitives that are independent of the workbench's state.

pub mod canvas;
pub mod geometry;
pub mod plot;
pub mod prelude;
pub mod text;
pub mod theme;
