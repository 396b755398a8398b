//! What released versions promise: flags, JSON keys, stored names, the documented API and the demo's scores.
//!
//! The lists are lower bounds. Extend them after a release, and never remove an entry.

mod demo_scores;
mod flags;
mod json_keys;
mod library_api;
mod ron_names;
mod sandbox;
