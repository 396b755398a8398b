//! An open session: its undo history and the state of its file.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::file::Session;
use super::history::History;
use super::paths::resolve_path;
use crate::error::SessionError;
use crate::model::{LinkSummary, Model};
use crate::source::Source;
use crate::{Error, Result};

/// A session file when it was last read or written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Home")]
pub(super) struct FileState {
    pub path: PathBuf,
    hash: u64,
}

impl FileState {
    fn from_path(path: &Path) -> Result<Self> {
        Ok(Self { path: resolve_path(path)?, hash: xxh3_64(&fs::read(path).map_err(Error::from_io(path))?) })
    }
}

/// An open session. Every edit can be undone, and a save detects concurrent changes to the file.
pub struct Workspace {
    pub(super) history: History<Session>,
    /// The last saved state, or else the initial one.
    saved: Session,
    pub(super) file_state: Option<FileState>,
}

impl Workspace {
    /// Starts from a session that has no file.
    pub fn new(session: Session) -> Self {
        Self { saved: session.clone(), history: History::new(session), file_state: None }
    }

    /// Opens a session file.
    pub fn open(path: &Path) -> Result<Self> {
        // Hashed first, so that a write between the two reads counts as a concurrent change.
        let file_state = Some(FileState::from_path(path)?);
        Ok(Self { file_state, ..Self::new(Session::load(path)?) })
    }

    /// Opens a session file, or starts a session on a corpus or model.
    pub fn from_path(path: &Path) -> Result<Self> {
        if Session::is_ron_file(path) {
            return Self::open(path);
        }
        let session = Session::new(&Source::at(path)?)?;
        path.metadata().map_err(Error::from_io(path))?;
        Ok(Self::new(session))
    }

    /// The current state of the session.
    pub fn get_session(&self) -> &Session {
        &self.history.current
    }

    /// The session, for a change that needs no undo step, such as selecting a topic.
    pub fn get_session_mut(&mut self) -> &mut Session {
        &mut self.history.current
    }

    /// The session's file, if it has one.
    pub fn get_path(&self) -> Option<&Path> {
        self.file_state.as_ref().map(|state| state.path.as_path())
    }

    /// Whether there are unsaved changes, other than to `current_index`.
    pub fn is_unsaved(&self) -> bool {
        let current = self.get_session();
        let has_new_source =
            current.corpus != self.saved.corpus || current.read_options != self.saved.read_options;
        current.topics != self.saved.topics
            || current.is_exclusive != self.saved.is_exclusive
            || current.model_options != self.saved.model_options
            || self.file_state.is_some() && has_new_source
    }

    /// Applies `edit` as one undo step. If it fails or leaves a parameter out of range, nothing changes.
    pub fn edit_session(
        &mut self,
        name: impl Into<String>,
        edit: impl FnOnce(&mut Session) -> Result<()>,
    ) -> Result<()> {
        let mut next = self.get_session().clone();
        edit(&mut next)?;
        next.get_topic().definition.validate_parameters()?;
        self.history.push_state(name.into(), next);
        Ok(())
    }

    /// [`Session::link_annotations`] without an undo step. It is not an unsaved change: reopening repeats it.
    pub fn link_annotations(&mut self, model: &Model, fingerprint: &str) -> Result<LinkSummary> {
        let session = &mut self.history.current;
        let is_saved = session.topics == self.saved.topics;
        let summary = session.link_annotations(model, fingerprint, session.assess_ids(fingerprint))?;
        if is_saved {
            self.saved.topics.clone_from(&session.topics);
        }
        Ok(summary)
    }

    /// Reverts the last edit, and returns its name.
    pub fn undo(&mut self) -> Option<String> {
        self.history.undo()
    }

    /// Reapplies the last undone edit, and returns its name.
    pub fn redo(&mut self) -> Option<String> {
        self.history.redo()
    }

    /// Whether `path` is this session's file.
    pub fn is_saved_at(&self, path: &Path) -> bool {
        self.get_path().is_some_and(|own_path| resolve_path(path).is_ok_and(|path| path == own_path))
    }

    /// Whether saving to `path` would replace anything but what this workspace last read or wrote there.
    pub fn would_overwrite(&self, path: &Path) -> bool {
        path.is_file() && FileState::from_path(path).ok() != self.file_state
    }

    /// Saves to `path`, which becomes the session's file, with the `fingerprint` of the corpus in use.
    /// Fails if it [`would_overwrite`](Self::would_overwrite), unless `overwrite` is set.
    pub fn save(&mut self, path: &Path, fingerprint: &str, overwrite: bool) -> Result<()> {
        if !overwrite && self.would_overwrite(path) {
            return Err(Error::located(path.display(), SessionError::WriteConflict));
        }
        let mut session = self.get_session().clone();
        session.fingerprint = fingerprint.to_owned();
        session.save(path)?;
        self.file_state = Some(FileState::from_path(path)?);
        self.history.current = session.clone();
        self.saved = session;
        Ok(())
    }
}
