//! The view of a model's documents.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use std::ops::Range;

use super::format::{IDS, Section};
use super::postings::{TermCount, find_subrange};
use super::reader::ModelReader;
use crate::Result;
use crate::corpus::{Split, TextHash};
use crate::error::ModelError;
use crate::ids::{DocumentIndex, DocumentRange, LabelId, TermId};
use crate::text::DocumentLength;

const MAX_SUGGESTED_LABELS: usize = 8;

/// A model's documents, in the order train, dev, test. Each split is shuffled, so its prefix is a uniform sample.
/// If the model has passages, each of these is a passage: see [`SourceDocuments`](super::SourceDocuments).
#[derive(Clone, Copy)]
pub struct Documents<'a>(pub(super) &'a ModelReader);

#[allow(clippy::len_without_is_empty, reason = "a model has at least one document")]
impl<'a> Documents<'a> {
    /// The number of documents.
    pub fn len(self) -> usize {
        self.0.header.split_ends[Split::Test as usize]
    }

    /// The range of all documents.
    pub fn get_all(self) -> DocumentRange {
        DocumentRange::new(0..self.len())
    }

    /// The documents of `split`.
    pub fn get_split_range(self, split: Split) -> DocumentRange {
        let ends = &self.0.header.split_ends;
        DocumentRange::new(*ends[..split as usize].last().unwrap_or(&0)..ends[split as usize])
    }

    /// The documents that the space was fitted on. In a labeled corpus, none is a test document.
    pub fn get_fit_range(self) -> DocumentRange {
        DocumentRange::new(0..self.0.header.fit_document_count)
    }

    /// The split of `document`.
    pub fn get_split(self, document: DocumentIndex) -> Split {
        let mut splits = [Split::Train, Split::Dev].into_iter();
        splits.find(|&split| self.get_split_range(split).contains(document)).unwrap_or(Split::Test)
    }

    /// The id of `document`.
    pub fn get_id(self, document: DocumentIndex) -> &'a str {
        self.0.get_string(IDS, document.to_usize())
    }

    /// The document with this `id`.
    pub fn find_document(self, id: &str) -> Option<DocumentIndex> {
        let order: &[DocumentIndex] = self.0.get_array(Section::IdOrder);
        order.binary_search_by(|&document| self.get_id(document).cmp(id)).ok().map(|index| order[index])
    }

    /// The zero-based position of `document` in the corpus.
    pub fn get_corpus_position(self, document: DocumentIndex) -> usize {
        self.0.get_array::<u32>(Section::CorpusPositions)[document] as usize
    }

    /// The text of `document`.
    pub fn get_text(self, document: DocumentIndex) -> Result<&'a str> {
        self.read_text(self.get_text_range(document))
    }

    /// The bytes of `document` in the section of all texts.
    pub(super) fn get_text_range(self, document: DocumentIndex) -> Range<usize> {
        let [start, end] = self.0.get_array::<[u64; 2]>(Section::TextSpans)[document];
        start as usize..end as usize
    }

    pub(super) fn read_text(self, range: Range<usize>) -> Result<&'a str> {
        let bytes = self.0.read_verified(Section::Texts, range)?;
        str::from_utf8(bytes).map_err(|_| self.0.report_corruption())
    }

    /// The hash of the text of `document`. It is cached, because every distillation checks every mark.
    pub fn compute_text_hash(self, document: DocumentIndex) -> Result<TextHash> {
        let create_cache = || Vec::from_iter((0..self.len()).map(|_| AtomicU64::default()));
        let cached = &self.0.text_hashes.get_or_init(create_cache)[document.to_usize()];
        if cached.load(Relaxed) == 0 {
            cached.store(TextHash::from_text(self.get_text(document)?).0, Relaxed);
        }
        Ok(TextHash(cached.load(Relaxed)))
    }

    /// The length of every document.
    pub fn get_lengths(self) -> &'a [DocumentLength] {
        self.0.get_array(Section::DocumentLengths)
    }

    /// `index` must be in the fit range.
    pub(crate) fn read_feature_counts(self, index: DocumentIndex) -> Result<impl Iterator<Item = TermCount>> {
        let range = self.0.get_range(Section::ForwardOffsets, index.to_usize());
        let terms: &[TermId] = self.0.read_verified(Section::ForwardTerms, range.clone())?;
        let counts: &[u8] = self.0.read_verified(Section::ForwardCounts, range)?;
        Ok(terms.iter().zip(counts).map(|(&term, &count)| TermCount { term, count }))
    }

    /// Every label, sorted, and indexed by [`LabelId`].
    pub fn get_labels(self) -> &'a [String] {
        &self.0.header.labels
    }

    /// The label `name`, ignoring case if that is unambiguous, or an error that lists the nearest labels.
    pub fn find_label(self, name: &str) -> Result<LabelId> {
        let labels = self.get_labels();
        let lowercase = name.trim().to_lowercase();
        let mut caseless = (0..labels.len()).filter(|&index| labels[index].to_lowercase() == lowercase);
        let exact = labels.iter().position(|label| label == name);
        match exact.or_else(|| caseless.next().filter(|_| caseless.next().is_none())) {
            Some(index) => Ok(LabelId::new(index)),
            None if labels.is_empty() => Err(ModelError::NoLabels { label: name.into() }.into()),
            None => {
                let mut nearest = labels.to_vec();
                nearest.sort_by(|a, b| strsim::jaro(b, name).total_cmp(&strsim::jaro(a, name)));
                nearest.truncate(MAX_SUGGESTED_LABELS);
                Err(ModelError::UnknownLabel { label: name.into(), nearest }.into())
            }
        }
    }

    /// The documents that have `label`, in ascending order.
    pub fn get_label_documents(self, label: LabelId) -> &'a [DocumentIndex] {
        &self.0.get_array(Section::LabelDocuments)[self.0.get_range(Section::LabelOffsets, label.to_usize())]
    }

    /// The documents of a partly labeled corpus whose labels are unknown, in ascending order.
    pub fn get_unlabeled_documents(self) -> &'a [DocumentIndex] {
        self.0.get_array(Section::UnlabeledDocuments)
    }

    /// Whether a measure against labels includes `document`.
    pub fn is_labeled(self, document: DocumentIndex) -> bool {
        self.get_unlabeled_documents().binary_search(&document).is_err()
    }

    /// Of `values`, one for each document in `range`, those that a measure against labels includes.
    pub fn select_labeled<T>(self, range: DocumentRange, values: impl IntoIterator<Item = T>) -> Vec<T> {
        range
            .iter()
            .zip(values)
            .filter(|(document, _)| self.is_labeled(*document))
            .map(|(_, value)| value)
            .collect()
    }

    /// The labels of `document`.
    pub fn get_document_labels(self, document: DocumentIndex) -> impl Iterator<Item = &'a str> {
        let has_label = move |&id: &LabelId| self.get_label_documents(id).binary_search(&document).is_ok();
        (0..self.get_labels().len())
            .map(LabelId::new)
            .filter(has_label)
            .map(move |id| &*self.get_labels()[id])
    }

    /// Whether each document in `range` has `label`. Measures apply [`select_labeled`](Self::select_labeled).
    pub fn compute_relevance_labels(self, label: LabelId, range: DocumentRange) -> Vec<bool> {
        let mut is_relevant = vec![false; range.len()];
        let members = self.get_label_documents(label);
        for &document in &members[find_subrange(members, range)] {
            is_relevant[range.get_offset(document)] = true;
        }
        is_relevant
    }
}
