//! One topic's matches, in the form from which any group or filter is counted.

use std::sync::Arc;

use crate::eval::check::CountEstimator;
use crate::ids::DocumentIndex;
use crate::model::Model;
use crate::topic::ScoredDocuments;

#[derive(Clone, Copy)]
pub(super) struct RowMatch {
    pub row: u32,
    pub unit_count: u32,
}

/// The documents that a topic matches. It does not depend on a filter or a grouping. Clones share them.
#[derive(Clone)]
pub struct TopicMatches {
    /// The topic's name.
    pub name: String,
    /// From the topic's blind check.
    pub estimator: Option<CountEstimator>,
    /// In ascending order.
    pub(super) units: Arc<[DocumentIndex]>,
    /// In ascending order, so that counting reads the rows' groups in sequence.
    pub(super) rows: Arc<[RowMatch]>,
}

impl TopicMatches {
    /// `scored` must have all documents of `model`.
    pub fn new(
        model: &Model,
        name: &str,
        scored: &ScoredDocuments,
        estimator: Option<CountEstimator>,
    ) -> Self {
        Self::from_units(model, name, scored.iter_matches().collect(), estimator)
    }

    /// `units` are the matches, in ascending order.
    pub fn from_units(
        model: &Model,
        name: &str,
        units: Vec<DocumentIndex>,
        estimator: Option<CountEstimator>,
    ) -> Self {
        let mut unit_rows =
            Vec::from_iter(units.iter().map(|&unit| model.get_metadata().get_row(unit) as u32));
        unit_rows.sort_unstable();
        let runs = unit_rows.chunk_by(|a, b| a == b);
        let rows = runs.map(|run| RowMatch { row: run[0], unit_count: run.len() as u32 }).collect();
        Self { name: name.to_owned(), estimator, units: units.into(), rows }
    }

    /// The matching documents or passages, in ascending order.
    pub fn get_units(&self) -> &[DocumentIndex] {
        &self.units
    }
}
