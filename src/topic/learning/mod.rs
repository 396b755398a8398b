//! Active learning from marked documents.

pub mod features;
pub mod feedback;
pub mod learned_topic;
pub mod learner;
pub mod selection;
