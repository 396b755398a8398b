//! Merges the workers' vocabularies into one that does not depend on which worker read which batch.

use rayon::prelude::*;

use super::scan::Worker;
use super::term_kinds::{TermKind, UsageCounts};
use crate::Result;
use crate::model::format::{Section, TERMS, WORDS};
use crate::model::writer::ModelWriter;
use crate::text::StringList;

pub struct MergedVocabulary {
    pub terms: SortedUnion,
    pub words: StringList,
    word_terms: Vec<u32>,
    /// By alphabetical term id: the index of its most frequent word, and its kind.
    pub surface_forms: Vec<u32>,
    pub term_kinds: Vec<TermKind>,
}

impl MergedVocabulary {
    pub fn new(workers: Vec<Worker>) -> Self {
        let (terms, words) = rayon::join(
            || SortedUnion::new(&Vec::from_iter(workers.iter().map(|worker| &worker.lexicon.terms.strings))),
            || SortedUnion::new(&Vec::from_iter(workers.iter().map(|worker| &worker.lexicon.words))),
        );
        let mut word_terms = vec![0; words.strings.len()];
        let mut word_usage = vec![UsageCounts::default(); words.strings.len()];
        for ((worker, word_map), term_map) in workers.iter().zip(&words.id_maps).zip(&terms.id_maps) {
            let entries = word_map.iter().zip(&worker.lexicon.word_term_ids).zip(&worker.word_usage);
            for ((&word, &term), &usage) in entries {
                word_terms[word as usize] = term_map[term as usize];
                word_usage[word as usize].add_counts(usage);
            }
        }
        let mut term_usage = vec![UsageCounts::default(); terms.strings.len()];
        let mut surface_forms = vec![0; terms.strings.len()];
        let mut max_counts = vec![0; terms.strings.len()];
        for ((word, &term), &usage) in (0..).zip(&word_terms).zip(&word_usage) {
            term_usage[term as usize].add_counts(usage);
            if usage.total > max_counts[term as usize] {
                max_counts[term as usize] = usage.total;
                surface_forms[term as usize] = word;
            }
        }
        let term_kinds = term_usage
            .iter()
            .zip(terms.strings.iter())
            .map(|(usage, term)| usage.classify_term(term))
            .collect();
        Self { terms, words: words.strings, word_terms, surface_forms, term_kinds }
    }

    /// Writes the vocabulary with the terms in `order`, of which `term_ids` is the inverse permutation.
    pub fn write(&self, order: &[u32], term_ids: &[u32], writer: &mut ModelWriter) -> Result<()> {
        let word_terms = Vec::from_iter(self.word_terms.iter().map(|&term| term_ids[term as usize]));
        let surface_forms = Vec::from_iter(order.iter().map(|&term| self.surface_forms[term as usize]));
        writer.write_strings(TERMS, order.iter().map(|&term| self.terms.strings.get(term)))?;
        writer.append(Section::TermOrder, term_ids)?;
        writer.append(Section::SurfaceForms, &surface_forms)?;
        writer.write_strings(WORDS, self.words.iter())?;
        writer.append(Section::WordTerms, &word_terms)
    }
}

/// The distinct strings of several lists, sorted.
pub struct SortedUnion {
    pub strings: StringList,
    /// For each list, the index in `strings` of each of its items.
    pub id_maps: Vec<Vec<u32>>,
}

struct SortEntry {
    /// The first eight bytes, big-endian and zero-padded, which decide most comparisons.
    prefix: u64,
    list: u32,
    id: u32,
}

impl SortedUnion {
    fn new(lists: &[&StringList]) -> Self {
        let pack_prefix = |text: &str| {
            (0..8).fold(0u64, |prefix, index| {
                prefix << 8 | u64::from(*text.as_bytes().get(index).unwrap_or(&0))
            })
        };
        let mut entries = Vec::new();
        for (list, items) in (0..).zip(lists) {
            let items = (0..).zip(items.iter());
            entries.extend(items.map(|(id, text)| SortEntry { prefix: pack_prefix(text), list, id }));
        }
        let get_text = |entry: &SortEntry| lists[entry.list as usize].get(entry.id);
        let is_short = |entry: &SortEntry| entry.prefix as u8 == 0;
        entries.sort_unstable_by_key(|entry| entry.prefix);
        let ties = entries.par_chunk_by_mut(|a, b| a.prefix == b.prefix).filter(|run| !is_short(&run[0]));
        ties.for_each(|run| run.sort_unstable_by_key(get_text));

        let mut strings = StringList::default();
        let mut id_maps = Vec::from_iter(lists.iter().map(|items| vec![0; items.len()]));
        for run in
            entries.chunk_by(|a, b| a.prefix == b.prefix && (is_short(a) || get_text(a) == get_text(b)))
        {
            let merged_id = strings.push(get_text(&run[0]));
            run.iter().for_each(|entry| id_maps[entry.list as usize][entry.id as usize] = merged_id);
        }
        Self { strings, id_maps }
    }
}
