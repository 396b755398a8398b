//! Sessions: the file, edits with undo, and recovery after a crash.

mod file;
mod history;
mod paths;
mod recent;
mod recovery;
mod topic;
mod workspace;

pub use file::{Session, describe_vectors};
pub use recent::RecentFiles;
pub use recovery::{OrphanedRecovery, Recovery};
pub use topic::{Rule, SessionTopic};
pub use workspace::Workspace;
