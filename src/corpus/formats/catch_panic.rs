//! Converts the panics of other crates on some corrupt files into errors.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::{Error, Result};

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
}

/// Runs `read`. If it panics, prints nothing and returns `to_error(name, reason)`.
pub fn catch_panic<T>(
    name: &str,
    to_error: fn(&str, &'static str) -> Error,
    read: impl FnOnce() -> Result<T>,
) -> Result<T> {
    catch_silently(read)
        .unwrap_or_else(|| Err(to_error(name, "its content is inconsistent, or of an unknown type")))
}

/// Runs `read`. If it panics, prints nothing and returns `None`.
pub fn catch_silently<T>(read: impl FnOnce() -> T) -> Option<T> {
    static INSTALL_HOOK: Once = Once::new();
    INSTALL_HOOK.call_once(|| {
        let previous_hook = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_CATCHING.get() {
                previous_hook(panic);
            }
        }));
    });
    IS_CATCHING.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(read));
    IS_CATCHING.set(false);
    result.ok()
}
