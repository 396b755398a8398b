//! What a page says about one topic besides its counts.

use std::ops::Range;
use std::slice;

use super::subject::{ReportTopic, TopicOrigin};
use crate::Result;
use crate::corpus::Split;
use crate::eval::check::Estimate;
use crate::eval::{Evaluation, evaluate_ranker};
use crate::ids::{ConceptId, DocumentIndex};
use crate::linalg::vector::select_top_k;
use crate::model::{ConceptPole, DocumentSet, Model};
use crate::topic::{ConceptWeight, Explainer, Explanation, Method, Scorer};

const WORD_COUNT: usize = 16;
const CONCEPT_COUNT: usize = 5;
const WORDS_PER_CONCEPT: usize = 5;
const EXCERPT_BYTES: usize = 320;
/// A term is highlighted if it contributes this fraction of the largest contribution.
const MIN_HIGHLIGHT_FRACTION: f32 = 0.25;
/// The ranks of the examples, as fractions of the number of matches. The best alone would flatter the topic.
const EXAMPLE_RANKS: [(&str, f64); 4] =
    [("Strongest", 0.0), ("Strong", 0.2), ("Typical", 0.5), ("Weakest", 1.0)];

pub struct Profile {
    pub words: Vec<String>,
    pub concepts: Vec<NamedConcept>,
    pub quality: Option<Quality>,
    pub examples: Vec<Example>,
}

pub struct NamedConcept {
    pub words: String,
    /// Relative to the first concept's.
    pub weight: f32,
}

pub enum Quality {
    Checked(Estimate),
    Labeled { label: String, document_count: usize, relevant_count: usize, evaluation: Evaluation },
}

pub struct Example {
    pub rank_name: &'static str,
    pub unit: DocumentIndex,
    pub segments: Vec<Segment>,
}

pub struct Segment {
    pub text: String,
    pub is_highlighted: bool,
}

impl Profile {
    /// Without `example_source`, there are no examples.
    pub fn new(model: &Model, topic: &ReportTopic, example_source: Option<&DocumentSet>) -> Result<Self> {
        let terms = match &topic.origin {
            TopicOrigin::Saved(saved) => saved.list_term_weights(),
            TopicOrigin::Distilled(_) if topic.get_definition().method != Method::Tdcs => Vec::new(),
            TopicOrigin::Distilled(distilled) => distilled.distillation.list_term_weights()?,
        };
        let terms = terms.into_iter().take_while(|term| term.weight > 0.0);
        let is_in_corpus = |word: &String| {
            let analyzer = model.get_analyzer();
            model.get_vocabulary().find_term(&analyzer.derive_term(&analyzer.normalize_word(word))).is_some()
        };
        Ok(Self {
            words: terms.map(|term| term.text).filter(is_in_corpus).take(WORD_COUNT).collect(),
            concepts: name_concepts(model, topic)?,
            quality: measure_quality(model, topic)?,
            examples: example_source
                .map_or(Ok(Vec::new()), |selection| select_examples(model, topic, selection))?,
        })
    }
}

/// A saved topic has no concepts of this model, so those that hold most of its matches stand in.
fn name_concepts(model: &Model, topic: &ReportTopic) -> Result<Vec<NamedConcept>> {
    let concepts = model.get_concepts();
    let mut weights = match &topic.origin {
        TopicOrigin::Distilled(_) if topic.get_definition().method != Method::Tdcs => Vec::new(),
        TopicOrigin::Distilled(distilled) => distilled.distillation.get_last_round().list_active_concepts(),
        TopicOrigin::Saved(_) => {
            let assignments = Vec::from_iter(concepts.iter_assignments());
            let mut counts = vec![0.0; concepts.len()];
            let matched =
                topic.matches.get_units().iter().filter_map(|unit| assignments.get(unit.to_usize()));
            matched.for_each(|&concept| counts[concept] += 1.0);
            let indices = select_top_k(&counts, CONCEPT_COUNT, 0.0).into_iter();
            indices
                .map(|index| ConceptWeight { concept: ConceptId::new(index), weight: counts[index] })
                .collect()
        }
    };
    weights.retain(|entry| entry.weight > 0.0 || !concepts.has_dictionary());
    let name_concept = |entry: &ConceptWeight| {
        let pole = if entry.weight > 0.0 { ConceptPole::Positive } else { ConceptPole::Negative };
        let terms = concepts.select_top_terms(entry.concept, pole, WORDS_PER_CONCEPT)?;
        let words =
            Vec::from_iter(terms.into_iter().map(|term| model.get_vocabulary().get_surface_form(term)));
        Ok(NamedConcept { words: words.join(" "), weight: (entry.weight / weights[0].weight).abs() })
    };
    weights.iter().take(CONCEPT_COUNT).map(name_concept).collect()
}

/// Only a label that the analyst chose measures the topic.
fn measure_quality(model: &Model, topic: &ReportTopic) -> Result<Option<Quality>> {
    let TopicOrigin::Distilled(topic) = &topic.origin else { return Ok(None) };
    if let Some(estimate) = topic.check.estimate_metrics(&topic.ranker)? {
        return Ok(Some(Quality::Checked(estimate)));
    }
    let documents = model.get_documents();
    let Some(label) = topic.label.as_ref().and_then(|name| documents.find_label(name).ok()) else {
        return Ok(None);
    };
    let labels = documents.compute_relevance_labels(label, documents.get_split_range(Split::Test));
    Ok(evaluate_ranker(&topic.ranker, label, Split::Test)?.map(|evaluation| Quality::Labeled {
        label: documents.get_labels()[label].clone(),
        document_count: labels.len(),
        relevant_count: labels.iter().filter(|&&is_relevant| is_relevant).count(),
        evaluation,
    }))
}

fn select_examples(model: &Model, topic: &ReportTopic, selection: &DocumentSet) -> Result<Vec<Example>> {
    let mut units =
        Vec::from_iter(topic.matches.get_units().iter().copied().filter(|&unit| selection.contains(unit)));
    units.sort_by(|&a, &b| topic.scored.get_ranking_key(b).total_cmp(&topic.scored.get_ranking_key(a)));
    let Some(last_rank) = units.len().checked_sub(1) else { return Ok(Vec::new()) };
    let mut chosen =
        EXAMPLE_RANKS.map(|(name, rank)| (name, units[(rank * last_rank as f64) as usize])).to_vec();
    chosen.dedup_by_key(|(_, unit)| *unit);
    let build_examples = |explain_text: &mut dyn FnMut(&str) -> Explanation| {
        let build_example = |(rank_name, unit)| {
            let text = model.get_documents().get_text(unit)?;
            Ok(Example { rank_name, unit, segments: cut_excerpt(text, &explain_text(text)) })
        };
        chosen.into_iter().map(build_example).collect()
    };
    match &topic.origin {
        TopicOrigin::Saved(saved) => {
            let scorer = Scorer::new(slice::from_ref(saved));
            let mut context = scorer.start();
            build_examples(&mut |text| {
                context.score_passage(None, text);
                context.explain_score(0)
            })
        }
        TopicOrigin::Distilled(_) if topic.get_definition().method != Method::Tdcs => {
            build_examples(&mut |_| Explanation::default())
        }
        TopicOrigin::Distilled(distilled) => {
            let mut explainer = Explainer::new(&distilled.ranker)?;
            build_examples(&mut |text| explainer.explain_text(text))
        }
    }
}

/// The part of `text` around its strongest term, cut at spaces where there are any.
fn cut_excerpt(text: &str, explanation: &Explanation) -> Vec<Segment> {
    let strongest = explanation.contributions.first().filter(|term| term.value > 0.0);
    let focus = strongest.map_or(0, |term| term.spans[0].start);
    let earliest = focus.saturating_sub(EXCERPT_BYTES / 3).min(text.len().saturating_sub(EXCERPT_BYTES));
    let mut start = text.floor_char_boundary(earliest);
    let mut end = text.floor_char_boundary(start + EXCERPT_BYTES);
    if start > 0 {
        start += text[start..focus].find(' ').map_or(0, |index| index + 1);
    }
    if end < text.len() {
        end = text[focus..end].rfind(' ').map_or(end, |index| focus + index);
    }
    let min_value = strongest.map_or(f32::INFINITY, |term| term.value * MIN_HIGHLIGHT_FRACTION);
    let terms = explanation.contributions.iter().take_while(|term| term.value >= min_value);
    let mut spans: Vec<&Range<usize>> = terms.flat_map(|term| &term.spans).collect();
    spans.sort_unstable_by_key(|span| span.start);
    let mut segments = Vec::new();
    let mut push_segment =
        |text: &str, is_highlighted| segments.push(Segment { text: text.into(), is_highlighted });
    push_segment(if start > 0 { "… " } else { "" }, false);
    for span in spans {
        if span.start >= start && span.end <= end {
            push_segment(&text[start..span.start], false);
            push_segment(&text[span.clone()], true);
            start = span.end;
        }
    }
    push_segment(&text[start..end], false);
    push_segment(if end < text.len() { " …" } else { "" }, false);
    segments
}
