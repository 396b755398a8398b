//! Action handlers. Each is a function over the parts of the state that it uses, and `dispatch` routes to it.

mod codebook;
mod columns;
mod concepts;
mod dispatch;
mod documents;
mod edit;
mod files;
mod linking;
mod loading;
mod marks;
mod menus;
mod navigation;
mod opening;
mod palette;
mod prelude;
mod prompt_submit;
mod prompts;
mod settings;
mod topics;
mod words;

pub use dispatch::{perform_action, run_deferred_action};
pub use files::sync_files;
pub use loading::sync_model;
pub use opening::{show_file_picker, start_workspace};
pub use prompts::refresh_suggestions;
