//! Use cases for any front end. They take plain requests, return serializable results, and print nothing.

mod codebook;
mod context;
mod distill;
mod load_topics;
mod open;
mod report;
mod summary;
mod topic_source;
mod tune;

pub use self::codebook::*;
pub use self::context::{OperationContext, Warning};
pub use self::distill::{ConceptReport, DistillReport, DistillRequest, RoundReport, distill_topic};
pub use self::load_topics::{load_topic, load_topics};
pub use self::open::{ResolvedSource, open_corpus};
pub use self::report::{ReportRequest, report_topics};
pub use self::summary::summarize_corpus;
pub use self::tune::{TuneReport, TuneRequest, TuneTarget, tune_parameters};
