//! The rounds of recently marked topics. They depend on the keywords alone, so a new mark does not repeat them.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::definition::Definition;
use super::params::LEARNING;
use super::ranking::ranker::Ranker;
use super::round::Solution;
use crate::Result;

#[derive(Clone)]
pub struct KeywordSolution {
    pub solution: Solution,
    /// One for each round, built when first needed.
    pub rankers: Arc<[OnceLock<Ranker>]>,
}

impl From<Solution> for KeywordSolution {
    fn from(solution: Solution) -> Self {
        Self { rankers: solution.rounds.iter().map(|_| OnceLock::new()).collect(), solution }
    }
}

struct CacheEntry {
    key: Definition,
    value: KeywordSolution,
}

/// Newest first.
#[derive(Default)]
pub struct SolutionCache(Mutex<VecDeque<CacheEntry>>);

impl SolutionCache {
    pub fn load_solution(
        &self,
        definition: &Definition,
        solve: impl FnOnce() -> Result<Solution>,
    ) -> Result<KeywordSolution> {
        let key = Definition {
            name: String::new(),
            threshold: None,
            marks: Default::default(),
            text_hashes: Default::default(),
            ..definition.clone()
        };
        let lock_entries = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(entry) = lock_entries().iter().find(|entry| entry.key == key) {
            return Ok(entry.value.clone());
        }
        let value = KeywordSolution::from(solve()?);
        let mut entries = lock_entries();
        entries.truncate(LEARNING.cached_solution_count - 1);
        entries.push_front(CacheEntry { key, value: value.clone() });
        Ok(value)
    }
}
