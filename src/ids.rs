//! Index types, so that the index of a document cannot be passed as that of a term or a concept.

use std::fmt;
use std::ops::{Index, IndexMut, Range};

use bytemuck::{Pod, Zeroable};

macro_rules! define_index_type {
    ($(#[$attribute:meta])* $name:ident) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
        #[repr(transparent)]
        pub struct $name(u32);

        impl $name {
            /// Wraps a zero-based index.
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// The zero-based index.
            #[inline]
            pub const fn to_usize(self) -> usize {
                self.0 as usize
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }

        implement_indexing!($name, [T]);
        implement_indexing!($name, Vec<T>);
    };
}

macro_rules! implement_indexing {
    ($name:ident, $container:ty) => {
        impl<T> Index<$name> for $container {
            type Output = T;

            #[inline]
            fn index(&self, index: $name) -> &T {
                &self[index.to_usize()]
            }
        }

        impl<T> IndexMut<$name> for $container {
            #[inline]
            fn index_mut(&mut self, index: $name) -> &mut T {
                &mut self[index.to_usize()]
            }
        }
    };
}

define_index_type!(
    /// A document of one model, or one passage if the model splits long documents.
    DocumentIndex
);
define_index_type!(
    /// A whole document of one model, by its zero-based row in the corpus.
    SourceIndex
);
define_index_type!(
    /// A term of one model's vocabulary.
    TermId
);
define_index_type!(
    /// A concept of one model's space.
    ConceptId
);
define_index_type!(
    /// A label of one model.
    LabelId
);

/// Consecutive documents of one model, such as a split.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DocumentRange {
    start: usize,
    end: usize,
}

impl DocumentRange {
    /// The documents with these indices.
    pub const fn new(indices: Range<usize>) -> Self {
        Self { start: indices.start, end: indices.end }
    }

    /// The indices, for slicing an array with an entry for every document.
    pub fn to_range(self) -> Range<usize> {
        self.start..self.end
    }

    /// The number of documents.
    pub fn len(self) -> usize {
        self.end - self.start
    }

    /// Whether there is no document.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Whether `document` is in the range.
    pub fn contains(self, document: DocumentIndex) -> bool {
        self.to_range().contains(&document.to_usize())
    }

    /// The documents in ascending order.
    pub fn iter(self) -> impl ExactSizeIterator<Item = DocumentIndex> + DoubleEndedIterator + Clone {
        self.to_range().map(DocumentIndex::new)
    }

    /// The first `max_count` documents. The prefix of a split is a uniform sample of it.
    pub fn take_prefix(self, max_count: usize) -> Self {
        Self::new(self.start..self.end.min(self.start.saturating_add(max_count)))
    }

    /// The offset of `document`, which must be in the range, from its start.
    #[inline]
    pub fn get_offset(self, document: DocumentIndex) -> usize {
        document.to_usize() - self.start
    }

    /// The document at `offset` from the start.
    #[inline]
    pub fn get_document(self, offset: usize) -> DocumentIndex {
        DocumentIndex::new(self.start + offset)
    }
}

impl From<DocumentIndex> for DocumentRange {
    fn from(document: DocumentIndex) -> Self {
        Self::new(document.to_usize()..document.to_usize() + 1)
    }
}
