//! An open model.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use memmap2::{Mmap, MmapMut};

use super::build::write_model;
use super::concepts::Concepts;
use super::documents::Documents;
use super::format::MAGIC;
use super::metadata::view::Metadata;
use super::options::ModelOptions;
use super::postings::{Posting, Postings, WeightedDocument};
use super::pretrained::PretrainedVectors;
use super::reader::ModelReader;
use super::search::search_patterns;
use super::sources::SourceDocuments;
use super::space::matrix::DocumentTermMatrix;
use super::vocabulary::Vocabulary;
use super::writer::ModelWriter;
use crate::corpus::{Corpus, CorpusDescription};
use crate::error::ModelError;
use crate::ids::{DocumentRange, TermId};
use crate::progress::{Progress, ProgressResult};
use crate::storage::{AtomicFile, TextOrigin, ensure_replaceable};
use crate::text::{Analyzer, AverageDocumentLength, Pattern};
use crate::{Error, Result};

/// A file of up to this size is fully verified when opened.
const MAX_EAGER_VERIFY_BYTES: usize = 256 << 20;
const MAX_COPIED_BYTES: usize = 512 << 20;

/// A corpus, indexed and projected into a space of concepts. It does not need the corpus's files.
pub struct Model(ModelReader);

impl Model {
    /// Builds a model in memory.
    pub fn build<R: ProgressResult>(
        corpus: Corpus,
        options: &ModelOptions,
        progress: Progress<R>,
    ) -> Result<Self> {
        let path = Path::new("memory");
        let origin = corpus.origin.clone();
        let mut bytes = Vec::new();
        let writer = ModelWriter::new(&mut bytes, path)?;
        let report = |stage, fraction| progress(stage, fraction).into_result();
        if let Some(corpus) = write_model(corpus, options, writer, &report)? {
            drop(bytes);
            return Self::build(corpus, options, progress);
        }
        Ok(Self(copy_bytes(&bytes, path)?).with_origin(origin))
    }

    /// Builds a model directly into a file, so that the texts are never all in memory.
    pub fn build_file<R: ProgressResult>(
        corpus: Corpus,
        options: &ModelOptions,
        path: &Path,
        progress: Progress<R>,
    ) -> Result<Self> {
        ensure_replaceable(path, || validate_magic(path))?;
        let origin = corpus.origin.clone();
        let mut file = origin.create_file(path)?;
        let writer = ModelWriter::new(&mut file, path)?;
        let report = |stage, fraction| progress(stage, fraction).into_result();
        if let Some(corpus) = write_model(corpus, options, writer, &report)? {
            drop(file);
            return Self::build_file(corpus, options, path, progress);
        }
        file.commit()?;
        Ok(Self(map_file(path, 0)?).with_origin(origin))
    }

    /// Memory-maps a model file of any supported version.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self(map_file(path, MAX_EAGER_VERIFY_BYTES)?).with_origin(TextOrigin::from_path(path)))
    }

    pub(crate) fn with_origin(mut self, origin: TextOrigin) -> Self {
        self.0.origin = origin;
        self
    }

    /// A copy that no change to the file at `path` can affect. `None` if the model is too large to copy.
    pub(crate) fn copy_to_memory(&self, path: &Path) -> Result<Option<Self>> {
        let bytes = &self.0.container.bytes;
        let reader = (bytes.len() <= MAX_COPIED_BYTES).then(|| copy_bytes(bytes, path)).transpose()?;
        Ok(reader.map(|reader| Self(reader).with_origin(self.0.origin.clone())))
    }

    /// Starts writing a file that will hold this model's texts. It is no more readable than the corpus or model
    /// file that they came from. Fails if `path` is that file, or inside that directory.
    pub fn create_text_file(&self, path: &Path) -> Result<AtomicFile> {
        self.0.origin.create_file(path)
    }

    pub(crate) fn open_cache_entry(path: &Path) -> Result<Self> {
        let mut model = Self::open(path)?;
        model.0.is_cache_entry = true;
        Ok(model)
    }

    /// Whether `path` is a regular file that starts with a model's magic bytes.
    pub fn is_model_file(path: &Path) -> bool {
        path.is_file() && validate_magic(path).is_ok()
    }

    /// Writes a copy of the model. Fails if `path` is any other kind of file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        ensure_replaceable(path.as_ref(), || validate_magic(path.as_ref()))?;
        let mut file = self.create_text_file(path.as_ref())?;
        file.write_all(&self.0.container.bytes).map_err(Error::from_io(path))?;
        file.commit()
    }

    /// The documents with their ids, labels and texts.
    pub fn get_documents(&self) -> Documents<'_> {
        Documents(&self.0)
    }

    /// The whole documents, which differ from [`get_documents`](Self::get_documents) if the model has passages.
    pub fn get_sources(&self) -> SourceDocuments<'_> {
        SourceDocuments(&self.0)
    }

    /// The corpus's other columns.
    pub fn get_metadata(&self) -> Metadata<'_> {
        Metadata(&self.0)
    }

    /// Every word and term of the corpus.
    pub fn get_vocabulary(&self) -> Vocabulary<'_> {
        Vocabulary(&self.0)
    }

    /// The space.
    pub fn get_concepts(&self) -> Concepts<'_> {
        Concepts(&self.0)
    }

    /// The pretrained vectors, if the model was built with any.
    pub fn get_pretrained(&self) -> Option<PretrainedVectors<'_>> {
        Some(PretrainedVectors { reader: &self.0, record: self.0.header.embeddings.as_ref()? })
    }

    /// Why the build continued without the vectors that it would have chosen.
    pub fn get_embedding_failure(&self) -> Option<&str> {
        self.0.header.embedding_failure.as_deref()
    }

    /// The analyzer that converts text to this model's terms.
    pub fn get_analyzer(&self) -> &Analyzer {
        &self.0.header.analyzer
    }

    /// The mean length of the fit documents.
    pub fn get_average_length(&self) -> AverageDocumentLength {
        self.0.header.average_length
    }

    /// The format and the columns that the corpus was read with.
    pub fn get_corpus_description(&self) -> &CorpusDescription {
        &self.0.header.corpus
    }

    /// The options of the build.
    pub fn get_options(&self) -> &ModelOptions {
        &self.0.header.options
    }

    /// A hash of the whole file.
    pub fn get_fingerprint(&self) -> u64 {
        self.0.container.fingerprint
    }

    /// The documents that contain `term`.
    pub fn get_postings(&self, term: TermId) -> Result<Postings<'_>> {
        self.get_vocabulary().read_postings(term)
    }

    /// The documents that `pattern` matches.
    pub fn search(&self, pattern: &Pattern) -> Result<Postings<'_>> {
        Ok(self.search_patterns(&[pattern])?.remove(0))
    }

    /// The same for several patterns, which is faster than one at a time.
    pub fn search_patterns(&self, patterns: &[&Pattern]) -> Result<Vec<Postings<'_>>> {
        search_patterns(&self.0, patterns)
    }

    pub(crate) fn compute_bm25_values(
        &self,
        postings: &Postings,
        range: DocumentRange,
    ) -> impl Iterator<Item = WeightedDocument> {
        let lengths = self.get_documents().get_lengths();
        let average_length = self.get_average_length();
        postings.iter_range(range).map(move |Posting { document, count }| WeightedDocument {
            document,
            weight: average_length.compute_bm25_tf(count, lengths[document]),
        })
    }

    /// For an LSI model: the energy that its concepts capture, as a fraction of an exact SVD's.
    pub fn compute_lsi_energy_ratio(&self) -> Result<f64> {
        let postings = self.get_vocabulary().iter_features().map(|term| self.get_postings(term));
        let lengths = &self.get_documents().get_lengths()[..self.0.header.fit_document_count];
        let concepts = self.get_concepts();
        let build_basis = |axis| Vec::from_iter((0..concepts.len()).map(|k| f32::from(k == axis)));
        let axes = (0..concepts.len()).map(|axis| concepts.compute_term_weights(&build_basis(axis)));
        let matrix = DocumentTermMatrix::new(lengths, &postings.collect::<Result<Vec<_>>>()?);
        matrix.compute_energy_ratio(axes.collect::<Result<_>>()?)
    }
}

fn copy_bytes(bytes: &[u8], path: &Path) -> Result<ModelReader> {
    let mut map = MmapMut::map_anon(bytes.len()).map_err(Error::from_io(path))?;
    map.copy_from_slice(bytes);
    ModelReader::new(map.make_read_only().map_err(Error::from_io(path))?, path, 0)
}

fn map_file(path: &Path, max_eager_bytes: usize) -> Result<ModelReader> {
    // SAFETY: tdcs replaces files by renaming and never writes in place, so the mapped bytes do not change.
    let map = File::open(path).and_then(|file| unsafe { Mmap::map(&file) }).map_err(Error::from_io(path))?;
    ModelReader::new(map, path, max_eager_bytes)
}

fn validate_magic(path: &Path) -> Result<()> {
    let mut magic = [0; MAGIC.len()];
    let is_readable = File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok();
    if is_readable && magic == *MAGIC { Ok(()) } else { Err(ModelError::NotAModel.into()) }
}
