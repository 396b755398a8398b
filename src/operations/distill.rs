//! Distills one topic and summarizes it.

use serde::Serialize;

use super::context::{OperationContext, Warning};
use crate::Result;
use crate::corpus::Split;
use crate::eval::evaluate_ranker;
use crate::screening::{MarkSource, import_marks};
use crate::topic::{
    ConceptWeight, Definition, Distillation, Distiller, LearnedTerms, Method, TopicGeometry, WeakKeyword,
    WeightedTerm, build_concept_name, count_source_matches, find_concept,
};

/// The input of [`distill_topic`].
pub struct DistillRequest {
    /// The topic.
    pub definition: Definition,
    /// The label against which the test split is evaluated.
    pub label: Option<String>,
    /// Marks to add to those of `definition`.
    pub mark_sources: Vec<MarkSource>,
    /// The maximum number of terms of each sign in the report.
    pub max_term_count: usize,
}

/// The result of [`distill_topic`].
#[derive(Serialize)]
#[allow(missing_docs, reason = "docs/commands.md describes each key")]
pub struct DistillReport {
    pub name: String,
    #[serde(rename = "unknown")]
    pub unknown_keywords: Vec<String>,
    pub terms: Vec<WeightedTerm>,
    #[serde(rename = "against")]
    pub negative_terms: Vec<WeightedTerm>,
    #[serde(rename = "learned", skip_serializing_if = "Option::is_none")]
    pub learned_terms: Option<LearnedTerms>,
    pub iterations: Vec<RoundReport>,
    #[serde(rename = "stop")]
    pub stop_reason: String,
    #[serde(rename = "concepts")]
    pub concept_count: usize,
    pub active_concepts: Vec<ConceptReport>,
    pub threshold: f32,
    #[serde(rename = "matches")]
    pub match_count: usize,
    #[serde(rename = "passage_matches")]
    pub passage_match_count: Option<usize>,
    pub length: f32,
    pub length_from_uniform: f32,
    pub auc: Option<f64>,
    #[serde(rename = "ap")]
    pub average_precision: Option<f64>,
    #[serde(skip)]
    pub distillation: Distillation,
}

/// An active concept of the dictionary.
#[derive(Serialize)]
#[allow(missing_docs, reason = "docs/commands.md describes each key")]
pub struct ConceptReport {
    pub name: String,
    pub weight: f32,
    #[serde(rename = "documents")]
    pub document_count: usize,
}

/// One feedback round.
#[derive(Serialize)]
#[allow(missing_docs, reason = "docs/commands.md describes each key")]
pub struct RoundReport {
    #[serde(rename = "concepts")]
    pub concept_count: usize,
    pub added: Vec<String>,
    pub auc: Option<f64>,
}

/// Distills the requested topic and, given a label, evaluates every round.
pub fn distill_topic(
    distiller: &Distiller,
    request: &DistillRequest,
    context: &mut OperationContext,
) -> Result<DistillReport> {
    let documents = distiller.get_model().get_documents();
    let label = request.label.as_deref().map(|name| documents.find_label(name)).transpose()?;
    let mut definition = request.definition.clone();
    for source in &request.mark_sources {
        let summary = import_marks(&mut definition, distiller.get_model(), source)?;
        context.warnings.extend(Warning::from_import_summary(summary));
    }
    let distillation = distiller.distill(&definition)?;
    context.warnings.extend(warn_about_patterns(&distillation));
    let mut iterations = Vec::new();
    let mut evaluation = None;
    for (index, round) in distillation.rounds.iter().enumerate() {
        if let Some(label) = label {
            evaluation = evaluate_ranker(&distillation.build_ranker(index)?, label, Split::Test)?;
        }
        iterations.push(RoundReport {
            concept_count: round.count_active_concepts(),
            added: round.added.iter().map(|expansion| expansion.word.clone()).collect(),
            auc: evaluation.map(|evaluation| evaluation.auc),
        });
    }
    if label.is_some() && evaluation.is_none() {
        context.warnings.push(Warning::SingleClassTestSplit);
    }
    let terms = list_terms(&distillation)?;
    let max_count = request.max_term_count;
    let ranker = distillation.build_final_ranker()?;
    let geometry = TopicGeometry::from_ranker(&ranker)?;
    let scored = ranker.score_documents(documents.get_all())?;
    for WeakKeyword { keyword_index, document_count, match_count } in distillation.find_weak_keywords(&scored)
    {
        let keyword = request.definition.keywords[keyword_index].text.clone();
        context.warnings.push(Warning::WeakKeyword { keyword, match_count, document_count });
    }
    for name in &request.definition.disabled_concepts {
        if find_concept(distiller.get_model(), name)?.is_none() {
            context.warnings.push(Warning::UnknownConcept { name: name.clone() });
        }
    }
    let sources = distiller.get_model().get_sources();
    Ok(DistillReport {
        active_concepts: list_concepts(&distillation)?,
        name: request.definition.name.clone(),
        unknown_keywords: distillation.iter_unknown_keywords().map(|keyword| keyword.text.clone()).collect(),
        terms: terms.iter().take(max_count).filter(|term| term.weight > 0.0).cloned().collect(),
        negative_terms: terms.into_iter().rev().take(max_count).filter(|term| term.weight < 0.0).collect(),
        learned_terms: (!definition.marks.is_empty())
            .then(|| distillation.list_learned_terms(max_count))
            .transpose()?,
        iterations,
        stop_reason: distillation.stop_reason.to_string(),
        concept_count: distillation.get_last_round().count_active_concepts(),
        threshold: ranker.get_threshold(),
        match_count: count_source_matches(sources, &scored),
        passage_match_count: sources.has_passages().then(|| scored.count_matches()),
        length: geometry.from_corpus.length,
        length_from_uniform: geometry.from_uniform.length,
        auc: evaluation.map(|evaluation| evaluation.auc),
        average_precision: evaluation.map(|evaluation| evaluation.average_precision),
        distillation,
    })
}

pub(super) fn warn_about_patterns(distillation: &Distillation) -> impl Iterator<Item = Warning> {
    let reports = distillation.definition.keywords.iter().zip(distillation.build_keyword_reports(0));
    let notices = distillation.list_pattern_notices().into_iter();
    let unknown = reports.filter(|(_, report)| report.document_count == 0).map(|(keyword, report)| {
        Warning::UnknownKeyword {
            keyword: keyword.text.clone(),
            similar_words: report.similar_words,
            suggestions: report.spelling_suggestions,
        }
    });
    unknown.chain(notices.map(|notice| Warning::PatternNotice { message: notice.to_string() }))
}

/// Empty unless the topic is a list of a dictionary's concepts.
fn list_concepts(distillation: &Distillation) -> Result<Vec<ConceptReport>> {
    let model = distillation.get_model();
    if distillation.definition.method != Method::Tdcs || !model.get_concepts().has_dictionary() {
        return Ok(Vec::new());
    }
    let counts = model.get_concepts().count_documents();
    let build_report = |ConceptWeight { concept, weight }| {
        Ok(ConceptReport {
            name: build_concept_name(model, concept)?,
            weight,
            document_count: counts[concept],
        })
    };
    distillation.get_last_round().list_active_concepts().into_iter().map(build_report).collect()
}

/// By descending weight. A method without word weights gives its keywords and expansions, with their y.
fn list_terms(distillation: &Distillation) -> Result<Vec<WeightedTerm>> {
    if distillation.definition.method == Method::Tdcs {
        return distillation.list_term_weights();
    }
    let create_term = |text: &String, weight| WeightedTerm { text: text.clone(), weight };
    let expansions = distillation.rounds.iter().flat_map(|round| &round.added);
    let mut terms: Vec<_> = (distillation.definition.keywords.iter())
        .filter(|keyword| distillation.iter_unknown_keywords().all(|unknown| unknown != *keyword))
        .map(|keyword| create_term(&keyword.text, keyword.get_sign() * keyword.confidence))
        .chain(expansions.map(|expansion| create_term(&expansion.word, expansion.weight)))
        .collect();
    terms.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    Ok(terms)
}
