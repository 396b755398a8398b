//! The session's topics as a whole, which several queries share.

use std::sync::{Arc, Mutex};

use crate::Result;
use crate::codebook::{CodebookDefinition, Coding, Proposal, propose_topics};
use crate::session::Session;
use crate::topic::{Definition, Distillation, Distiller};
use crate::workbench::jobs::lock_mutex;

const PROPOSAL_COUNT: usize = 20;

/// The last coding that any job built, so that the next distills only the topics that changed.
#[derive(Default)]
pub struct CodingCache(Mutex<Option<Arc<Coding>>>);

impl CodingCache {
    pub fn build_coding(&self, distiller: &Distiller, codebook: &CodebookDefinition) -> Result<Arc<Coding>> {
        let previous = lock_mutex(&self.0).clone();
        let definitions = Vec::from_iter(codebook.definitions.iter().map(|definition| {
            let keywords = if is_unfinished(definition) { Vec::new() } else { definition.keywords.clone() };
            Definition { keywords, ..definition.clone() }
        }));
        let coding = Coding::new(distiller, &definitions, codebook.is_exclusive, previous.as_deref())?;
        Ok(lock_mutex(&self.0).insert(Arc::new(coding)).clone())
    }

    /// Distills `definition`, in competition with `rivals` if there are any.
    pub fn distill_topic(
        &self,
        distiller: &Distiller,
        definition: &Definition,
        rivals: Option<&Rivals>,
    ) -> Result<Distillation> {
        let Some(rivals) = rivals.filter(|_| !is_unfinished(definition)) else {
            return distiller.distill(definition);
        };
        let mut definitions = rivals.definitions.clone();
        definitions.insert(rivals.current_index, definition.clone());
        let coding = self.build_coding(distiller, &CodebookDefinition { definitions, is_exclusive: true })?;
        Ok(coding.get_distillations()[rivals.current_index].clone())
    }
}

/// The distiller refuses such a topic, which must not block the work on the others.
fn is_unfinished(definition: &Definition) -> bool {
    definition.keywords.iter().all(|keyword| keyword.is_negative)
        && !definition.marks.values().any(|&is_relevant| is_relevant)
}

/// The topics that the current one competes with.
#[derive(Clone, PartialEq)]
pub struct Rivals {
    definitions: Vec<Definition>,
    current_index: usize,
}

impl Rivals {
    /// `None` unless `session` is exclusive.
    pub fn from_session(session: &Session) -> Option<Self> {
        let mut definitions = session.is_exclusive.then(|| session.list_definitions())?;
        definitions.remove(session.current_index);
        Some(Self { definitions, current_index: session.current_index })
    }
}

/// The latest rivals, and how often they have changed.
#[derive(Default)]
pub struct RivalTracker {
    pub rivals: Option<Arc<Rivals>>,
    pub revision: u64,
}

impl RivalTracker {
    pub fn track_session(&mut self, session: &Session) {
        let rivals = Rivals::from_session(session);
        if rivals.as_ref() != self.rivals.as_deref() {
            *self = Self { rivals: rivals.map(Arc::new), revision: self.revision + 1 };
        }
    }
}

pub struct ProposalList {
    pub proposals: Vec<Proposal>,
    pub unmatched_count: usize,
}

impl ProposalList {
    pub fn new(coding: &Coding) -> Result<Self> {
        let unmatched_count = coding.count_matches()?.unmatched_count;
        Ok(Self { proposals: propose_topics(coding, PROPOSAL_COUNT)?, unmatched_count })
    }
}
