//! The terminal workbench: a thin caller of the rest of the library, and the only part that knows a terminal.
//!
//! `input` maps an event to an action through the `keymap`, and `update` applies the action to the `state`.
//! `schedule` then starts the `queries` that the view needs as background `jobs`, and `render` draws the view.

mod action;
mod app;
mod context;
mod cursor;
mod file_picker;
mod format;
mod input;
mod jobs;
mod keymap;
mod latency;
mod next_step;
mod overlay;
mod page;
mod panes;
mod queries;
mod render;
mod schedule;
mod scope;
mod state;
mod terminal;
mod update;
mod views;
mod widgets;

pub use app::{Options, StartScreen, Workbench};
pub use keymap::format_key_reference;
pub use latency::{Latency, measure_latency};
pub use state::ExitReason;
pub use terminal::run;
