//! Everything that a key, a click or a menu item can do.

use ratatui::layout::Rect;

use super::cursor::Motion;
use super::page::{Page, Pane};
use super::scope::Scope;
use crate::error::ColumnRole;
use crate::ids::LabelId;
use crate::metadata::DateOrder;
use crate::model::Space;
use crate::session::Rule;
use crate::text::Language;
use crate::topic::Method;

/// The values of the λ and δ sliders.
pub const LAMBDA_STOPS: [f32; 18] =
    [0.0, 0.005, 0.01, 0.02, 0.03, 0.04, 0.06, 0.08, 0.1, 0.12, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.65, 0.8];
pub const DELTA_STOPS: [usize; 12] = [0, 1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50];

pub struct ClickRegion {
    pub area: Rect,
    pub action: Action,
}

/// An `isize` is a direction: −1 or +1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[rustfmt::skip]
pub enum Action {
    // Navigation
    ShowHelp,
    Back,
    /// Shows the first page of the view with this index or, from within it, the next page.
    ShowView(usize),
    ShowPage(&'static Page),
    /// Shows the page on which the scope is active. An action of the page is then performed, and an action on a
    /// pane's selection only has its key displayed.
    RevealCommand(Scope, &'static Action),
    TakeNextStep,
    CyclePane(isize),
    ToggleZoom,
    MoveCursor(Motion),
    /// With the index of the clicked row, if any.
    ClickPane(Pane, Option<usize>),
    ToggleMouse,
    Suspend,
    Quit,
    /// Quits immediately, leaving unsaved work in the recovery file.
    Interrupt,

    // Overlays
    OpenPrompt(PromptKind),
    OpenMenu(MenuKind),
    Accept,
    Complete,
    ClickOverlayRow(usize),

    // Opening
    /// Asks first if work is unsaved.
    RequestFilePicker,
    ShowFilePicker,
    ListParentDirectory,
    ShowPreview,
    ToggleRole(ColumnRole),

    // Keywords and terms
    EditWord,
    RemoveWord,
    StepConfidence(isize),
    FlipSign,
    PromoteWord { is_negative: bool },
    BanWord,
    ShowConcordance,
    BrowseConcept,
    ToggleConcept,
    TopicFromConcept,

    // Settings
    StepLambda(isize),
    StepDelta(isize),
    StepThreshold(isize),
    StepRound(isize),
    StepGrid { lambda: isize, delta: isize },
    Tune,
    SetParameters { lambda: Option<f32>, delta: Option<usize> },
    SetThreshold(Option<f32>),
    AlignThreshold,
    SetMethod(Method),
    SetLabel(LabelSelection),
    SetLanguage(Option<Language>),
    SetSpace(Space),

    // Documents
    OpenViewer,
    StepDocument(isize),
    CycleHit(isize),
    Mark(Option<bool>),
    Judge(Option<bool>),
    SkipCandidate,
    ClearMarks,
    ConfirmIds,
    GoToThreshold,
    CycleFilter,
    TopicFromDocument,
    CopyText,

    Columns(ColumnAction),

    // Topics
    NewTopic,
    DuplicateTopic,
    DeleteTopic,
    CycleTopic(isize),
    SelectTopic(usize),
    Pin,
    Unpin,
    RevertToPin,
    Codebook(CodebookAction),

    // Session
    Undo,
    Redo,
    Save { then_quit: bool },
    ConfirmOverwrite,
    DiscardAndQuit,
    RestoreOrphan,
    DiscardOrphan,
}

impl Action {
    /// Whether the user takes this action in order to see what it changes in the topic.
    pub fn is_step(self) -> bool {
        use Action::*;
        matches!(
            self,
            StepLambda(_)
                | StepDelta(_)
                | StepRound(_)
                | StepGrid { .. }
                | SetParameters { .. }
                | ToggleConcept
        )
    }
}

/// A `side` is 0 or 1: the first or the second topic of the selected confused pair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CodebookAction {
    ToggleExclusive,
    AdoptProposal,
    OfferSeparatingWords,
    AddSeparatingWord { side: usize, word_index: usize },
    AssignDocument { side: usize },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PromptKind {
    Keywords,
    /// Edits the keyword with this index.
    Keyword(usize),
    Rule(Rule),
    Vocabulary,
    Search,
    Lambda,
    Delta,
    Threshold,
    StopWords,
    ConceptCount,
    PassageLength,
    Name,
    SampleSize,
    Embeddings,
    Open,
    Corpus,
    Import,
    Marks,
    Filter,
    Export(ExportKind),
}

pub struct PromptText {
    pub title: &'static str,
    pub hint: &'static str,
}

impl PromptKind {
    #[rustfmt::skip]
    pub fn get_text(self) -> PromptText {
        const SYNTAX: &str = "Commas between them: car, world cup, engin*, price:0.5, -bike";
        let (title, hint) = match self {
            Self::Keywords => ("Add keywords", SYNTAX),
            Self::Keyword(_) => ("Edit the keyword", SYNTAX),
            Self::Rule(Rule::Require) => ("Require", "Only documents with this word, phrase or prefix* can match."),
            Self::Rule(Rule::Exclude) => ("Exclude", "No document with this word, phrase or prefix* can match."),
            Self::Rule(Rule::Ban) => ("Ban", "The word carries no weight, and feedback may not add it."),
            Self::Vocabulary => ("Search the vocabulary", "Enter shows a word, phrase or prefix* in context."),
            Self::Search => ("Search this document", "A word in any inflection, a phrase, or plain letters."),
            Self::Lambda => ("λ, sparsity", "From 0 (every concept) to 1 (none). Empty for the default."),
            Self::Delta => ("δ, words added in each round", "0 turns feedback off. Empty for the default."),
            Self::Threshold => ("Threshold", "The score from which a document matches. Empty for automatic."),
            Self::StopWords => ("Your stop words", "Commas between them. A change builds the model again."),
            Self::ConceptCount => ("Number of concepts", "Empty for the default. A change builds the model again."),
            Self::PassageLength => ("Words in a passage", "A number, none or auto. Marks on other passages are set aside."),
            Self::Name => ("Name the topic", "Scores and exports go by this name."),
            Self::SampleSize => ("Number of documents", "Read only a random sample of this many. Empty for all."),
            Self::Embeddings => ("Pretrained word vectors", "auto, none, a hub name or a directory. A change builds the model again."),
            Self::Open => ("Open", "The path of a corpus, a session or a model."),
            Self::Corpus => ("Where is the corpus?", "A file, a directory or a model. Marks follow their documents' ids."),
            Self::Marks => ("Import marks", "A table with id and relevant, a column of yes and no, or COLUMN=VALUE."),
            Self::Import => ("Import a codebook or a topic file", "A table (CSV, xlsx) with the columns name and keywords, or a .ron file."),
            Self::Export(ExportKind::Session { .. }) => ("Save the session as", "Open it again with: tdcs FILE"),
            Self::Filter => ("Filter lists and counts", "As in: district=Harbour|Old Town AND date>=2025-07. Empty for none."),
            Self::Export(ExportKind::Report { .. } | ExportKind::Workbook) => ("Write the report to", "A page (.html), or every row with its matches (.xlsx or .csv)."),
            Self::Export(ExportKind::Topic) => ("Write the topic to", "Score new text with: tdcs score -t FILE CORPUS"),
            Self::Export(ExportKind::Codebook) => ("Write the codebook to", "Score new text with: tdcs score -t FILE CORPUS"),
            Self::Export(ExportKind::CodebookTable) => ("Write the codebook's table to", "A name that ends in .csv, .xlsx or .jsonl."),
            Self::Export(ExportKind::Matches) => ("Write the matches to", "CSV, best first."),
            Self::Export(ExportKind::Judgements) => ("Write the judgements to", "CSV of your marks and blind checks."),
        };
        PromptText { title, hint }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MenuKind {
    Commands,
    Topics,
    Options,
    Method,
    Label,
    Language,
    Space,
    GroupColumn,
    DateColumn,
    ShownColumns,
    Export,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExportKind {
    Session { then_quit: bool },
    Topic,
    Matches,
    Judgements,
    Codebook,
    CodebookTable,
    Report { omits_text: bool },
    Workbook,
}

/// A `usize` is the index of one of the model's columns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColumnAction {
    GroupBy(usize),
    TrendOver(usize),
    ToggleShown(usize),
    SetDateOrder(DateOrder),
    FilterToGroup,
}

/// The label that a topic is evaluated against.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LabelSelection {
    BestFit,
    Label(LabelId),
    None,
}
