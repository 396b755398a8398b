//! The contexts in which groups of keys are active.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Topic,
    Session,
    Topics,
    Lists,
    Rounds,
    Keywords,
    Terms,
    Concepts,
    Documents,
    Ranking,
    Viewer,
    Concordance,
    ConceptBrowser,
    MarkCandidate,
    LearnedTerms,
    Check,
    Threshold,
    Grid,
    Compare,
    Typing,
    Menu,
    FilePicker,
    Preview,
    Help,
    Loading,
    Anywhere,
}

impl Scope {
    pub fn get_title(self) -> &'static str {
        match self {
            Self::Topic => "Shaping the topic",
            Self::Session => "Views and the session",
            Self::Topics => "Several topics",
            Self::Lists => "Lists and texts",
            Self::Rounds => "The Topic view",
            Self::Keywords => "On a keyword",
            Self::Terms => "On an expanded term",
            Self::Concepts => "On an active concept",
            Self::Documents => "On a document",
            Self::Ranking => "In the ranked documents",
            Self::Viewer => "In the reader",
            Self::Concordance => "On a word in context",
            Self::ConceptBrowser => "On a concept of the corpus",
            Self::MarkCandidate => "The Mark and Find pages",
            Self::LearnedTerms => "On a learned word",
            Self::Check => "The Check page",
            Self::Threshold => "The Threshold page",
            Self::Grid => "On the λ × δ grid",
            Self::Compare => "The Compare page",
            Self::Typing => "While typing",
            Self::Menu => "In a menu",
            Self::FilePicker => "On the open screen",
            Self::Preview => "In the preview of a corpus",
            Self::Help => "In the help",
            Self::Loading => "While a model is built",
            Self::Anywhere => "Anywhere",
        }
    }
}
