//! The sample of test documents that the analyst has judged.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::bins::BinnedRanking;
use super::counts::CountEstimator;
use super::design::{JudgedDocument, Judgement, SamplingDesign, generate_quantile};
use super::estimate::Estimate;
use crate::Result;
use crate::corpus::Split;
use crate::error::EvaluationError;
use crate::ids::DocumentIndex;
use crate::model::{DocumentLinker, TextHashes};
use crate::topic::{Ranker, ScoredDocuments};

/// The analyst's judgements of test documents. They are used only for evaluation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Check {
    seed: u64,
    #[serde(rename = "judged")]
    judgements: BTreeMap<String, Judgement>,
    #[serde(skip_serializing_if = "TextHashes::is_empty")]
    text_hashes: TextHashes,
}

impl Check {
    /// The number of judgements at which the intervals' coverage and width were validated.
    pub const RECOMMENDED_JUDGEMENT_COUNT: usize = 100;

    /// An empty check that samples with `seed`.
    pub fn from_seed(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// The next test document to judge: the same until it is judged or skipped. `None` when none remains.
    pub fn sample_document(&self, ranker: &Ranker) -> Result<Option<DocumentIndex>> {
        let scored = score_test_split(ranker)?;
        let judged = self.resolve_judgements(ranker);
        let quantile = generate_quantile(self.seed, self.judgements.len());
        Ok(SamplingDesign::new(&scored, &judged).select_document(&scored, &judged, quantile))
    }

    /// Records the judgement of a document that was sampled with `ranker`, or corrects an earlier one.
    pub fn judge_document(
        &mut self,
        ranker: &Ranker,
        document: DocumentIndex,
        is_relevant: bool,
    ) -> Result<()> {
        self.record_judgement(ranker, document, Some(is_relevant))
    }

    /// Skips a sampled document permanently.
    pub fn skip_document(&mut self, ranker: &Ranker, document: DocumentIndex) -> Result<()> {
        self.record_judgement(ranker, document, None)
    }

    /// The id and relevance of each judged document, without the skipped ones.
    pub fn iter_judgements(&self) -> impl Iterator<Item = (&str, bool)> {
        self.judgements.iter().filter_map(|(id, judgement)| Some((id.as_str(), judgement.is_relevant?)))
    }

    /// Each judged or skipped document, by id.
    pub fn get_judgements(&self) -> &BTreeMap<String, Judgement> {
        &self.judgements
    }

    /// Moves the judgements to the ids that their texts have in the model of `linker`.
    pub fn link_judgements(&mut self, linker: &mut DocumentLinker) -> Result<()> {
        linker.link_entries(&mut self.judgements, &mut self.text_hashes)
    }

    /// Whether nothing has been judged or skipped.
    pub fn is_empty(&self) -> bool {
        self.judgements.is_empty()
    }

    /// The metrics of `ranker` on the test split, whichever rankers the documents were sampled with.
    /// `None` until the judgements include both classes.
    pub fn estimate_metrics(&self, ranker: &Ranker) -> Result<Option<Estimate>> {
        if self.is_empty() {
            return Ok(None);
        }
        Ok(BinnedRanking::new(
            &score_test_split(ranker)?.filter_outranked(),
            &self.resolve_judgements(ranker),
        )
        .map(Estimate::new))
    }

    /// The estimator of the number of relevant documents in the whole corpus. `None` without a judgement.
    pub fn estimate_counts(&self, ranker: &Ranker) -> Result<Option<CountEstimator>> {
        if self.is_empty() {
            return Ok(None);
        }
        let corpus = ranker.score_documents(ranker.get_model().get_documents().get_all())?;
        Ok(CountEstimator::new(
            &corpus,
            &score_test_split(ranker)?,
            &self.resolve_judgements(ranker),
            ranker.get_marks(),
        ))
    }

    fn record_judgement(
        &mut self,
        ranker: &Ranker,
        document: DocumentIndex,
        is_relevant: Option<bool>,
    ) -> Result<()> {
        let scored = score_test_split(ranker)?;
        if !scored.get_range().contains(document) {
            return Err(EvaluationError::NotInTestSplit { document: document.to_usize() }.into());
        }
        let design = SamplingDesign::new(&scored, &self.resolve_judgements(ranker));
        let judgement = design.create_judgement(&scored, document, is_relevant);
        let entry = self
            .judgements
            .entry(self.text_hashes.record_document(ranker.get_model().get_documents(), document)?);
        entry.or_insert(judgement).is_relevant = is_relevant;
        Ok(())
    }

    /// The judgements whose documents are still in the test split. A marked document counts as skipped: it was
    /// not read blind, and the topic may have learned from it.
    fn resolve_judgements(&self, ranker: &Ranker) -> Vec<JudgedDocument> {
        let documents = ranker.get_model().get_documents();
        let judged = self.judgements.iter().filter_map(|(id, &judgement)| {
            Some(JudgedDocument { document: self.text_hashes.find_document(documents, id)?, judgement })
        });
        let judgement = Judgement { is_relevant: None, weight: 1.0, focus: 1.0 };
        let marked =
            ranker.get_marks().iter().map(|mark| JudgedDocument { document: mark.document, judgement });
        let entries = judged.filter(|entry| !ranker.is_marked(entry.document)).chain(marked);
        entries.filter(|entry| documents.get_split(entry.document) == Split::Test).collect()
    }
}

fn score_test_split(ranker: &Ranker) -> Result<ScoredDocuments> {
    ranker.score_documents(ranker.get_model().get_documents().get_split_range(Split::Test))
}
