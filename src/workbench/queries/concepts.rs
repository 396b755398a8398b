//! The corpus's concepts: their order, their names, their sizes and their documents.

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::collections::HashMap;

use super::topic_result::TopicResult;
use crate::Result;
use crate::ids::{ConceptId, DocumentIndex, TermId};
use crate::linalg::vector::select_top_k;
use crate::model::{ConceptPole, Model};
use crate::topic::{ConceptWeight, Definition, Distiller, Method};

const NAME_WORD_COUNT: usize = 14;
/// A name is chosen among this many of a pole's top terms.
const CANDIDATE_TERM_COUNT: usize = 40;
const MAX_EXAMPLE_COUNT: usize = 1000;

/// A theme of a dictionary, which is always positive, or one pole of a signed axis.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SignedConcept {
    pub concept: ConceptId,
    pub is_positive: bool,
}

impl SignedConcept {
    pub fn get_pole(self) -> ConceptPole {
        if self.is_positive { ConceptPole::Positive } else { ConceptPole::Negative }
    }
}

/// The documents by descending projection on `pole`. For a theme, only its own documents.
pub fn find_concept_examples(model: &Model, pole: SignedConcept) -> Result<Vec<DocumentIndex>> {
    let concepts = model.get_concepts();
    let mut alpha = vec![0.0; concepts.len()];
    alpha[pole.concept] = pole.get_pole().get_sign();
    let direction = concepts.compute_direction(&alpha);
    let mut projections = concepts.project_documents(&direction, model.get_documents().get_all())?;
    for (projection, concept) in projections.iter_mut().zip(concepts.iter_level_assignments(pole.concept)) {
        if concept != pole.concept {
            *projection = 0.0;
        }
    }
    Ok(select_top_k(&projections, MAX_EXAMPLE_COUNT, 0.0).into_iter().map(DocumentIndex::new).collect())
}

#[derive(PartialEq, Eq, Hash)]
struct NameKey {
    pole: SignedConcept,
    /// `None` for the model's own space.
    is_baseline_binary: Option<bool>,
}

pub struct ConceptName {
    pub on_topic: String,
    pub off_topic: String,
}

/// Caches what the panes show of one model's concepts.
#[derive(Default)]
pub struct ConceptCatalog {
    top_terms: RefCell<HashMap<NameKey, Vec<TermId>>>,
    sizes: OnceCell<Vec<usize>>,
    poles: OnceCell<Vec<SignedConcept>>,
}

impl ConceptCatalog {
    /// The number of documents of each theme.
    pub fn get_sizes(&self, model: &Model) -> &[usize] {
        self.sizes.get_or_init(|| model.get_concepts().count_documents())
    }

    /// The themes by descending size or, without a dictionary, both poles of each axis.
    pub fn list_poles(&self, model: &Model) -> &[SignedConcept] {
        self.poles.get_or_init(|| {
            let concepts = (0..model.get_concepts().len()).map(ConceptId::new);
            let pair_poles =
                |concept| [true, false].map(|is_positive| SignedConcept { concept, is_positive });
            let mut poles = Vec::from_iter(concepts.flat_map(pair_poles));
            if model.get_concepts().has_dictionary() {
                poles.retain(|pole| pole.is_positive);
                poles.sort_by_key(|pole| Reverse(self.get_sizes(model)[pole.concept]));
            }
            poles
        })
    }

    pub fn describe_pole(&self, distiller: &Distiller, pole: SignedConcept) -> String {
        self.join_words(distiller, &Definition::default(), pole, NAME_WORD_COUNT, |_| true)
    }

    /// A theme's top words. For an axis, the on-topic words of the active pole and the off-topic words of the
    /// other: a pole mixes subjects, so its top words alone would often seem unrelated to the topic.
    pub fn describe_in_topic(
        &self,
        distiller: &Distiller,
        result: &TopicResult,
        active: ConceptWeight,
        word_count: usize,
    ) -> ConceptName {
        let ConceptWeight { concept, weight } = active;
        let [on_topic, off_topic] = [true, false].map(|is_on_topic| {
            let pole = SignedConcept { concept, is_positive: (weight > 0.0) == is_on_topic };
            if result.has_themes() && !pole.is_positive {
                return String::new();
            }
            let predicate =
                |term| result.on_topic_flags.as_ref().is_none_or(|flags| flags[term] == is_on_topic);
            self.join_words(distiller, &result.distillation.definition, pole, word_count, predicate)
        });
        ConceptName { on_topic, off_topic }
    }

    /// The on-topic words of a concept or, if it has none, the off-topic ones after “not”.
    pub fn format_short_name(
        &self,
        distiller: &Distiller,
        result: &TopicResult,
        active: ConceptWeight,
        word_count: usize,
    ) -> String {
        let name = self.describe_in_topic(distiller, result, active, word_count);
        if name.on_topic.is_empty() { format!("not {}", name.off_topic) } else { name.on_topic }
    }

    fn join_words(
        &self,
        distiller: &Distiller,
        definition: &Definition,
        pole: SignedConcept,
        word_count: usize,
        predicate: impl Fn(TermId) -> bool,
    ) -> String {
        let is_baseline_binary = (definition.method != Method::Tdcs).then_some(definition.binary);
        let mut cache = self.top_terms.borrow_mut();
        let terms = cache.entry(NameKey { pole, is_baseline_binary }).or_insert_with(|| {
            distiller
                .list_concept_terms(definition, pole.concept, pole.get_pole(), CANDIDATE_TERM_COUNT)
                .unwrap_or_default()
        });
        let vocabulary = distiller.get_model().get_vocabulary();
        let terms = terms.iter().filter(|&&term| predicate(term)).take(word_count);
        Vec::from_iter(terms.map(|&term| vocabulary.get_surface_form(term))).join(" ")
    }
}
