//! Reads a codebook, distills it, and reports its matches, its confused pairs and what it misses.

use std::path::Path;

use serde::Serialize;

use super::context::{OperationContext, Warning};
use super::distill::warn_about_patterns;
use super::open::find_topic_index;
use super::topic_source::TopicSource;
use crate::codebook::{
    Codebook, CodebookDefinition, Coding, ConfusedPair, Proposal, find_confused_pairs, propose_topics,
    read_codebook_table,
};
use crate::error::CodebookError;
use crate::model::Model;
use crate::session::Session;
use crate::storage::ron_file;
use crate::topic::Distiller;
use crate::{Error, Result};

const REPORTED_PAIR_COUNT: usize = 10;

/// The topics of a table, a trials file, a codebook file, a session or a topic file.
pub fn read_codebook(path: &Path) -> Result<CodebookDefinition> {
    if Session::is_ron_file(path) {
        return Ok(TopicSource::load(path)?.to_definition());
    }
    Ok(CodebookDefinition { definitions: read_codebook_table(path)?, is_exclusive: false })
}

/// Whether `path` is a codebook file, as opposed to a topic file or a session.
pub fn is_codebook_file(path: &Path) -> bool {
    path.is_file() && ron_file::read_text(path).is_ok_and(|text| Codebook::is_codebook_text(&text))
}

/// Removes every topic but the one named `name`.
pub fn retain_topic(codebook: &mut CodebookDefinition, name: &str) -> Result<()> {
    let names = codebook.definitions.iter().map(|definition| definition.name.clone()).collect();
    codebook.definitions = vec![codebook.definitions.swap_remove(find_topic_index(names, name)?)];
    Ok(())
}

/// Removes the topics that have nothing to distill, with a warning for each. Fails if none is left.
pub fn remove_empty_topics(
    codebook: &mut CodebookDefinition,
    path: &Path,
    context: &mut OperationContext,
) -> Result<()> {
    let path = path.display();
    let empty = codebook.definitions.extract_if(.., |definition| definition.is_empty());
    let warnings =
        Vec::from_iter(empty.map(|topic| Warning::EmptyTopic { path: path.to_string(), name: topic.name }));
    if codebook.definitions.is_empty() {
        return Err(Error::located(path, CodebookError::NoTopics));
    }
    context.warnings.extend(warnings);
    Ok(())
}

/// The result of [`distill_codebook`].
#[derive(Serialize)]
#[allow(missing_docs, reason = "docs/codebooks.md describes each key")]
pub struct CodebookReport {
    #[serde(rename = "exclusive")]
    pub is_exclusive: bool,
    #[serde(rename = "documents")]
    pub document_count: usize,
    #[serde(rename = "unmatched")]
    pub unmatched_count: usize,
    pub topics: Vec<CodebookTopicReport>,
    #[serde(rename = "confused")]
    pub confused_pairs: Vec<ConfusedPair>,
    #[serde(skip)]
    pub coding: Coding,
}

/// One topic of a [`CodebookReport`].
#[derive(Serialize)]
#[allow(missing_docs, reason = "docs/codebooks.md describes each key")]
pub struct CodebookTopicReport {
    pub name: String,
    #[serde(rename = "matches")]
    pub match_count: usize,
    pub threshold: f32,
    #[serde(rename = "unknown")]
    pub unknown_keywords: Vec<String>,
}

/// Distills every topic of `codebook`, and counts their matches.
pub fn distill_codebook(
    distiller: &Distiller,
    codebook: &CodebookDefinition,
    context: &mut OperationContext,
) -> Result<CodebookReport> {
    if codebook.definitions.is_empty() {
        return Err(CodebookError::NoTopics.into());
    }
    let coding = Coding::new(distiller, &codebook.definitions, codebook.is_exclusive, None)?;
    let counts = coding.count_matches()?;
    let mut topics = Vec::new();
    for (distillation, match_count) in coding.get_distillations().iter().zip(counts.match_counts) {
        context.warnings.extend(warn_about_patterns(distillation));
        topics.push(CodebookTopicReport {
            name: distillation.definition.name.clone(),
            match_count,
            threshold: distillation.build_final_ranker()?.get_threshold(),
            unknown_keywords: distillation
                .iter_unknown_keywords()
                .map(|keyword| keyword.text.clone())
                .collect(),
        });
    }
    Ok(CodebookReport {
        is_exclusive: codebook.is_exclusive,
        document_count: distiller.get_model().get_documents().len(),
        unmatched_count: counts.unmatched_count,
        topics,
        confused_pairs: find_confused_pairs(&coding, REPORTED_PAIR_COUNT)?,
        coding,
    })
}

/// The input of [`report_proposals`].
pub struct ProposalRequest {
    /// It may have no topic.
    pub codebook: CodebookDefinition,
    /// The maximum number of proposals.
    pub max_count: usize,
    /// The maximum number of examples of each.
    pub example_count: usize,
}

/// The result of [`report_proposals`].
#[derive(Serialize)]
#[allow(missing_docs, reason = "docs/codebooks.md describes each key")]
pub struct ProposalsReport {
    #[serde(rename = "documents")]
    pub document_count: usize,
    #[serde(rename = "unmatched")]
    pub unmatched_count: usize,
    pub proposals: Vec<ProposalReport>,
}

/// One proposed topic.
#[derive(Serialize)]
#[allow(missing_docs, reason = "docs/codebooks.md describes each key")]
pub struct ProposalReport {
    pub name: String,
    pub keywords: Vec<String>,
    #[serde(rename = "documents")]
    pub document_count: usize,
    #[serde(rename = "unmatched")]
    pub unmatched_count: usize,
    pub examples: Vec<ExampleDocument>,
}

/// A typical document of a proposal.
#[derive(Serialize)]
#[allow(missing_docs)]
pub struct ExampleDocument {
    pub id: String,
    pub text: String,
}

/// Proposes topics for the documents that the requested codebook misses.
pub fn report_proposals(distiller: &Distiller, request: &ProposalRequest) -> Result<ProposalsReport> {
    let model = distiller.get_model();
    let coding = Coding::new(distiller, &request.codebook.definitions, request.codebook.is_exclusive, None)?;
    let proposals = propose_topics(&coding, request.max_count)?.into_iter();
    Ok(ProposalsReport {
        document_count: model.get_documents().len(),
        unmatched_count: coding.count_matches()?.unmatched_count,
        proposals: proposals
            .map(|proposal| describe_proposal(model, proposal, request.example_count))
            .collect::<Result<_>>()?,
    })
}

fn describe_proposal(model: &Model, proposal: Proposal, example_count: usize) -> Result<ProposalReport> {
    let documents = model.get_documents();
    let mut examples: Vec<ExampleDocument> = Vec::new();
    let mut seen_texts = foldhash::HashSet::default();
    for &document in &proposal.documents {
        if examples.len() == example_count {
            break;
        }
        let text = documents.get_text(document)?;
        if seen_texts.insert(text) {
            examples
                .push(ExampleDocument { id: documents.get_id(document).to_owned(), text: text.to_owned() });
        }
    }
    Ok(ProposalReport {
        name: proposal.definition.name,
        keywords: proposal.definition.keywords.iter().map(ToString::to_string).collect(),
        document_count: proposal.documents.len(),
        unmatched_count: proposal.unmatched_count,
        examples,
    })
}
