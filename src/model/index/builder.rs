//! Assigns the model's document indices and term ids, and selects the features.

use std::cmp::Reverse;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::forward::ForwardIndex;
use super::inverted::InvertedIndex;
use super::merge::MergedVocabulary;
use super::scan::{Scan, validate_word_count};
use super::term_kinds::{TermKind, discard_uninformative_names};
use crate::corpus::{Corpus, Split};
use crate::error::ModelError;
use crate::ids::{DocumentIndex, TermId};
use crate::model::format::Section;
use crate::model::postings::TermCount;
use crate::model::space::params::{PretrainedParams, SpaceParams};
use crate::model::writer::{ModelWriter, compute_offsets};
use crate::progress::Progress;
use crate::text::{Analyzer, AverageDocumentLength, DocumentLength, PassageLength, StringList, is_emoji};
use crate::{Error, Result};

const PARAMS: SpaceParams = SpaceParams::DEFAULT;

#[derive(Default)]
pub struct CorpusIndex {
    pub labels: Vec<String>,
    pub split_ends: [usize; 3],
    pub fit_document_count: usize,
    pub min_document_frequency: usize,
    pub feature_count: usize,
    pub lengths: Vec<DocumentLength>,
    pub inverted: InvertedIndex,
    pub term_kinds: Vec<TermKind>,
    /// The surface forms of the features, and of the rarer content terms that follow them.
    pub content_words: StringList,
    /// In corpus order, with alphabetical term ids.
    forward: ForwardIndex,
    /// Each document's row in `forward`.
    positions: Vec<u32>,
    /// Alphabetical id → the model's id.
    term_ids: Vec<u32>,
}

impl CorpusIndex {
    /// Reads the corpus, and writes the sections of its documents and vocabulary.
    pub fn new(
        corpus: Corpus,
        analyzer: &Analyzer,
        passage_length: Option<PassageLength>,
        writer: &mut ModelWriter,
        progress: Progress,
    ) -> Result<Self> {
        let corpus_name = corpus.get_name().to_owned();
        let mut scan = Scan::new(passage_length);
        let workers = scan.read_corpus(corpus, analyzer, writer, progress)?;
        if scan.splits.is_empty() {
            return Err(Error::located(corpus_name, ModelError::NoDocuments));
        }
        progress("Indexing", 0.0)?;
        let vocabulary = MergedVocabulary::new(workers);
        let terms = &vocabulary.terms.strings;
        validate_word_count(&corpus_name, vocabulary.words.len())?;
        if terms.len() == 0 {
            return Err(Error::located(corpus_name, ModelError::NoWords));
        }
        scan.forward.remap_terms(&vocabulary.terms.id_maps);

        let mut index = Self { positions: shuffle_documents(&scan), ..Self::default() };
        let count_through = |last| scan.splits.iter().filter(|&&split| split <= last).count();
        index.split_ends = [Split::Train, Split::Dev, Split::Test].map(count_through);
        index.labels = scan.label_positions.keys().cloned().collect();
        let last_fit_split = if index.labels.is_empty() { Split::Test } else { Split::Dev };
        index.fit_document_count = index.split_ends[last_fit_split as usize].min(PARAMS.max_fit_documents);
        if index.fit_document_count == 0 {
            return Err(Error::located(corpus_name, ModelError::OnlyTestDocuments));
        }
        index.min_document_frequency =
            1 + PARAMS.min_df_steps.partition_point(|&n| n <= index.fit_document_count);
        index.lengths = index.positions.iter().map(|&position| scan.lengths[position as usize]).collect();
        index.forward = std::mem::take(&mut scan.forward);

        let count_frequencies = |positions: &[u32]| {
            let mut frequencies = vec![0u32; terms.len()];
            let occurrences = positions.iter().flat_map(|&position| index.forward.get_row(position).columns);
            occurrences.for_each(|&term| frequencies[term as usize] += 1);
            frequencies
        };
        let (fit, others) = index.positions.split_at(index.fit_document_count);
        let (fit_df, other_df) = rayon::join(|| count_frequencies(fit), || count_frequencies(others));
        let order = index.assign_term_ids(&vocabulary, &fit_df, analyzer);
        index.term_kinds = order.iter().map(|&term| vocabulary.term_kinds[term as usize]).collect();
        discard_uninformative_names(&mut index.term_kinds);
        let sizes = order.iter().map(|&term| (fit_df[term as usize] + other_df[term as usize]) as usize);
        let Self { forward, positions, term_ids, .. } = &index;
        let (write_result, inverted) = rayon::join(
            || scan.write(positions, writer).and_then(|()| vocabulary.write(&order, term_ids, writer)),
            || InvertedIndex::new(forward, positions, term_ids, compute_offsets(sizes)),
        );
        write_result?;
        writer.append(Section::DocumentLengths, &index.lengths)?;
        writer
            .append(Section::TermKinds, &Vec::from_iter(index.term_kinds.iter().map(|&kind| kind as u8)))?;
        Ok(Self { inverted, ..index })
    }

    /// The document's terms whose ids are below `term_count`.
    pub fn iter_term_counts(
        &self,
        document: DocumentIndex,
        term_count: usize,
    ) -> impl Iterator<Item = TermCount> {
        let row = self.forward.get_row(self.positions[document]);
        let terms = row.columns.iter().map(|&term| TermId::new(self.term_ids[term as usize] as usize));
        let entries = terms.zip(row.values).map(|(term, &count)| TermCount { term, count });
        entries.filter(move |entry| entry.term.to_usize() < term_count)
    }

    /// Writes the fit documents' features and each feature's mean BM25 tf, and then frees those documents.
    pub fn write_forward_index(
        &mut self,
        average_length: AverageDocumentLength,
        writer: &mut ModelWriter,
    ) -> Result<()> {
        let mut bm25_means = vec![0.0; self.feature_count];
        let mut offsets = vec![0u64];
        let mut counts = Vec::new();
        let mut terms = Vec::new();
        for (index, &length) in self.lengths[..self.fit_document_count].iter().enumerate() {
            terms.clear();
            for TermCount { term, count } in
                self.iter_term_counts(DocumentIndex::new(index), self.feature_count)
            {
                bm25_means[term] += average_length.compute_bm25_tf(count, length);
                terms.push(term);
                counts.push(count);
            }
            writer.append(Section::ForwardTerms, &terms)?;
            offsets.push(counts.len() as u64);
        }
        self.forward.clear_rows(&self.positions[..self.fit_document_count]);
        bm25_means.iter_mut().for_each(|sum| *sum /= self.fit_document_count as f32);
        writer.append(Section::ForwardCounts, &counts)?;
        writer.append(Section::ForwardOffsets, &offsets)?;
        writer.append(Section::MeanBm25Values, &bm25_means)
    }

    /// Orders the features first, by descending `fit_df`, which keeps the most used rows of a product in
    /// cache, and the other content terms next. Returns the alphabetical ids in the new order.
    fn assign_term_ids(
        &mut self,
        vocabulary: &MergedVocabulary,
        fit_df: &[u32],
        analyzer: &Analyzer,
    ) -> Vec<u32> {
        let terms = &vocabulary.terms.strings;
        let is_content = |&term: &u32| {
            let text = terms.get(term);
            // Numbers and single letters can be keywords, but do not indicate a subject.
            !analyzer.is_stop_term(text)
                && text.len() > 1
                && text.chars().any(|character| character.is_alphabetic() || is_emoji(character))
        };
        let mut order = Vec::from_iter((0..terms.len() as u32).filter(is_content));
        order.sort_by_key(|&term| Reverse(fit_df[term as usize]));
        let frequent_count =
            order.partition_point(|&term| fit_df[term as usize] as usize >= self.min_document_frequency);
        self.feature_count = frequent_count.min(PARAMS.max_feature_count);
        order.truncate(self.feature_count.max(PretrainedParams::DEFAULT.max_term_count));
        for &term in &order {
            self.content_words.push(vocabulary.words.get(vocabulary.surface_forms[term as usize]));
        }
        self.term_ids = vec![u32::MAX; terms.len()];
        (0..).zip(&order).for_each(|(id, &term)| self.term_ids[term as usize] = id);
        for (term, id) in (0..).zip(&mut self.term_ids).filter(|(_, id)| **id == u32::MAX) {
            *id = order.len() as u32;
            order.push(term);
        }
        order
    }
}

/// Corpus positions, by split and then by a hash of the terms, so that the model depends neither on the
/// order of the rows nor on the file format.
fn shuffle_documents(scan: &Scan) -> Vec<u32> {
    let hash_terms = |position| xxh3_64(bytemuck::cast_slice(scan.forward.get_row(position).columns));
    let build_key = |position: u32| (scan.splits[position as usize], hash_terms(position), position);
    let mut keys: Vec<_> = (0..scan.splits.len() as u32).into_par_iter().map(build_key).collect();
    keys.par_sort_unstable();
    keys.into_iter().map(|(.., position)| position).collect()
}
