//! Keywords and marks → feedback rounds → word weights.

mod decision;
mod definition;
mod distillation;
mod distiller;
mod explore;
mod keyword;
mod learning;
mod methods;
pub mod params;
mod query;
mod ranking;
mod round;
mod saved;

pub(crate) use decision::{Competitor, find_best_index};
pub use decision::{Decision, Score, ScoredDocuments};
pub use definition::{Definition, Mark, Method};
pub use distillation::{Distillation, KeywordReport, WeakKeyword};
pub use distiller::Distiller;
pub use explore::*;
pub use keyword::Keyword;
pub use learning::selection::select_uncertain_document;
pub(crate) use methods::tdcs::prf::is_feedback_term;
pub use query::concept_names::{build_concept_name, find_concept};
pub use ranking::explainer::Explainer;
pub use ranking::geometry::{LogRatioVector, TopicGeometry};
pub(crate) use ranking::ranker::Adjustment;
pub use ranking::ranker::Ranker;
pub use round::{ConceptWeight, Expansion, Round, StopReason};
pub use saved::explain::{Explanation, TermContribution};
pub use saved::file::Topic;
pub use saved::scorer::{Scorer, ScorerContext};
pub use saved::weights::{LexicalWeights, WeightedTerm, WordWeights};
