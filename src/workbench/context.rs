//! Read-only access to the state: the rows of each list, and the selection. Rendering and handlers share it.

use std::sync::Arc;

use super::overlay::Overlay;
use super::page::Pane;
use super::queries::{LabelMetrics, PreviousState, QueryCache, SignedConcept, TopicResult};
use super::state::{AppState, UiState};
use crate::codebook::{ConfusedPair, Proposal};
use crate::ids::DocumentIndex;
use crate::model::{MetadataColumn, Model};
use crate::session::{Rule, Session, SessionTopic, Workspace};
use crate::topic::{ConceptWeight, Definition, Distiller, Expansion, WeightedTerm};

const MAX_CANDIDATE_COUNT: usize = 10;

/// A row of the keywords pane, with its index in its own list.
#[derive(Clone, Copy, PartialEq)]
pub enum KeywordRow {
    Keyword(usize),
    Rule(Rule, usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum TermOrigin {
    /// Added for the solve of this round.
    Round(usize),
    /// Would be added next.
    Candidate,
    /// From pseudo-relevance feedback on the top documents.
    Feedback,
}

#[derive(Clone, Copy)]
pub struct TermRow<'a> {
    pub term: &'a Expansion,
    pub origin: TermOrigin,
}

#[derive(Clone, Copy)]
pub struct ViewContext<'a> {
    pub workspace: &'a Workspace,
    pub queries: &'a QueryCache,
    pub ui: &'a UiState,
}

impl<'a> ViewContext<'a> {
    pub fn from_state(AppState { workspace, queries, ui, .. }: &'a AppState) -> Self {
        Self { workspace, queries, ui }
    }

    pub fn get_session(self) -> &'a Session {
        self.workspace.get_session()
    }

    pub fn get_topic(self) -> &'a SessionTopic {
        self.get_session().get_topic()
    }

    pub fn get_definition(self) -> &'a Definition {
        &self.get_topic().definition
    }

    pub fn get_distiller(self) -> Option<&'a Arc<Distiller>> {
        self.queries.loader.get_distiller()
    }

    pub fn get_model(self) -> Option<&'a Arc<Model>> {
        self.queries.get_model()
    }

    pub fn is_loading(self) -> bool {
        self.queries.loader.is_loading(self.get_session())
    }

    pub fn is_focused(self, pane: Pane) -> bool {
        self.ui.focus == pane && self.ui.overlays.is_empty()
    }

    fn get_topic_result(self) -> Option<&'a TopicResult> {
        self.queries.topic.get_latest_result().map(Arc::as_ref)
    }

    /// The result in whose order the documents are listed.
    pub fn get_listed_result(self) -> Option<&'a TopicResult> {
        self.ui.held_result.as_deref().or(self.get_topic_result())
    }

    /// The latest result, unless it has nothing to rank documents by.
    pub fn get_ranked_result(self) -> Option<&'a TopicResult> {
        self.get_topic_result().filter(|result| !result.is_empty())
    }

    /// The user's threshold, or else the suggested one. `None` before the first result.
    pub fn get_threshold(self) -> Option<f32> {
        let suggested_threshold = self.get_topic_result()?.ranker.get_suggested_threshold();
        Some(self.get_definition().threshold.unwrap_or(suggested_threshold))
    }

    /// Whether the label was selected only because it fits best, so that it may not be what the topic means.
    pub fn is_label_guessed(self) -> bool {
        let metrics = self.queries.label_metrics.get_latest_result().and_then(Option::as_ref);
        let label = metrics
            .zip(self.get_model())
            .map(|(metrics, model)| &model.get_documents().get_labels()[metrics.label]);
        self.get_topic().label.is_none()
            && label.is_some_and(|label| !label.eq_ignore_ascii_case(&self.get_definition().name))
    }

    /// The metrics against a label, unless the label is a guess and blind judgements give an estimate.
    pub fn get_label_metrics(self) -> Option<&'a LabelMetrics> {
        let has_estimate = matches!(self.queries.estimate.get_latest_result(), Some(Some(_)));
        self.queries
            .label_metrics
            .get_latest_result()?
            .as_ref()
            .filter(|_| !(has_estimate && self.is_label_guessed()))
    }

    /// The topic before the last action, if that was a step.
    pub fn get_previous_state(self) -> Option<&'a PreviousState> {
        self.get_ranked_result()?.previous.as_ref().filter(|_| self.ui.shows_change)
    }

    /// The test AUC of the round on screen, unless it is stale.
    pub fn get_test_auc(self) -> Option<f64> {
        let metrics = self.queries.label_metrics.get_current_result()?.as_ref()?;
        Some(metrics.rounds.get(self.get_topic_result()?.round_index)?.test?.auc)
    }

    pub fn list_keyword_rows(self) -> Vec<KeywordRow> {
        let definition = self.get_definition();
        let mut rows = Vec::from_iter((0..definition.keywords.len()).map(KeywordRow::Keyword));
        for rule in Rule::ALL {
            rows.extend((0..rule.get_words(definition).len()).map(|index| KeywordRow::Rule(rule, index)));
        }
        rows
    }

    pub fn get_word(self, row: KeywordRow) -> &'a str {
        match row {
            KeywordRow::Keyword(index) => &self.get_definition().keywords[index].text,
            KeywordRow::Rule(rule, index) => &rule.get_words(self.get_definition())[index],
        }
    }

    /// Whether the selected half-step is the feedback after a solve.
    pub fn is_on_feedback(self) -> bool {
        self.get_topic_result().is_some_and(|result| {
            self.ui.half_step == Some(2 * result.round_index + 1)
                && result.round_index < result.distillation.get_last_round_index()
        })
    }

    /// The expanded terms as of the selected half-step.
    pub fn list_term_rows(self) -> Vec<TermRow<'a>> {
        let Some(result) = self.get_topic_result() else { return Vec::new() };
        let to_row = |origin| move |term| TermRow { term, origin };
        let rounds = &result.distillation.rounds;
        let is_on_feedback = self.is_on_feedback();
        let mut rows = Vec::new();
        for (round, number) in rounds[..result.round_index + usize::from(is_on_feedback)].iter().zip(1..) {
            rows.extend(round.added.iter().map(to_row(TermOrigin::Round(number))));
        }
        let round = &rounds[result.round_index];
        let candidates = round.added.iter().filter(|_| !is_on_feedback).chain(&round.candidates);
        rows.extend(candidates.take(MAX_CANDIDATE_COUNT).map(to_row(TermOrigin::Candidate)));
        let is_unlisted = |term: &&Expansion| rows.iter().all(|row| row.term.word != term.word);
        let feedback_terms = Vec::from_iter(result.feedback_terms.iter().filter(is_unlisted));
        rows.extend(feedback_terms.into_iter().map(to_row(TermOrigin::Feedback)));
        rows
    }

    /// The concepts pane lists these, and then the disabled concepts.
    pub fn list_active_concepts(self) -> &'a [ConceptWeight] {
        self.get_topic_result().map_or(&[], |result| &result.state.concepts)
    }

    /// The rows of the concept browser.
    pub fn list_poles(self) -> &'a [SignedConcept] {
        self.get_model().map_or(&[], |model| self.queries.concepts.list_poles(model))
    }

    pub fn get_learned_terms(self) -> &'a [WeightedTerm] {
        let terms = self.queries.learned_terms.get_latest_result();
        terms.filter(|_| self.get_ranked_result().is_some()).map_or(&[], Vec::as_slice)
    }

    pub fn count_rows(self, pane: Pane) -> usize {
        let queries = self.queries;
        match pane {
            Pane::Keywords => self.list_keyword_rows().len(),
            Pane::Terms => self.list_term_rows().len(),
            Pane::Concepts => {
                self.list_active_concepts().len() + self.get_definition().disabled_concepts.len()
            }
            Pane::Documents => self.get_listed_result().map_or(0, |result| result.ranking.len()),
            Pane::ConceptBrowser => self.list_poles().len(),
            Pane::ConceptExamples => queries.concept_examples.get_latest_result().map_or(0, Vec::len),
            Pane::LambdaPath => {
                let steps = queries.lambda_path.get_latest_result().into_iter().flatten();
                steps.map(|step| step.entering_concepts.len()).sum()
            }
            Pane::ConfusedPairs => queries.confused_pairs.get_latest_result().map_or(0, Vec::len),
            Pane::ContestedDocuments => self.get_selected_pair().map_or(0, |pair| pair.examples.len()),
            Pane::Proposals => queries.proposals.get_latest_result().map_or(0, |list| list.proposals.len()),
            Pane::ProposalDocuments => {
                self.get_selected_proposal().map_or(0, |proposal| proposal.documents.len())
            }
            Pane::Topics | Pane::Counts => self.get_session().topics.len(),
            Pane::Groups => {
                let breakdown =
                    queries.findings.get_latest_result().and_then(|findings| findings.breakdowns.first());
                breakdown.map_or(0, |breakdown| breakdown.grouping.groups.len())
            }
            Pane::Changes if self.get_topic().pinned.is_some() => {
                queries.pin_comparison.get_latest_result().map_or(0, |changes| changes.count_documents())
            }
            Pane::LearnedTerms => self.get_learned_terms().len(),
            Pane::Changes
            | Pane::MarkCandidate
            | Pane::ScreeningCandidate
            | Pane::CheckSample
            | Pane::Grid => 0,
        }
    }

    /// The columns that the user chose to show.
    pub fn iter_shown_columns(self) -> impl Iterator<Item = MetadataColumn<'a>> {
        self.ui
            .columns
            .shown_names
            .iter()
            .filter_map(move |name| self.get_model()?.get_metadata().find_column(name).ok())
    }

    pub fn get_selected_index(self, pane: Pane) -> usize {
        self.ui.get_cursor(pane).get_index(self.count_rows(pane))
    }

    pub fn get_selected_concept(self) -> Option<SignedConcept> {
        self.list_poles().get(self.get_selected_index(Pane::ConceptBrowser)).copied()
    }

    pub fn get_selected_pair(self) -> Option<&'a ConfusedPair> {
        self.queries.confused_pairs.get_latest_result()?.get(self.get_selected_index(Pane::ConfusedPairs))
    }

    pub fn get_selected_proposal(self) -> Option<&'a Proposal> {
        self.queries.proposals.get_latest_result()?.proposals.get(self.get_selected_index(Pane::Proposals))
    }

    pub fn get_selected_keyword_row(self) -> Option<KeywordRow> {
        self.list_keyword_rows().get(self.get_selected_index(Pane::Keywords)).copied()
    }

    pub fn get_selected_word(self) -> Option<String> {
        let index = self.get_selected_index(self.ui.focus);
        match (self.ui.overlays.last(), self.ui.focus) {
            (Some(Overlay::Concordance(concordance)), _) => Some(concordance.word.clone()),
            (_, Pane::Keywords) => Some(self.get_word(self.get_selected_keyword_row()?).to_owned()),
            (_, Pane::LearnedTerms) => Some(self.get_learned_terms().get(index)?.text.clone()),
            (_, Pane::Terms) => Some(self.list_term_rows().get(index)?.term.word.clone()),
            _ => None,
        }
    }

    pub fn get_selected_document(self) -> Option<DocumentIndex> {
        let queries = self.queries;
        let index = self.get_selected_index(self.ui.focus);
        match (self.ui.overlays.last(), self.ui.focus) {
            (Some(Overlay::Viewer(viewer)), _) => Some(viewer.document),
            (Some(Overlay::Concordance(concordance)), _) => {
                let documents = queries.occurrences.get_current_result()?.get_documents();
                documents.get(concordance.cursor.get_index(documents.len())).copied()
            }
            (_, Pane::Documents) => self.get_listed_result()?.ranking.get_document(index),
            (_, Pane::ConceptExamples) => queries.concept_examples.get_latest_result()?.get(index).copied(),
            (_, Pane::ContestedDocuments) => self.get_selected_pair()?.examples.get(index).copied(),
            (_, Pane::ProposalDocuments) => self.get_selected_proposal()?.documents.get(index).copied(),
            (_, Pane::Changes) if self.get_topic().pinned.is_some() => {
                Some(queries.pin_comparison.get_latest_result()?.iter_documents().nth(index)?.document)
            }
            (_, Pane::MarkCandidate | Pane::ScreeningCandidate) => queries.get_review_candidate(),
            _ => None,
        }
    }
}
