//! A corpus as a stream of documents.

use std::mem;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use super::id_registry::derive_id;
use super::pipeline::{self, Producer};
use super::{columns, description::CorpusDescription, document::Document, formats, id_check::IdCheck};
use super::{input::Input, language_sample::LanguageSample, limits, opened_input::OpenedInput};
use super::{options::ReadOptions, read_progress::ReadProgress};
use crate::error::{CorpusError, Error, Result};
use crate::storage::TextOrigin;
use crate::text::Language;

/// How much of a corpus that cannot be read twice is buffered to detect its language.
const MAX_LANGUAGE_PEEK_BYTES: usize = 32 << 20;
const SAMPLE_SEED: u64 = 0x5a3b_1e5e;

/// An open stream of documents.
pub struct Corpus {
    name: String,
    progress: ReadProgress,
    producer: Producer,
    description: CorpusDescription,
    has_dynamic_schema: bool,
    pub(crate) origin: TextOrigin,
    /// `None` for a pipe and for documents in memory.
    rereadable: Option<RereadableInput>,
    /// Receives every document that is read.
    language_sample: Option<Arc<Mutex<LanguageSample>>>,
    /// The language that an earlier pass over the whole corpus detected.
    verified_language: Option<Language>,
}

#[derive(Clone)]
struct RereadableInput {
    input: Input,
    options: ReadOptions,
}

/// The language of a corpus, or a prediction from its start that reading the rest verifies.
pub(crate) struct LanguagePrediction {
    pub language: Language,
    verification: Option<LanguageVerification>,
}

struct LanguageVerification {
    sample: Arc<Mutex<LanguageSample>>,
    rereadable: RereadableInput,
}

impl LanguagePrediction {
    /// Call it once the corpus is read. If the prediction was wrong, returns the corpus, reopened with its language.
    pub fn reopen_if_wrong(self) -> Result<Option<Corpus>> {
        let Some(LanguageVerification { sample, rereadable }) = self.verification else { return Ok(None) };
        let sample = mem::take(&mut *sample.lock().unwrap_or_else(PoisonError::into_inner));
        let language = sample.detect_language();
        if language == self.language {
            return Ok(None);
        }
        let mut corpus = Corpus::open(&rereadable.input, &rereadable.options)?;
        corpus.verified_language = Some(language);
        Ok(Some(corpus))
    }
}

impl Corpus {
    /// Opens `input` and detects its format and columns. Errors in later records occur as it is read.
    pub fn open(input: &Input, options: &ReadOptions) -> Result<Self> {
        let mut corpus = Self::open_unchecked(input, options)?;
        let Some(detected) = corpus.description.id_column.clone().filter(|_| options.id.is_none()) else {
            return Ok(corpus);
        };
        if corpus.rereadable.is_none() {
            corpus.check_piped_ids(&detected)?;
        } else if Self::is_id_rejected(input, options, &detected) {
            let id = columns::iter_id_candidates(&corpus.description.columns)
                .find(|&name| *name != detected && !Self::is_id_rejected(input, options, name));
            let options = ReadOptions { id: Some(id.cloned().unwrap_or_default()), ..options.clone() };
            corpus = Self::open_unchecked(input, &options)?;
        }
        if corpus.description.id_column.is_none() {
            let message = format!(
                "{input}: the column {detected:?} has no unique ids, so ids are derived from the texts"
            );
            corpus.progress.report_warning(message);
        }
        Ok(corpus)
    }

    fn open_unchecked(input: &Input, options: &ReadOptions) -> Result<Self> {
        let progress = ReadProgress::default();
        let opened = formats::open_input(input, options, progress.clone())?;
        let mut corpus = Self::from_opened(input.to_string(), progress, opened);
        corpus.origin = input.to_origin();
        corpus.rereadable =
            input.is_rereadable().then(|| RereadableInput { input: input.clone(), options: options.clone() });
        Ok(corpus)
    }

    fn from_opened(name: String, progress: ReadProgress, opened: OpenedInput) -> Self {
        let OpenedInput { producer, description, has_dynamic_schema } = opened;
        Self {
            name,
            progress,
            producer,
            description,
            has_dynamic_schema,
            origin: TextOrigin::default(),
            rereadable: None,
            language_sample: None,
            verified_language: None,
        }
    }

    /// Reads `input` once more. Errors other than invalid ids are left to the pass that follows.
    fn is_id_rejected(input: &Input, options: &ReadOptions, column: &str) -> bool {
        let id = Some(column.to_owned());
        let options = ReadOptions { id, ignore_labels: true, keep_columns: false, ..options.clone() };
        let mut check = IdCheck::new(column);
        let result = Self::open_unchecked(input, &options).and_then(|corpus| {
            corpus.visit_prefix(check.get_max_bytes(), |document| check.add_document(&document))
        });
        if let Err(error) = result
            && let Error::Corpus(CorpusError::FloatId | CorpusError::IdIsList) = error.get_cause()
        {
            check.add_invalid_id();
        }
        check.is_rejected()
    }

    /// Only the first batch can be checked without blocking on the pipe.
    fn check_piped_ids(&mut self, column: &str) -> Result<()> {
        let mut check = IdCheck::new(column);
        self.peek_batch()?.iter().for_each(|document| check.add_document(document));
        if check.is_rejected() {
            self.description.id_column = None;
            let producer = mem::replace(&mut self.producer, Box::new(|_| Ok(())));
            self.producer = Box::new(move |sender| {
                sender.adjust_document = Some(|document| {
                    document.id = derive_id(&document.text);
                    document.is_id_derived = true;
                });
                producer(sender)
            });
        }
        Ok(())
    }

    /// A corpus of documents that are already in memory.
    pub fn from_documents(name: &str, documents: Vec<Document>) -> Self {
        Self::from_stream(name, documents.into_iter().map(Ok))
    }

    pub(crate) fn from_stream(
        name: &str,
        documents: impl ExactSizeIterator<Item = Result<Document>> + Send + 'static,
    ) -> Self {
        let progress = ReadProgress::default();
        progress.reset(documents.len() as u64);
        let producer_progress = progress.clone();
        let producer: Producer = Box::new(move |sender| {
            let mut batcher = sender.create_batcher(Ok);
            for document in documents {
                let document = document?;
                producer_progress.advance(1);
                batcher.push(document.text.len(), document)?;
            }
            batcher.flush()
        });
        Self::from_opened(name.to_owned(), progress, OpenedInput::new(CorpusDescription::default(), producer))
    }

    /// The name of this corpus in messages.
    pub fn get_name(&self) -> &str {
        &self.name
    }

    /// The format, the columns and their roles.
    pub fn get_description(&self) -> &CorpusDescription {
        &self.description
    }

    /// A handle with which any thread can observe the reading.
    pub fn get_progress(&self) -> ReadProgress {
        self.progress.clone()
    }

    /// Streams the documents in batches of about 256 KB, in bounded memory.
    ///
    /// Parsing and `work` run on all cores, each thread with its own state from `init`. `sink` gets
    /// the results in input order, without waiting for a slow pipe to fill a batch. The first error
    /// in input order is returned at once, even if the pipe is still open. Otherwise the threads'
    /// states are returned.
    pub fn process_batches<S: Send, T: Send>(
        self,
        init: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, Vec<Document>) -> Result<T> + Sync,
        sink: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<Vec<S>> {
        let sample_and_work = |state: &mut S, documents: Vec<Document>| {
            if let Some(mut sample) = self.language_sample.as_ref().and_then(|sample| sample.lock().ok()) {
                documents.iter().for_each(|document| sample.add_document(document));
            }
            work(state, documents)
        };
        pipeline::run_pipeline(self.producer, init, sample_and_work, sink)
    }

    /// Copies of the first `count` documents, or of all if there are fewer. They stay in the stream.
    pub fn peek_documents(&mut self, count: usize) -> Result<Vec<Document>> {
        let mut documents = Vec::new();
        pipeline::peek_batches(&mut self.producer, |batch| {
            documents.extend(batch.iter().take(count - documents.len()).cloned());
            if documents.len() < count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        Ok(documents)
    }

    /// Copies of the first batch only, so as not to block on a slow pipe.
    pub(crate) fn peek_batch(&mut self) -> Result<Vec<Document>> {
        let mut documents = Vec::new();
        pipeline::peek_batches(&mut self.producer, |batch| {
            documents = batch.to_vec();
            ControlFlow::Break(())
        })?;
        Ok(documents)
    }

    /// `configured`, or else the language of most documents. A file is not read twice for it, unless its start is misleading.
    pub(crate) fn predict_language(&mut self, configured: Option<Language>) -> Result<LanguagePrediction> {
        if let Some(language) = configured.or(self.verified_language) {
            return Ok(LanguagePrediction { language, verification: None });
        }
        let max_bytes =
            if self.rereadable.is_some() { pipeline::BATCH_BYTES } else { MAX_LANGUAGE_PEEK_BYTES };
        let mut sample = LanguageSample::default();
        let mut byte_count = 0;
        let is_complete = pipeline::peek_batches(&mut self.producer, |batch| {
            batch.iter().for_each(|document| sample.add_document(document));
            byte_count += batch.iter().map(count_document_bytes).sum::<usize>();
            if byte_count < max_bytes { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        let verification =
            self.rereadable.clone().filter(|_| !is_complete).map(|rereadable| LanguageVerification {
                sample: Arc::clone(self.language_sample.insert(Arc::default())),
                rereadable,
            });
        Ok(LanguagePrediction { language: sample.detect_language(), verification })
    }

    /// Whether each document has its own set of columns, as in JSON.
    pub(crate) fn has_dynamic_schema(&self) -> bool {
        self.has_dynamic_schema
    }

    /// All the documents, in input order.
    pub fn collect_documents(self) -> Result<Vec<Document>> {
        let mut documents = Vec::new();
        self.for_each(|document| documents.push(document))?;
        Ok(documents)
    }

    /// A seeded uniform sample of `count` documents, in input order. Only the sample is kept in memory.
    pub fn sample_documents(self, count: usize) -> Result<Self> {
        let name = self.name.clone();
        let description = self.description.clone();
        let mut rng = fastrand::Rng::with_seed(SAMPLE_SEED);
        let mut reservoir = Vec::new();
        let mut index = 0;
        self.for_each(|document| {
            if reservoir.len() < count {
                reservoir.push((index, document));
            } else if let Some(slot) = reservoir.get_mut(rng.u64(..=index) as usize) {
                *slot = (index, document);
            }
            index += 1;
        })?;
        reservoir.sort_unstable_by_key(|(index, _)| *index);
        let documents = reservoir.into_iter().map(|(_, document)| document).collect();
        Ok(Self { description, ..Self::from_documents(&name, documents) })
    }

    /// Visits the documents until they exceed `max_bytes`, and returns whether that was all of them.
    pub(super) fn visit_prefix(
        self,
        max_bytes: usize,
        mut visit: impl FnMut(Document) + Send,
    ) -> Result<bool> {
        let mut byte_count = 0;
        let sink = |batch: Vec<Document>| {
            for document in batch {
                if byte_count > max_bytes {
                    return Err(Error::Cancelled);
                }
                byte_count += count_document_bytes(&document);
                visit(document);
            }
            Ok(())
        };
        match self.process_batches(|| (), |(), batch| Ok(batch), sink) {
            Err(Error::Cancelled) => Ok(false),
            result => result.map(|_| true),
        }
    }

    fn for_each(self, mut visit: impl FnMut(Document) + Send) -> Result<()> {
        let sink = |batch: Vec<Document>| {
            batch.into_iter().for_each(&mut visit);
            Ok(())
        };
        self.process_batches(|| (), |(), batch| Ok(batch), sink).map(drop)
    }
}

fn count_document_bytes(document: &Document) -> usize {
    document.text.len() + limits::RECORD_OVERHEAD_BYTES
}
