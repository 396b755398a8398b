//! Posting lists, and the entries of other sparse vectors.

use std::borrow::Cow;
use std::ops::Range;

use crate::ids::{DocumentIndex, DocumentRange, TermId};

/// A document with the count of a term or pattern in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub struct Posting {
    pub document: DocumentIndex,
    pub count: u8,
}

/// A term with its count in one document.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct TermCount {
    pub term: TermId,
    pub count: u8,
}

/// An entry of a sparse vector over documents.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct WeightedDocument {
    pub document: DocumentIndex,
    pub weight: f32,
}

/// The documents that contain a term or match a pattern.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Postings<'a> {
    /// In ascending order.
    pub documents: Cow<'a, [DocumentIndex]>,
    /// The count in each document, saturated at 255.
    pub counts: Cow<'a, [u8]>,
}

impl Postings<'_> {
    /// The postings of the documents in `range`.
    pub fn iter_range(&self, range: DocumentRange) -> impl ExactSizeIterator<Item = Posting> + Clone {
        let indices = find_subrange(&self.documents, range);
        let entries = self.documents[indices.clone()].iter().zip(&self.counts[indices]);
        entries.map(|(&document, &count)| Posting { document, count })
    }

    /// Whether `document` has a posting.
    pub fn contains(&self, document: DocumentIndex) -> bool {
        self.documents.binary_search(&document).is_ok()
    }

    /// A copy that does not borrow the model.
    pub fn into_owned(self) -> Postings<'static> {
        Postings { documents: self.documents.into_owned().into(), counts: self.counts.into_owned().into() }
    }
}

impl FromIterator<Posting> for Postings<'_> {
    fn from_iter<I: IntoIterator<Item = Posting>>(postings: I) -> Self {
        let entries = postings.into_iter().map(|Posting { document, count }| (document, count));
        let (documents, counts): (Vec<_>, Vec<_>) = entries.filter(|&(_, count)| count > 0).unzip();
        Self { documents: documents.into(), counts: counts.into() }
    }
}

/// The indices of `sorted` whose documents are in `range`.
pub fn find_subrange(sorted: &[DocumentIndex], range: DocumentRange) -> Range<usize> {
    let find_lower_bound = |bound| sorted.partition_point(|document| document.to_usize() < bound);
    find_lower_bound(range.to_range().start)..find_lower_bound(range.to_range().end)
}
