//! The loaded model, and the job that loads the one that the session describes.

use std::path::PathBuf;
use std::sync::Arc;

use crate::Error;
use crate::corpus::ReadOptions;
use crate::model::ModelOptions;
use crate::session::Session;
use crate::source::LoadedModel;
use crate::topic::Distiller;
use crate::workbench::jobs::AsyncQuery;

/// The part of a session that determines its model.
#[derive(Clone, PartialEq)]
pub struct ModelKey {
    corpus: Option<PathBuf>,
    read_options: ReadOptions,
    model_options: ModelOptions,
}

impl ModelKey {
    pub fn from_session(session: &Session) -> Self {
        let Session { corpus, read_options, model_options, .. } = session;
        Self {
            corpus: corpus.clone(),
            read_options: read_options.clone(),
            model_options: model_options.clone(),
        }
    }

    pub fn apply_to(self, session: &mut Session) {
        session.corpus = self.corpus;
        session.read_options = self.read_options;
        session.model_options = self.model_options;
    }
}

#[derive(Default)]
pub struct ModelLoader {
    pub query: AsyncQuery<ModelKey, LoadedModel>,
    pub loaded_key: Option<ModelKey>,
    distiller: Option<Arc<Distiller>>,
    pub fingerprint: String,
    /// The error of the last attempt, while an overlay asks the user to correct it.
    pub error: Option<Error>,
}

impl ModelLoader {
    pub fn from_model(key: ModelKey, loaded: LoadedModel) -> Self {
        let distiller = Some(Arc::new(Distiller::new(loaded.model)));
        Self { loaded_key: Some(key), distiller, fingerprint: loaded.fingerprint, ..Self::default() }
    }

    pub fn get_distiller(&self) -> Option<&Arc<Distiller>> {
        self.distiller.as_ref()
    }

    pub fn is_loading(&self, session: &Session) -> bool {
        self.loaded_key.as_ref() != Some(&ModelKey::from_session(session))
    }

    /// Allows another attempt with the same key.
    pub fn reset_query(&mut self) {
        self.query = AsyncQuery::default();
        self.error = None;
    }
}
