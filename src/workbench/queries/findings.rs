//! The counts of the Results view. Scoring is apart from counting, so that a new group or filter only counts.

use std::ops::Deref;
use std::sync::Arc;

use super::coding::CodingCache;
use crate::Result;
use crate::report::{Findings, ReportSubject};
use crate::session::Session;
use crate::topic::Distiller;

/// A result as part of another query's key. It equals only its own clones.
pub struct SharedResult<T>(Arc<T>);

impl<T> SharedResult<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Clone for SharedResult<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for SharedResult<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for SharedResult<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// Scores every topic of `session` on every document.
pub fn score_session(
    distiller: &Distiller,
    codings: &CodingCache,
    session: &Session,
) -> Result<ReportSubject> {
    let coding = codings.build_coding(distiller, &session.to_codebook_definition())?;
    ReportSubject::from_coding(session.to_source(), session, &coding)
}

/// The words that set one topic apart in each group, and in each period.
pub struct DistinctiveWords {
    pub by_group: Vec<Vec<String>>,
    pub by_period: Vec<Vec<String>>,
}

impl DistinctiveWords {
    pub fn new(findings: &Findings, topic_index: usize) -> Result<Self> {
        let find_words = |breakdown: Option<_>| {
            breakdown
                .map_or(Ok(Vec::new()), |breakdown| findings.find_distinctive_words(topic_index, breakdown))
        };
        Ok(Self {
            by_group: find_words(findings.breakdowns.first())?,
            by_period: find_words(findings.trend.as_ref())?,
        })
    }
}
