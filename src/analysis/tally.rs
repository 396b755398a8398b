//! The counts of each topic in each group.

use rayon::prelude::*;

use super::grouping::{Grouping, Size};
use super::matches::TopicMatches;
use super::params::PARAMS;
use crate::eval::check::CountEstimate;
use crate::model::Model;

/// One topic in one group.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// The group's size.
    pub total: Size,
    /// What the topic matches, which is only a guess of what is relevant. A document matches if a passage does.
    pub matches: Size,
    /// The number of relevant units, if the topic has a blind check.
    pub estimate: Option<CountEstimate>,
}

impl Tally {
    /// `unit_count` as a fraction of the group's units; 0 for an empty group.
    pub fn to_share(&self, unit_count: usize) -> f64 {
        unit_count as f64 / self.total.unit_count.max(1) as f64
    }

    /// The fraction of the group's units that match.
    pub fn compute_match_share(&self) -> f64 {
        self.to_share(self.matches.unit_count)
    }

    /// The greater of the match share and the end of the interval, which a chart's scale must reach.
    pub fn compute_max_share(&self) -> f64 {
        self.to_share(self.estimate.map_or(0, |estimate| estimate.high).max(self.matches.unit_count))
    }
}

/// The match share of each period, or `None` where it is so small beside the others that its share is noise.
pub fn list_trend_shares(tallies: &[Tally]) -> Vec<Option<f64>> {
    let max_size = tallies.iter().map(|tally| tally.total.unit_count).max().unwrap_or(0);
    let min_size = (max_size / PARAMS.negligible_period_ratio).clamp(1, PARAMS.min_rows_per_period);
    tallies
        .iter()
        .map(|tally| (tally.total.unit_count >= min_size).then(|| tally.compute_match_share()))
        .collect()
}

/// Several topics in the groups of one grouping.
#[derive(Clone, Debug)]
pub struct Breakdown {
    /// The groups.
    pub grouping: Grouping,
    /// By topic, and then by group.
    pub tallies: Vec<Vec<Tally>>,
}

impl Breakdown {
    /// Makes one pass over each topic's matches.
    pub fn new(model: &Model, topics: &[TopicMatches], grouping: Grouping) -> Self {
        let tallies = topics.par_iter().map(|topic| count_groups(model, topic, &grouping)).collect();
        Self { grouping, tallies }
    }
}

fn count_groups(model: &Model, topic: &TopicMatches, grouping: &Grouping) -> Vec<Tally> {
    let mut tallies =
        Vec::from_iter(grouping.groups.iter().map(|group| Tally { total: group.size, ..Tally::default() }));
    for entry in topic.rows.iter() {
        if let Some(index) = grouping.find_group(entry.row as usize) {
            tallies[index].matches.add_document(entry.unit_count as usize);
        }
    }
    if let Some(estimator) = &topic.estimator {
        let metadata = model.get_metadata();
        let estimates = match &tallies[..] {
            [only] if only.total.document_count == metadata.count_rows() => vec![estimator.get_total()],
            _ => estimator.estimate_groups(tallies.len(), |unit| grouping.find_group(metadata.get_row(unit))),
        };
        tallies.iter_mut().zip(estimates).for_each(|(tally, estimate)| tally.estimate = Some(estimate));
    }
    tallies
}
