//! Fixtures and assertions that all test binaries share.
#![allow(dead_code, unused_imports, reason = "each test binary uses a subset")]

mod assertions;
mod corpus;
mod directory;
mod models;

pub use self::assertions::*;
pub use self::corpus::*;
pub use self::directory::*;
pub use self::models::*;
