//! Modal overlays, which cover a view and receive its keys.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ops::Range;

use tui_input::Input;

use super::action::{Action, PromptKind};
use super::cursor::{Cursor, Scroll, wrap_index};
use super::file_picker::FilePicker;
use crate::Result;
use crate::ids::DocumentIndex;
use crate::model::{Filter, Model};

pub enum Overlay {
    Prompt(Prompt),
    Menu(Menu),
    FilePicker(FilePicker),
    Preview(Preview),
    Help(Scroll),
    Viewer(DocumentViewer),
    Concordance(Concordance),
}

#[derive(Clone, PartialEq)]
pub struct Suggestion {
    pub text: String,
    pub detail: String,
}

impl Suggestion {
    pub fn new(text: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { text: text.into(), detail: detail.into() }
    }
}

pub struct Prompt {
    pub kind: PromptKind,
    pub input: Input,
    /// The value that Enter submits while `input` is empty.
    pub default_value: String,
    pub suggestions: Vec<Suggestion>,
    pub selected_index: Option<usize>,
    /// Why the last submitted value was rejected.
    pub error: Option<String>,
}

impl Prompt {
    pub fn is_for_path(&self) -> bool {
        matches!(
            self.kind,
            PromptKind::Open
                | PromptKind::Corpus
                | PromptKind::Import
                | PromptKind::Marks
                | PromptKind::Export(_)
        )
    }

    /// Splits the input before the part that a suggestion replaces: the last file name, or the last word.
    pub fn split_input(&self) -> (&str, &str) {
        let input = self.input.value();
        if self.is_for_path() {
            return input.split_at(input.rfind(std::path::is_separator).map_or(0, |offset| offset + 1));
        }
        if self.kind == PromptKind::Filter {
            return input.split_at(Filter::find_last_condition(input));
        }
        let word = input.rsplit([',', ';', ' ', '"']).next().unwrap_or(input);
        input.split_at(input.len() - word.trim_start_matches(['-', '=', '(']).len())
    }

    /// The incomplete word that the vocabulary can complete.
    pub fn get_word_prefix(&self) -> Option<&str> {
        use PromptKind::*;
        let is_for_words = matches!(self.kind, Keywords | Keyword(_) | Rule(_) | Vocabulary | StopWords);
        Some(self.split_input().1).filter(|prefix| is_for_words && !prefix.is_empty())
    }

    pub fn complete_input(&self, suggestion_index: usize) -> String {
        [self.split_input().0, &self.suggestions[suggestion_index].text].concat()
    }
}

pub struct Menu {
    pub title: String,
    pub note: String,
    pub items: Vec<MenuItem>,
    /// The filter text of a long menu. A short menu has a shortcut key for each item instead.
    pub filter: Option<String>,
    pub cursor: Cursor,
}

pub struct MenuItem {
    pub key: Option<char>,
    pub name: String,
    pub detail: String,
    pub action: Action,
}

impl MenuItem {
    pub fn new(
        key: impl Into<Option<char>>,
        name: impl ToString,
        detail: impl ToString,
        action: Action,
    ) -> Self {
        Self { key: key.into(), name: name.to_string(), detail: detail.to_string(), action }
    }
}

impl Menu {
    pub fn new(title: &str, note: impl ToString, items: impl IntoIterator<Item = MenuItem>) -> Self {
        let items = Vec::from_iter(items);
        let filter = items.iter().all(|item| item.key.is_none()).then(String::new);
        Self { title: title.to_owned(), note: note.to_string(), items, filter, cursor: Cursor::default() }
    }

    pub fn with_selection(mut self, action: Action) -> Self {
        self.cursor.set_index(self.items.iter().position(|item| item.action == action).unwrap_or(0));
        self
    }

    /// The items that contain every word of the filter, those that do so in their name first.
    pub fn get_visible_items(&self) -> Vec<&MenuItem> {
        let filter = self.filter.as_deref().unwrap_or_default().to_lowercase();
        let has_words = |text: &str| {
            let text = spell_out_symbols(&text.to_lowercase());
            filter.split_whitespace().all(|word| text.contains(word))
        };
        let items = self.items.iter().filter(|item| has_words(&format!("{} {}", item.name, item.detail)));
        let mut items = Vec::from_iter(items);
        items.sort_by_cached_key(|item| (item.name.to_lowercase() != filter, !has_words(&item.name)));
        items
    }
}

/// Few keyboards have Greek letters.
fn spell_out_symbols(text: &str) -> String {
    text.replace('λ', "λ lambda").replace('δ', "δ delta")
}

/// How the session's corpus is read. No model is loaded while it is open.
#[derive(Default)]
pub struct Preview {
    /// The selected column. `None` until the first rows are read.
    pub cursor: Option<Cursor>,
}

impl Preview {
    pub fn get_selected_index(&self, column_count: usize) -> usize {
        self.cursor.as_ref().map_or(0, |cursor| cursor.get_index(column_count))
    }
}

/// A word's occurrences, each in its context.
#[derive(Default)]
pub struct Concordance {
    pub word: String,
    pub cursor: Cursor,
    /// The word's position in each document that has been drawn.
    pub span_cache: RefCell<HashMap<DocumentIndex, Range<usize>>>,
}

/// The byte range of each line of a text, wrapped at `width`.
#[derive(Default)]
pub struct WrapCache {
    pub width: usize,
    pub lines: Vec<Range<usize>>,
}

#[derive(Default)]
pub struct DocumentViewer {
    pub document: DocumentIndex,
    pub scroll: Scroll,
    /// The byte ranges that the search found.
    pub hits: Vec<Range<usize>>,
    pub hit_index: usize,
    /// A byte offset that the next frame scrolls to.
    pub reveal_offset: Cell<Option<usize>>,
    /// Whether the text has been scrolled to its evidence.
    pub is_positioned: Cell<bool>,
    pub wrap_cache: RefCell<WrapCache>,
}

/// The part of a whole document that a viewer shows.
pub struct ViewerText<'a> {
    pub text: &'a str,
    /// The bytes of the viewed passage, or of all of `text` in a model without passages.
    pub passage: Range<usize>,
    pub is_truncated: bool,
}

impl DocumentViewer {
    /// Only this much of a text is shown and searched. The whole text is scored.
    pub const MAX_BYTES: usize = 1 << 20;

    pub fn new(document: DocumentIndex) -> Self {
        Self { document, ..Self::default() }
    }

    pub fn read_text<'a>(&self, model: &'a Model) -> Result<ViewerText<'a>> {
        let passage = model.get_sources().get_passage(self.document);
        let whole_text = model.get_sources().get_text(passage.source)?;
        let start =
            whole_text.floor_char_boundary(passage.byte_range.start.saturating_sub(Self::MAX_BYTES / 2));
        let end = whole_text.floor_char_boundary(start + Self::MAX_BYTES);
        Ok(ViewerText {
            text: &whole_text[start..end],
            passage: passage.byte_range.start - start..passage.byte_range.end.min(end) - start,
            is_truncated: end < whole_text.len(),
        })
    }

    pub fn set_hits(&mut self, hits: Vec<Range<usize>>) {
        self.hits = hits;
        self.hit_index = 0;
        self.cycle_hit(0);
    }

    pub fn cycle_hit(&mut self, step: isize) {
        self.hit_index = wrap_index(self.hit_index, step, self.hits.len());
        self.reveal_offset.set(self.hits.get(self.hit_index).map(|hit| hit.start));
    }
}
