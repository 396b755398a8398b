//! Rendering of a frame: the current view, the bars around it, and the overlays.

mod change;
mod controls;
mod footer;
mod frame;
mod header;
mod help;
mod tabs;
mod topic_list;

pub use frame::render_frame;
