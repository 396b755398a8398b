//! The description of a page of a view, which input handling and query scheduling read.

use super::scope::Scope;

#[derive(Debug, PartialEq)]
pub struct Page {
    pub name: &'static str,
    /// The focusable panes, in Tab order.
    pub panes: &'static [Pane],
    /// Key scopes that are active whichever pane has the focus.
    pub scopes: &'static [Scope],
    pub queries: &'static [Query],
    /// Whether the row of sliders for λ, δ and the threshold is shown.
    pub shows_controls: bool,
    /// Whether the page shows the selected round instead of the last.
    pub shows_rounds: bool,
    /// Whether the document list stays centered on the threshold.
    pub follows_threshold: bool,
}

impl Page {
    pub const DEFAULT: Self = Self {
        name: "",
        panes: &[],
        scopes: &[],
        queries: &[],
        shows_controls: false,
        shows_rounds: false,
        follows_threshold: false,
    };
}

/// The queries that run only while the current page lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    ConceptExamples,
    MarkCandidate,
    Screening,
    LearnedTerms,
    CheckSample,
    Estimate,
    CheckedCount,
    BaselineAucs,
    Stability,
    Grid,
    LambdaPath,
    Findings,
    Overview,
    PinComparison,
    ConfusedPairs,
    Proposals,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Keywords,
    Terms,
    Concepts,
    Documents,
    ConceptBrowser,
    ConceptExamples,
    MarkCandidate,
    ScreeningCandidate,
    LearnedTerms,
    CheckSample,
    Grid,
    LambdaPath,
    Topics,
    ConfusedPairs,
    ContestedDocuments,
    Proposals,
    ProposalDocuments,
    Counts,
    Groups,
    /// The documents gained and lost since the pin. `COUNT` requires it to be the last variant.
    Changes,
}

impl Pane {
    pub const COUNT: usize = Self::Changes as usize + 1;

    /// The key scopes that are active while the pane has the focus.
    pub fn get_scopes(self) -> &'static [Scope] {
        match self {
            Self::Keywords => &[Scope::Keywords],
            Self::Terms => &[Scope::Terms],
            Self::Concepts => &[Scope::Concepts],
            Self::Documents => &[Scope::Documents, Scope::Ranking],
            Self::ConceptExamples | Self::Changes => &[Scope::Documents],
            Self::ConceptBrowser => &[Scope::ConceptBrowser],
            Self::MarkCandidate | Self::ScreeningCandidate => &[Scope::MarkCandidate],
            Self::LearnedTerms => &[Scope::LearnedTerms],
            Self::CheckSample => &[Scope::Check],
            Self::ConfusedPairs => &[Scope::ConfusedPairs],
            Self::ContestedDocuments => &[Scope::ContestedDocuments],
            Self::Proposals => &[Scope::Proposals],
            Self::ProposalDocuments => &[Scope::Documents],
            Self::Grid => &[Scope::Grid],
            Self::Groups => &[Scope::Groups],
            Self::LambdaPath | Self::Topics | Self::Counts => &[],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DocumentFilter {
    All,
    /// The documents that a text search for the keywords would miss.
    WithoutKeywords,
    Marked,
}
