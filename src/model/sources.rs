//! The view of a model's whole documents, each of which is one unit or several passages.

use std::ops::Range;

use super::documents::Documents;
use super::format::{PASSAGE_ID_SEPARATOR, Section};
use super::reader::ModelReader;
use crate::Result;
use crate::ids::{DocumentIndex, SourceIndex};
use crate::text::PassageLength;

/// The corpus's documents in its order. A *unit* is what a [`DocumentIndex`] names: a passage if the model has
/// passages, and otherwise the whole document.
#[derive(Clone, Copy)]
pub struct SourceDocuments<'a>(pub(super) &'a ModelReader);

/// The location of a unit in its document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    /// The document.
    pub source: SourceIndex,
    /// From 1.
    pub number: usize,
    /// Within the document's text.
    pub byte_range: Range<usize>,
}

#[allow(clippy::len_without_is_empty, reason = "a model has at least one document")]
impl<'a> SourceDocuments<'a> {
    /// The target length of the passages, if the model has any.
    pub fn get_passage_length(self) -> Option<PassageLength> {
        self.0.header.passage_length
    }

    /// Whether the units are passages.
    pub fn has_passages(self) -> bool {
        self.get_passage_length().is_some()
    }

    /// `document` or `passage`.
    pub fn get_unit_name(self) -> &'static str {
        if self.has_passages() { "passage" } else { "document" }
    }

    /// The number of documents.
    pub fn len(self) -> usize {
        let offset_count = self.0.get_array::<u64>(Section::PassageOffsets).len();
        if self.has_passages() { offset_count - 1 } else { Documents(self.0).len() }
    }

    /// Every document.
    pub fn iter(self) -> impl ExactSizeIterator<Item = SourceIndex> + use<> {
        (0..self.len()).map(SourceIndex::new)
    }

    /// The document that contains `unit`.
    #[inline]
    pub fn get_source(self, unit: DocumentIndex) -> SourceIndex {
        self.0.get_array(if self.has_passages() { Section::PassageSources } else { Section::CorpusPositions })
            [unit]
    }

    /// The units of `source` in the order of its text. There is at least one.
    pub fn get_units(self, source: SourceIndex) -> &'a [DocumentIndex] {
        let units = self.0.units_by_position.get_or_init(|| {
            let documents = Documents(self.0);
            let mut units = vec![DocumentIndex::default(); documents.len()];
            documents.get_all().iter().for_each(|unit| units[documents.get_corpus_position(unit)] = unit);
            units
        });
        &units[self.get_positions(source)]
    }

    /// The id of `source` in the corpus.
    pub fn get_id(self, source: SourceIndex) -> &'a str {
        let id = Documents(self.0).get_id(self.get_units(source)[0]);
        id.rsplit_once(PASSAGE_ID_SEPARATOR).filter(|_| self.has_passages()).map_or(id, |(prefix, _)| prefix)
    }

    /// The whole text of `source`.
    pub fn get_text(self, source: SourceIndex) -> Result<&'a str> {
        Documents(self.0).read_text(self.get_text_range(source))
    }

    /// Where `unit` is in its document.
    pub fn get_passage(self, unit: DocumentIndex) -> Passage {
        let source = self.get_source(unit);
        let number = Documents(self.0).get_corpus_position(unit) - self.get_positions(source).start + 1;
        let origin = self.get_text_range(source).start;
        let range = Documents(self.0).get_text_range(unit);
        Passage { source, number, byte_range: range.start - origin..range.end - origin }
    }

    /// The corpus positions of the units of `source`.
    fn get_positions(self, source: SourceIndex) -> Range<usize> {
        let row = source.to_usize();
        if self.has_passages() { self.0.get_range(Section::PassageOffsets, row) } else { row..row + 1 }
    }

    fn get_text_range(self, source: SourceIndex) -> Range<usize> {
        if self.has_passages() {
            self.0.get_range(Section::SourceTextOffsets, source.to_usize())
        } else {
            Documents(self.0).get_text_range(self.get_units(source)[0])
        }
    }
}
