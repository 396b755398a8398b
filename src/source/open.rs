//! Opens a model file, or builds a corpus's model through the cache.

use std::path::Path;
use std::sync::Arc;

use super::cache::Cache;
use crate::corpus::{Column, Corpus, Document, FieldRole, Input, ReadOptions, compute_fingerprint};
use crate::embeddings::{EmbeddingChoice, find_local_fingerprint, load_table};
use crate::ids::SourceIndex;
use crate::model::{METHOD_REVISION, Model, ModelOptions, PassageChoice};
use crate::progress::{Progress, ProgressResult};
use crate::storage::ron_file;
use crate::{Error, Result};

const DEMO: Input =
    Input::Embedded { name: "city-reports.jsonl", bytes: include_bytes!("../../corpora/city-reports.jsonl") };

/// A corpus or a model file, with the options for reading it and for its model.
#[derive(Clone, Debug)]
pub struct Source {
    /// The path or stream.
    pub input: Input,
    /// How to read a corpus.
    pub read: ReadOptions,
    /// If a model file has other options, a new model is built from its texts.
    pub options: ModelOptions,
}

/// The result of opening a source.
#[derive(Clone)]
pub struct LoadedModel {
    /// The model.
    pub model: Arc<Model>,
    /// A hash of the source's content. Empty for a pipe.
    pub fingerprint: String,
    /// A message about files of the corpus that were skipped.
    pub warning: Option<String>,
}

impl Source {
    /// The corpus or model at `path`, or standard input for `-`, with default options or the model's own.
    pub fn at(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let input = if path == "-" { Input::Stdin } else { Input::Path(path.to_owned()) };
        let mut source = Self { input, ..Self::demo() };
        source.options.passages = PassageChoice::Auto;
        source.options.embeddings = EmbeddingChoice::from_environment();
        if let Some(model) = source.open_model_file()? {
            source.options = model.get_options().clone();
        }
        Ok(source)
    }

    /// The bundled corpus of model-written reports to a city.
    pub fn demo() -> Self {
        Self { input: DEMO, read: ReadOptions::default(), options: ModelOptions::default() }
    }

    /// Starts reading the documents.
    pub fn corpus(&self) -> Result<Corpus> {
        let Some(model) = self.open_model_file()? else { return Corpus::open(&self.input, &self.read) };
        let keep_columns = self.read.keep_columns;
        let documents =
            model.get_sources().iter().map(move |source| read_document(&model, source, keep_columns));
        let mut corpus = Corpus::from_stream(&self.input.to_string(), documents);
        corpus.origin = self.input.to_origin();
        Ok(corpus)
    }

    /// Opens the model, from the user's cache if this content has been built with these options before.
    pub fn open<R: ProgressResult>(&self, progress: Progress<R>) -> Result<LoadedModel> {
        self.open_with(Cache::from_environment()?.as_ref(), progress)
    }

    /// Opens the model with another cache, or with none.
    pub fn open_with<R: ProgressResult>(
        &self,
        cache: Option<&Cache>,
        progress: Progress<R>,
    ) -> Result<LoadedModel> {
        let fingerprint = match self.open_model_file()? {
            Some(model) => {
                let fingerprint = format!("{:016x}", model.get_fingerprint());
                if *model.get_options() == self.options {
                    return Ok(LoadedModel { model: Arc::new(model), fingerprint, warning: None });
                }
                fingerprint
            }
            None => self.hash_input(cache)?,
        };
        let cache = cache.filter(|_| matches!(self.input, Input::Path(_)) && !fingerprint.is_empty());
        let mut warning = None;
        let mut open_corpus = || {
            self.corpus().inspect(|corpus| warning = corpus.get_progress().get_warning().map(String::from))
        };
        let model = if let Some(cache) = cache
            && let key = self.build_cache_key(&fingerprint)
            && let Some(path) = cache.prepare_path(&key)
        {
            // A model that was built offline is replaced as soon as the vectors can be loaded.
            let report = |stage, fraction| progress(stage, fraction).into_result();
            let is_current = |model: &Model| {
                model.get_embedding_failure().is_none()
                    || load_table(&self.options.embeddings, &report).is_err()
            };
            match cache.open_model(&path).filter(is_current) {
                // Skipped files do not change a directory's fingerprint, so list them again.
                Some(model) if matches!(&self.input, Input::Path(path) if path.is_dir()) => {
                    open_corpus().map(|_| model)?
                }
                Some(model) => model,
                None => 'build: {
                    let model = match Model::build_file(open_corpus()?, &self.options, &path, progress) {
                        Err(error) if is_io_error_at(&error, &path) => {
                            break 'build Model::build(open_corpus()?, &self.options, progress)?;
                        }
                        result => result?,
                    };
                    // If the corpus changed while it was read, the entry would be served for other content.
                    let is_valid =
                        self.open_model_file()?.is_some() || self.hash_input(Some(cache))? == fingerprint;
                    cache.commit_and_evict(&path, is_valid);
                    // The build may have downloaded the vectors, whose fingerprint is part of the key.
                    cache.rename_entry(&path, &self.build_cache_key(&fingerprint));
                    model
                }
            }
        } else {
            Model::build(open_corpus()?, &self.options, progress)?
        };
        Ok(LoadedModel { model: Arc::new(model.with_origin(self.input.to_origin())), fingerprint, warning })
    }

    /// [`open_with`](Self::open_with) for a long-running program. A model file of up to 512 MB is copied into
    /// memory, so that overwriting the file has no effect.
    pub fn open_isolated<R: ProgressResult>(
        &self,
        cache: Option<&Cache>,
        progress: Progress<R>,
    ) -> Result<LoadedModel> {
        let mut loaded = self.open_with(cache, progress)?;
        if let Input::Path(path) = &self.input
            && Model::is_model_file(path)
            && let Some(copy) = loaded.model.copy_to_memory(path)?
        {
            loaded.model = Arc::new(copy);
        }
        Ok(loaded)
    }

    fn hash_input(&self, cache: Option<&Cache>) -> Result<String> {
        let hash_file =
            || Ok(compute_fingerprint(&self.input)?.map_or_default(|hash| format!("{hash:032x}")));
        match (&self.input, cache) {
            (Input::Path(path), Some(cache)) => cache.memoize_hash(path, hash_file),
            _ => hash_file(),
        }
    }

    /// Everything that determines the model, including the file's extension, which selects its format.
    fn build_cache_key(&self, fingerprint: &str) -> String {
        let name = self.input.to_string().to_lowercase();
        let extension =
            Path::new(name.trim_end_matches(".gz")).extension().unwrap_or_default().to_string_lossy();
        let version = env!("CARGO_PKG_VERSION");
        let vectors = find_local_fingerprint(&self.options.embeddings);
        ron_file::to_text(&(
            version,
            METHOD_REVISION,
            fingerprint,
            vectors,
            extension,
            &self.read,
            &self.options,
        ))
    }

    fn open_model_file(&self) -> Result<Option<Model>> {
        let Input::Path(path) = &self.input else { return Ok(None) };
        let is_model = Model::is_model_file(path) || path.extension().is_some_and(|suffix| suffix == "tdcs");
        is_model.then(|| Model::open(path)).transpose()
    }
}

/// Whether the system refused to write `path`, as when its disk is full.
fn is_io_error_at(error: &Error, path: &Path) -> bool {
    let is_at_path =
        matches!(error, Error::Located { location, .. } if location.ends_with(&*path.to_string_lossy()));
    is_at_path && matches!(error.get_cause(), Error::Io(_))
}

fn read_document(model: &Model, source: SourceIndex, keep_columns: bool) -> Result<Document> {
    let documents = model.get_documents();
    let metadata = model.get_metadata();
    let sources = model.get_sources();
    let index = sources.get_units(source)[0];
    let mut document = Document::new(sources.get_id(source), sources.get_text(source)?);
    document.labels = documents.get_document_labels(index).map(String::from).collect();
    document.has_empty_label_list = document.labels.is_empty() && documents.is_labeled(index);
    document.split = documents.get_split(index);
    document.fields = metadata.read_fields(source.to_usize())?;
    if keep_columns {
        let Document { labels, split, text, .. } = &document;
        let cells = [("label", labels.join("; ")), ("split", split.as_str().into()), ("text", text.clone())];
        document.columns =
            cells.map(|(name, value)| Column { name: name.into(), value: value.into() }).into();
        let others = document.fields.iter().filter(|field| field.role == FieldRole::Other);
        document
            .columns
            .extend(others.map(|field| Column { name: field.name.into(), value: field.value.into() }));
    }
    Ok(document)
}
