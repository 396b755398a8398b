//! The state of the screen, which is neither saved nor undone.

use std::sync::Arc;

use super::columns::ColumnChoices;
use crate::ids::DocumentIndex;
use crate::session::Rule;
use crate::workbench::cursor::Cursor;
use crate::workbench::overlay::{DocumentViewer, Menu, Overlay, Prompt};
use crate::workbench::page::{DocumentFilter, Page, Pane};
use crate::workbench::queries::TopicResult;

/// A message that is shown until the next key.
pub struct StatusMessage {
    pub text: String,
    pub is_warning: bool,
}

/// An action that runs when a pending query result arrives.
#[derive(Clone, Copy, PartialEq)]
pub enum DeferredAction {
    ApplyTunedParameters,
    GoToUnmarked,
    GoToThreshold,
    /// Warns if a keyword at or after this index matches no document.
    ReportUnknownKeyword(usize),
    /// The rules of this kind from this index.
    ReportRules(Rule, usize),
}

pub struct UiState {
    pub page: &'static Page,
    pub focus: Pane,
    pub is_zoomed: bool,
    /// The last one receives the keys.
    pub overlays: Vec<Overlay>,
    cursors: [Cursor; Pane::COUNT],
    /// The selected half-step: 2r is the solve of round r, and 2r + 1 its feedback. `None` is the last.
    pub half_step: Option<usize>,
    pub filter: DocumentFilter,
    pub columns: ColumnChoices,
    /// The result whose order the document list keeps while its documents are marked.
    pub held_result: Option<Arc<TopicResult>>,
    /// The document in the Mark or Check page.
    pub review_viewer: DocumentViewer,
    pub skipped_candidates: Vec<DocumentIndex>,
    /// Whether the last action was a step, whose effect replaces the suggested next step.
    pub shows_change: bool,
    pub status: Option<StatusMessage>,
    pub deferred_action: Option<DeferredAction>,
}

impl UiState {
    pub fn new(page: &'static Page) -> Self {
        Self {
            page,
            focus: page.panes[0],
            is_zoomed: false,
            overlays: Vec::new(),
            cursors: Default::default(),
            half_step: None,
            filter: DocumentFilter::All,
            columns: ColumnChoices::default(),
            held_result: None,
            review_viewer: DocumentViewer::default(),
            skipped_candidates: Vec::new(),
            shows_change: false,
            status: None,
            deferred_action: None,
        }
    }

    pub fn get_cursor(&self, pane: Pane) -> &Cursor {
        &self.cursors[pane as usize]
    }

    pub fn get_cursor_mut(&mut self, pane: Pane) -> &mut Cursor {
        &mut self.cursors[pane as usize]
    }

    /// Whether the open screen or the preview is shown.
    pub fn is_opening(&self) -> bool {
        self.overlays.iter().any(|overlay| matches!(overlay, Overlay::FilePicker(_) | Overlay::Preview(_)))
    }

    pub fn get_prompt_mut(&mut self) -> Option<&mut Prompt> {
        if let Some(Overlay::Prompt(prompt)) = self.overlays.last_mut() { Some(prompt) } else { None }
    }

    pub fn show_menu(&mut self, menu: Menu) {
        self.overlays.push(Overlay::Menu(menu));
    }

    pub fn show_status(&mut self, text: impl ToString) {
        self.status = Some(StatusMessage { text: text.to_string(), is_warning: false });
    }

    pub fn show_warning(&mut self, text: impl ToString) {
        self.status = Some(StatusMessage { text: text.to_string(), is_warning: true });
    }

    pub fn show_page(&mut self, page: &'static Page) {
        if self.page.follows_threshold {
            self.get_cursor_mut(Pane::Documents).set_index(0);
        }
        self.page = page;
        self.focus = page.panes[0];
        self.is_zoomed = false;
        if page.follows_threshold {
            self.filter = DocumentFilter::All;
            self.deferred_action = Some(DeferredAction::GoToThreshold);
        }
    }

    /// Resets the selections that belonged to another topic.
    pub fn reset_selections(&mut self) {
        self.half_step = None;
        self.filter = DocumentFilter::All;
        self.skipped_candidates.clear();
        for pane in [Pane::Keywords, Pane::Terms, Pane::Concepts, Pane::Documents, Pane::Changes] {
            self.get_cursor_mut(pane).set_index(0);
        }
    }
}
