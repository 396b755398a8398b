//! The sections and the header of a model file.

use serde::{Deserialize, Serialize};

use super::options::ModelOptions;
use crate::corpus::CorpusDescription;
use crate::storage::container::Tag;
use crate::text::{Analyzer, AverageDocumentLength, PassageLength};

pub const MAGIC: &[u8; 8] = b"TDCSMODL";
/// Version 1 stored the first 28 sections by position, so new sections are added after them.
pub const V1_TAGS: &[Tag] = Section::TAGS.split_at(28).0;

/// A passage's id is its document's, then this, then its number.
pub const PASSAGE_ID_SEPARATOR: char = '#';

macro_rules! define_sections {
    ($($name:ident = $tag:literal,)*) => {
        #[derive(Clone, Copy)]
        pub enum Section { $($name,)* }

        impl Section {
            pub const ALL: &[Self] = &[$(Self::$name,)*];
            pub const TAGS: &[Tag] = &[$(*$tag,)*];
        }
    };
}

define_sections! {
    Header = b"header__",
    Ids = b"id_text_",
    IdOffsets = b"id_offs_",
    IdOrder = b"id_order", // Documents, sorted by id.
    CorpusPositions = b"doc_pos_",
    DocumentLengths = b"doc_len_",
    TextSpans = b"doc_span",
    LabelOffsets = b"lab_offs",
    LabelDocuments = b"lab_docs",
    Terms = b"trm_text",
    TermOffsets = b"trm_offs",
    TermOrder = b"trm_ordr", // Terms, sorted by text.
    SurfaceForms = b"trm_word", // Each term's most frequent word.
    Words = b"wrd_text",
    WordOffsets = b"wrd_offs",
    WordTerms = b"wrd_term",
    PostingOffsets = b"inv_offs",
    Reliabilities = b"trm_reli",
    MeanBm25Values = b"trm_bm25",
    ForwardOffsets = b"fwd_offs", // The forward index has the fit documents' features only.
    TermWeights = b"trm_wght",
    TermDirections = b"trm_dirn",
    Texts = b"doc_text",
    ForwardTerms = b"fwd_term",
    ForwardCounts = b"fwd_cnts",
    PostingDocuments = b"inv_docs",
    PostingCounts = b"inv_cnts",
    DocumentVectors = b"doc_vect",
    UnlabeledDocuments = b"lab_none",
    MetadataColumns = b"met_cols", // JSON.
    MetadataCells = b"met_cell",
    PassageSources = b"pas_srcs", // Each passage's row.
    PassageOffsets = b"pas_offs", // By row: the corpus position of its first passage.
    SourceTextOffsets = b"pas_text",
    TermKinds = b"trm_kind",
    Dictionary = b"dic_vect", // Concepts × dimensions.
    ConceptTerms = b"dic_term",
    ConceptAssignments = b"dic_docs", // Each document's nearest concept, level by level.
    PretrainedVectors = b"pre_vect",
    PretrainedScales = b"pre_scal",
    PretrainedTokens = b"pre_tokn", // JSON.
    PretrainedProjection = b"pre_proj", // Pretrained dimensions × dimensions.
}

impl Section {
    /// Whether a valid file may lack the section, which then reads as empty.
    pub fn is_optional(self) -> bool {
        use Section::*;
        self as usize >= V1_TAGS.len()
            || matches!(self, LabelDocuments | TermWeights | TermDirections | DocumentVectors)
    }

    /// Whether a large file defers the section's checksums until it is read, with `read_verified`.
    pub fn is_lazily_verified(self) -> bool {
        (Self::TermWeights as usize..=Self::DocumentVectors as usize).contains(&(self as usize))
            || matches!(self, Self::MetadataCells | Self::PretrainedVectors)
    }
}

/// A list of strings: their concatenated bytes, and the byte offset of each.
#[derive(Clone, Copy)]
pub struct StringTable {
    pub bytes: Section,
    pub offsets: Section,
}

pub const IDS: StringTable = StringTable { bytes: Section::Ids, offsets: Section::IdOffsets };
pub const TERMS: StringTable = StringTable { bytes: Section::Terms, offsets: Section::TermOffsets };
pub const WORDS: StringTable = StringTable { bytes: Section::Words, offsets: Section::WordOffsets };

/// Stored as RON. The statistics are over the fit documents.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Summary")]
pub struct ModelHeader {
    #[serde(default)]
    pub corpus: CorpusDescription,
    pub options: ModelOptions,
    pub analyzer: Analyzer,
    pub labels: Vec<String>,
    #[serde(rename = "passage_words", default, skip_serializing_if = "Option::is_none")]
    pub passage_length: Option<PassageLength>,
    /// Indexed by `Split`.
    pub split_ends: [usize; 3],
    #[serde(rename = "fitted")]
    pub fit_document_count: usize,
    #[serde(rename = "typical_length")]
    pub average_length: AverageDocumentLength,
    #[serde(rename = "least_documents")]
    pub min_document_frequency: usize,
    #[serde(rename = "space_terms")]
    pub feature_count: usize,
    #[serde(rename = "deviations")]
    pub std_devs: Vec<f32>,
    /// Already subtracted from the stored document vectors.
    pub means: Vec<f32>,
    #[serde(rename = "lengths", default, skip_serializing_if = "Option::is_none")]
    pub topic_lengths: Option<Vec<f32>>,
    #[serde(default)]
    pub embeddings: Option<EmbeddingRecord>,
    /// Why the automatically chosen vectors could not be loaded.
    #[serde(default)]
    pub embedding_failure: Option<String>,
}

impl ModelHeader {
    /// The number of rows of W: the features, and with pretrained vectors the rarer terms too.
    pub fn get_weighted_term_count(&self) -> usize {
        self.embeddings.as_ref().map_or(self.feature_count, |record| record.term_count)
    }
}

/// The pretrained vectors that a model was built with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EmbeddingRecord {
    /// The hub name or directory.
    pub name: String,
    /// A hash of their files.
    pub fingerprint: String,
    /// Their weight against the corpus's own statistics, from 0 to 1.
    pub share: f32,
    pub(super) dimension_count: usize,
    pub(super) term_count: usize,
}
