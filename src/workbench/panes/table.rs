//! The render function of each focusable pane, for when it fills the screen.

use super::common::*;

pub fn render_pane(context: ViewContext, pane: Pane, canvas: &mut Canvas, area: Rect) {
    let render = match pane {
        Pane::Keywords => super::keywords::render_keywords,
        Pane::Terms => super::terms::render_terms,
        Pane::Concepts => super::concepts::render_concepts,
        Pane::Documents => super::documents::render_documents,
        Pane::ConceptBrowser => super::concept_browser::render_concepts,
        Pane::ConceptExamples => super::concept_browser::render_examples,
        Pane::MarkCandidate => super::mark_candidate::render_candidate,
        Pane::ScreeningCandidate => super::screening::render_candidate,
        Pane::LearnedTerms => super::learned_terms::render_terms,
        Pane::CheckSample => super::check_sample::render_sample,
        Pane::Grid => super::grid::render_grid,
        Pane::LambdaPath => super::lambda_path::render_path,
        Pane::ConfusedPairs => super::confused_pairs::render_pairs,
        Pane::ContestedDocuments => super::confused_pairs::render_documents,
        Pane::Proposals => super::proposals::render_proposals,
        Pane::ProposalDocuments => super::proposals::render_documents,
        Pane::Topics => super::topics::render_topics,
        Pane::Counts => super::counts::render_counts,
        Pane::Groups => super::groups::render_groups,
        Pane::Changes => super::changes::render_changes,
    };
    render(context, canvas, area);
}
