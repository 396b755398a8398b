//! Key bindings.

mod binding;
mod lookup;
mod table;

pub use binding::Binding;
pub use lookup::{find_action, format_key_reference, get_active_scopes, get_bindings, get_primary_key};
pub use table::KEYMAP;
