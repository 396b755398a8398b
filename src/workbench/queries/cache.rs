//! Every query on one model.

use std::sync::Arc;

use super::checked_count::CheckedCount;
use super::coding::{CodingCache, ProposalList, RivalTracker};
use super::concepts::{ConceptCatalog, SignedConcept};
use super::findings::{DistinctiveWords, SharedResult};
use super::label_metrics::{BaselineAucs, LabelKey, LabelMetrics};
use super::model_loader::ModelLoader;
use super::overview::{Overview, PinComparison, PinComparisonKey};
use super::preview::PreviewResult;
use super::topic_result::{DocumentExplanation, TopicKey, TopicResult};
use crate::codebook::{CodebookDefinition, ConfusedPair};
use crate::corpus::ReadOptions;
use crate::eval::Stability;
use crate::eval::check::{Check, Estimate};
use crate::eval::tune::{Grid, PathStep, Target};
use crate::ids::{DocumentIndex, LabelId};
use crate::model::Model;
use crate::report::{Findings, ReportOptions, ReportSubject};
use crate::screening::{Screening, ScreeningStatus};
use crate::session::Session;
use crate::topic::{Definition, Occurrences, WeightedTerm};
use crate::workbench::jobs::AsyncQuery;
use crate::workbench::overlay::Suggestion;

/// A query's key holds every input that its result depends on.
#[derive(Default)]
pub struct QueryCache {
    pub loader: ModelLoader,
    pub preview: AsyncQuery<ReadOptions, PreviewResult>,
    pub topic: AsyncQuery<TopicKey, Arc<TopicResult>>,
    pub label_metrics: TopicQuery<LabelKey, Option<LabelMetrics>>,
    pub baseline_aucs: TopicQuery<LabelId, BaselineAucs>,
    pub stability: AsyncQuery<Definition, Option<Stability>>,
    pub estimate: TopicQuery<Check, Option<Estimate>>,
    pub checked_count: TopicQuery<Check, Option<CheckedCount>>,
    /// The input is the skipped candidates.
    pub mark_candidate: TopicQuery<Vec<DocumentIndex>, Option<DocumentIndex>>,
    /// The input is the order of reading and the skipped candidates.
    pub screening: TopicQuery<(Screening, Vec<DocumentIndex>), ScreeningStatus>,
    /// The added and the removed words, alternating.
    pub learned_terms: AsyncQuery<Definition, Vec<WeightedTerm>>,
    pub check_sample: TopicQuery<Check, Option<DocumentIndex>>,
    pub explanation: TopicQuery<DocumentIndex, DocumentExplanation, TopicKey>,
    pub occurrences: AsyncQuery<String, Occurrences>,
    pub completions: AsyncQuery<String, Vec<Suggestion>>,
    pub concept_examples: AsyncQuery<SignedConcept, Vec<DocumentIndex>>,
    pub grid: TopicQuery<Target, GridResult>,
    pub lambda_path: AsyncQuery<Definition, Vec<PathStep>>,
    pub overview: AsyncQuery<CodebookDefinition, Overview>,
    pub confused_pairs: AsyncQuery<CodebookDefinition, Vec<ConfusedPair>>,
    pub proposals: AsyncQuery<CodebookDefinition, ProposalList>,
    pub codings: Arc<CodingCache>,
    pub rival_tracker: RivalTracker,
    pub scored_session: AsyncQuery<Session, SharedResult<ReportSubject>>,
    pub findings: AsyncQuery<(SharedResult<ReportSubject>, ReportOptions), SharedResult<Findings>>,
    /// The input is the index of a topic in the findings.
    pub distinctive_words: AsyncQuery<(SharedResult<Findings>, usize), DistinctiveWords>,
    pub pin_comparison: AsyncQuery<PinComparisonKey, PinComparison>,
    pub concepts: ConceptCatalog,
}

/// A query whose key is a topic and one more input.
type TopicQuery<Input, Value, Topic = Definition> = AsyncQuery<(Topic, Input), Value>;

pub struct GridResult {
    pub grid: Grid,
    pub target: Target,
}

impl QueryCache {
    pub fn get_model(&self) -> Option<&Arc<Model>> {
        self.loader.get_distiller().map(|distiller| distiller.get_model())
    }

    /// The document that the Mark or the Find page offers.
    pub fn get_review_candidate(&self) -> Option<DocumentIndex> {
        let most_likely = self.screening.get_current_result().and_then(|status| status.next_document);
        most_likely.or(self.mark_candidate.get_current_result().copied().flatten())
    }

    /// Whether a result that fills the main pane is pending.
    pub fn is_primary_result_pending(&self) -> bool {
        self.loader.query.is_pending()
            || self.preview.is_pending()
            || self.topic.is_pending()
            || self.mark_candidate.is_pending()
            || self.screening.is_pending()
            || self.check_sample.is_pending()
            || self.explanation.is_pending()
            || self.occurrences.is_pending()
            || self.concept_examples.is_pending()
    }
}
