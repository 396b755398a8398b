//! The one table of keys. It drives dispatch, the footer, the help screen, the command palette and docs/keys.md.

use super::binding::{Binding, KeyGroup};
use crate::error::ColumnRole;
use crate::session::Rule;
use crate::workbench::action::Action::{self, *};
use crate::workbench::action::{CodebookAction, ColumnAction, ExportKind, MenuKind, PromptKind};
use crate::workbench::cursor::Motion::{First, Last, Pages, Rows};
use crate::workbench::scope::Scope;
use crate::workbench::views::VIEWS;

/// The digit keys, in the order of the view table.
const VIEW_KEYS: [(&str, Action); VIEWS.len()] = {
    let mut keys = [("", Back); VIEWS.len()];
    let mut index = 0;
    while index < keys.len() {
        keys[index] = (["1", "2", "3", "4", "5", "6", "7", "8", "9"][index], ShowView(index));
        index += 1;
    }
    keys
};

const HELP: Binding = Binding::new(&[("? F1", ShowHelp)], "help", "Show the keys");
const QUIT: Binding = Binding::new(&[("q", Quit)], "quit", "Quit, asking first if work is unsaved");
const CONCORDANCE: Binding = Binding::new(&[("c", ShowConcordance)], "context", "See the word in context");
const OPEN_VIEWER: Binding = Binding::new(&[("Enter", OpenViewer)], "read", "Read the document");
const MARK: Binding = Binding::new(
    &[("y", Mark(Some(true))), ("n", Mark(Some(false)))],
    "relevant?",
    "Mark it {relevant|not relevant}",
);
const ALIGN_THRESHOLD: Binding =
    Binding::new(&[("=", AlignThreshold)], "align", "Move the threshold to the checked count");
const UNMARK: Binding = Binding::new(&[("d Delete", Mark(None))], "", "Take its mark off");
const FROM_DOCUMENT: Binding =
    Binding::new(&[("*", TopicFromDocument)], "", "Start a topic from the document");
const COPY: Binding = Binding::new(&[("C", CopyText)], "", "Copy its text to the clipboard");
const PROMOTE: Binding = Binding::new(
    &[("+ =", PromoteWord { is_negative: false }), ("-", PromoteWord { is_negative: true })],
    "keyword",
    "Make it a keyword for the topic, or against",
);
const CLOSE: Binding = Binding::new(&[("Esc q", Back)], "close", "Close");

#[rustfmt::skip]
pub const KEYMAP: &[KeyGroup] = &[
    KeyGroup::new(Scope::Topic, &[
        Binding::new(&[("a", OpenPrompt(PromptKind::Keywords))], "add", "Add keywords: car, car:0.5, -bike, world cup, engin*"),
        Binding::new(&[("[", StepLambda(-1)), ("]", StepLambda(1))], "", "{Lower|raise} λ, for {more|fewer} concepts"),
        Binding::new(&[("{", StepDelta(-1)), ("}", StepDelta(1))], "", "{Lower|raise} δ, the words added in each round"),
        Binding::new(&[("<", StepThreshold(-1)), (">", StepThreshold(1))], "", "{Lower|raise} the threshold"),
        Binding::new(&[("r", OpenPrompt(PromptKind::Rule(Rule::Require))), ("x", OpenPrompt(PromptKind::Rule(Rule::Exclude)))], "require/exclude", "{Require|exclude} a word in every match"),
        Binding::new(&[("K", OpenPrompt(PromptKind::Marks))], "", "Import marks from a column or a table of ids"),
        Binding::new(&[("B", OpenPrompt(PromptKind::Rule(Rule::Ban)))], "", "Ban a word by typing it"),
        Binding::new(&[("t", Tune)], "", "Tune: take the sparsest setting within noise of the best"),
        Binding::new(&[("L", OpenMenu(MenuKind::Label))], "", "Choose the label to measure against"),
        Binding::new(&[("m", OpenMenu(MenuKind::Method))], "", "Choose the method, such as the paper's as printed"),
        Binding::new(&[("p", Pin)], "", "Pin this state, to compare later ones with"),
        Binding::new(&[("/", OpenPrompt(PromptKind::Vocabulary))], "", "Search the vocabulary"),
    ]),
    KeyGroup::new(Scope::Session, &[
        Binding::new(&[("Tab", CyclePane(1)), ("Shift-Tab", CyclePane(-1))], "pane", "Go to the {next|previous} pane"),
        Binding::new(&VIEW_KEYS, "", "Go to a view; press it again for its next page"),
        Binding::new(&[(":", OpenMenu(MenuKind::Commands))], "commands", "Search every command"),
        Binding::new(&[(";", TakeNextStep)], "", "Take the suggested next step"),
        Binding::new(&[("Esc", Back)], "", "Back out, as far as the Topic view"),
        Binding::new(&[("z", ToggleZoom)], "", "Let the pane fill the screen, or shrink it again"),
        Binding::new(&[("s Ctrl-S", Save { then_quit: false })], "save", "Save the session"),
        Binding::new(&[("S", OpenPrompt(PromptKind::Export(ExportKind::Session { then_quit: false })))], "", "Save the session under another name"),
        Binding::new(&[("O", RequestFilePicker)], "", "Open another corpus or session"),
        Binding::new(&[("w", OpenMenu(MenuKind::Export))], "export", "Write the topic file, the matches or the judgements"),
        Binding::new(&[("W", OpenPrompt(PromptKind::Export(ExportKind::Report { omits_text: false })))], "", "Write the report of all topics"),
        Binding::new(&[("F", OpenPrompt(PromptKind::Filter))], "", "Filter lists and counts by a column"),
        Binding::new(&[("V", OpenMenu(MenuKind::ShownColumns))], "", "Show or hide a column in the lists"),
        Binding::new(&[("u", Undo)], "undo", "Undo"),
        Binding::new(&[("U Ctrl-R", Redo)], "", "Redo"),
        Binding::new(&[("o", OpenMenu(MenuKind::Options))], "options", "Options: exact values, language, stop words, the model"),
        Binding::new(&[("M", ToggleMouse)], "", "Turn the mouse off, to select text, or on"),
        HELP,
        QUIT,
    ]),
    KeyGroup::new(Scope::Topics, &[
        Binding::new(&[(",", CycleTopic(-1)), (".", CycleTopic(1))], "", "Switch to the {previous|next} topic"),
        Binding::new(&[("@", OpenMenu(MenuKind::Topics))], "", "List the topics, and search them"),
        Binding::new(&[("N", NewTopic)], "new", "Start a new topic"),
        Binding::new(&[("R", OpenPrompt(PromptKind::Name))], "rename", "Rename this topic"),
        Binding::new(&[("D", DuplicateTopic)], "duplicate", "Duplicate this topic"),
        Binding::new(&[("X", DeleteTopic)], "delete", "Delete this topic"),
        Binding::new(&[("I", OpenPrompt(PromptKind::Import))], "import", "Import a codebook (CSV, xlsx, trials) or a topic file"),
        Binding::new(&[("E", Codebook(CodebookAction::ToggleExclusive))], "", "Make the topics exclusive, or independent again"),
    ]),
    KeyGroup::new(Scope::Lists, &[
        Binding::new(&[("↑ k", MoveCursor(Rows(-1))), ("↓ j", MoveCursor(Rows(1)))], "", "Up or down"),
        Binding::new(&[("PgUp Ctrl-B", MoveCursor(Pages(-1))), ("PgDn Ctrl-F", MoveCursor(Pages(1)))], "", "A page up or down"),
        Binding::new(&[("Home g", MoveCursor(First)), ("End G", MoveCursor(Last))], "", "To the top, or the end"),
    ]),
    KeyGroup::new(Scope::Rounds, &[
        Binding::new(&[("← h", StepRound(-1)), ("→ l", StepRound(1))], "", "Step {back|on} through the solves and their feedback"),
    ]),
    KeyGroup::new(Scope::Keywords, &[
        Binding::new(&[("e Enter", EditWord)], "edit", "Edit it; an unknown one is offered its near spellings"),
        Binding::new(&[("d Delete Backspace", RemoveWord)], "remove", "Remove it"),
        Binding::new(&[("-", StepConfidence(-1)), ("+ =", StepConfidence(1))], "weight", "{Lower|raise} its confidence"),
        Binding::new(&[("!", FlipSign)], "", "Turn it against the topic, or back"),
        CONCORDANCE,
    ]),
    KeyGroup::new(Scope::Terms, &[
        Binding::new(&[("Enter + =", PromoteWord { is_negative: false })], "keyword", "Promote it to a keyword"),
        Binding::new(&[("-", PromoteWord { is_negative: true })], "against", "Make it a keyword against the topic"),
        Binding::new(&[("b d Delete", BanWord)], "ban", "Ban it: no weight, and feedback may not add it"),
        CONCORDANCE,
    ]),
    KeyGroup::new(Scope::Concepts, &[
        Binding::new(&[("Enter", BrowseConcept)], "explore", "See the concept and its documents"),
        Binding::new(&[("Space d", ToggleConcept)], "off/on", "Switch the concept off, or on again"),
    ]),
    KeyGroup::new(Scope::Documents, &[OPEN_VIEWER, MARK, UNMARK, FROM_DOCUMENT, COPY]),
    KeyGroup::new(Scope::Ranking, &[
        Binding::new(&[("f", CycleFilter)], "filter", "List all, those without any keyword, or the marked"),
        Binding::new(&[("T", GoToThreshold)], "to threshold", "Jump to the threshold"),
    ]),
    KeyGroup::new(Scope::Viewer, &[
        MARK,
        UNMARK,
        Binding::new(&[("← h", StepDocument(-1)), ("→ l", StepDocument(1))], "document", "Read the previous document, or the next"),
        Binding::new(&[("/", OpenPrompt(PromptKind::Search))], "search", "Search the text"),
        Binding::new(&[("Tab", CycleHit(1)), ("Shift-Tab", CycleHit(-1))], "next hit", "Go to the next hit, or the previous"),
        Binding::new(&[("u", Undo)], "", "Undo"),
        FROM_DOCUMENT,
        COPY,
        HELP,
        CLOSE,
    ]),
    KeyGroup::new(Scope::Concordance, &[OPEN_VIEWER, PROMOTE, Binding::new(&[("b", BanWord)], "ban", "Ban the word"), HELP, CLOSE]),
    KeyGroup::new(Scope::ConceptBrowser, &[Binding::new(&[("Enter *", TopicFromConcept)], "start a topic", "Start a topic from this concept")]),
    KeyGroup::new(Scope::MarkCandidate, &[MARK, Binding::new(&[("Space", SkipCandidate)], "skip", "Ask for another"), OPEN_VIEWER]),
    KeyGroup::new(Scope::LearnedTerms, &[Binding::new(&[("b d Delete", BanWord)], "ban", "Ban it: no weight, whatever the marks"), CONCORDANCE]),
    KeyGroup::new(Scope::Check, &[
        Binding::new(&[("y", Judge(Some(true))), ("n", Judge(Some(false)))], "relevant?", "Judge it {relevant|not relevant}"),
        Binding::new(&[("Space", Judge(None))], "skip", "Pass over it for good"),
        ALIGN_THRESHOLD,
    ]),
    KeyGroup::new(Scope::Threshold, &[
        Binding::new(&[("← h", StepThreshold(-1)), ("→ l", StepThreshold(1))], "move", "Move the threshold {down|up}"),
        Binding::new(&[("0", SetThreshold(None))], "automatic", "Let the scores set it again"),
        ALIGN_THRESHOLD,
    ]),
    KeyGroup::new(Scope::Grid, &[
        Binding::new(&[("← h", StepGrid { lambda: -1, delta: 0 }), ("→ l", StepGrid { lambda: 1, delta: 0 })], "λ", "Take the {previous|next} λ of the grid"),
        Binding::new(&[("↑ k", StepGrid { lambda: 0, delta: -1 }), ("↓ j", StepGrid { lambda: 0, delta: 1 })], "δ", "Take the {previous|next} δ of the grid"),
        Binding::new(&[("t Enter", Tune)], "take ★", "Take the starred setting"),
    ]),
    KeyGroup::new(Scope::Counts, &[
        Binding::new(&[("W", OpenPrompt(PromptKind::Export(ExportKind::Report { omits_text: false })))], "report", "Write the report, with this group and filter"),
        Binding::new(&[("b", OpenMenu(MenuKind::GroupColumn))], "by", "Choose the column of groups"),
        Binding::new(&[("T", OpenMenu(MenuKind::DateColumn))], "time", "Choose the column of dates, or their order"),
        Binding::new(&[("f", OpenPrompt(PromptKind::Filter))], "filter", "Filter the counts by a column"),
    ]),
    KeyGroup::new(Scope::Groups, &[
        Binding::new(&[("Enter", Columns(ColumnAction::FilterToGroup))], "list", "List the group's documents"),
    ]),
    KeyGroup::new(Scope::Compare, &[
        Binding::new(&[("p", Pin)], "pin", "Pin this state"),
        Binding::new(&[("P", Unpin)], "", "Drop the pin"),
        Binding::new(&[("b", RevertToPin)], "back to pin", "Go back to the pinned state"),
    ]),
    KeyGroup::new(Scope::ConfusedPairs, &[Binding::new(&[("Enter +", Codebook(CodebookAction::OfferSeparatingWords))], "add a word", "Add a separating word to its topic")]),
    KeyGroup::new(Scope::ContestedDocuments, &[
        OPEN_VIEWER,
        Binding::new(&[("← h", Codebook(CodebookAction::AssignDocument { side: 0 })), ("→ l", Codebook(CodebookAction::AssignDocument { side: 1 }))], "first/second topic", "Mark it for the {first|second} topic of the pair"),
    ]),
    KeyGroup::new(Scope::Proposals, &[Binding::new(&[("Enter +", Codebook(CodebookAction::AdoptProposal))], "adopt", "Adopt the proposal as a new topic")]),
    KeyGroup::new(Scope::Typing, &[
        Binding::new(&[("Enter", Accept)], "accept", "Accept"),
        Binding::new(&[("Tab", Complete)], "complete", "Take the suggestion"),
        Binding::new(&[("↑ Ctrl-P", MoveCursor(Rows(-1))), ("↓ Ctrl-N", MoveCursor(Rows(1)))], "choose", "Choose among the suggestions"),
        Binding::new(&[("Esc", Back)], "cancel", "Cancel"),
    ]),
    KeyGroup::new(Scope::Menu, &[Binding::new(&[("Enter", Accept)], "choose", "Take the selected item, or press the key beside one"), CLOSE]),
    KeyGroup::new(Scope::FilePicker, &[
        Binding::new(&[("Enter → l", Accept)], "open", "Open the file, or list the directory"),
        Binding::new(&[("← h Backspace", ListParentDirectory)], "parent", "List the parent directory"),
        Binding::new(&[("/", OpenPrompt(PromptKind::Open))], "type a path", "Type or paste a path"),
        HELP,
        Binding::new(&[("q Esc", Back)], "quit", "Return to the session or, without one, quit"),
    ]),
    KeyGroup::new(Scope::Preview, &[
        Binding::new(&[("Enter", Accept)], "go on", "Build the model"),
        Binding::new(&[("← Shift-Tab", MoveCursor(Rows(-1))), ("→ Tab", MoveCursor(Rows(1)))], "", "Select the {previous|next} column"),
        Binding::new(&[("t Space", ToggleRole(ColumnRole::Text))], "text", "Add the column to the text, or remove it"),
        Binding::new(&[("l", ToggleRole(ColumnRole::Label))], "label", "Make it the labels, or have none"),
        Binding::new(&[("i", ToggleRole(ColumnRole::Id))], "id", "Make it the ids, or have none"),
        Binding::new(&[("s", ToggleRole(ColumnRole::Split))], "split", "Make it the train, dev and test split, or have none"),
        Binding::new(&[("L", OpenMenu(MenuKind::Language))], "language", "Choose the language"),
        Binding::new(&[("n", OpenPrompt(PromptKind::SampleSize))], "sample", "Limit the number of documents"),
        Binding::new(&[("? F1", ShowHelp)], "", "Show the keys"),
        Binding::new(&[("Esc q", Back)], "back", "Go back without building"),
    ]),
    KeyGroup::new(Scope::Help, &[Binding::new(&[("Esc q ?", Back)], "close", "Close the help")]),
    KeyGroup::new(Scope::Loading, &[Binding::new(&[("Esc", Back)], "cancel", "Keep the earlier model or, without one, quit"), HELP, QUIT]),
    KeyGroup::new(Scope::Anywhere, &[
        Binding::new(&[("Ctrl-C", Interrupt)], "", "Quit at once; unsaved work is offered back next time"),
        Binding::new(&[("Ctrl-Z", Suspend)], "", "Suspend"),
    ]),
];

#[cfg(test)]
#[path = "../../../tests/unit/keymap.rs"]
mod tests;
