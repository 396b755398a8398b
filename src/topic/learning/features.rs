//! What the learner knows of a document: its terms, its concept vector and its pretrained vector. Each of the
//! three views is linear in the document's terms.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::Result;
use crate::ids::{DocumentIndex, TermId};
use crate::linalg::vector::{add_scaled_vector, dot, normalize_vector};
use crate::model::{Model, TermKind};
use crate::text::{Lexicon, compute_idf, compute_tf_weight, saturate_count};
use crate::topic::definition::Mark;
use crate::topic::lazy::get_or_build;
use crate::topic::params::{LEARNING, PRUNING};
use crate::topic::saved::compiled::AnalyzedText;

pub struct DocumentFeatures {
    /// The ids of its terms that can have a weight. The next two fields are parallel.
    pub terms: Vec<u32>,
    pub tf_weights: Vec<f32>,
    /// By `compute_term_scale`.
    pub term_scales: Vec<f32>,
    pub concept_vector: Vec<f32>,
    /// Σ tf weight · term scale · unit vector. Empty for a model without pretrained vectors.
    pub pretrained_vector: Vec<f32>,
}

/// √idf, or 0 for a term that marks may not weigh: topic files are passed on, and a marked text's rare names
/// and identifiers must stay out of them.
pub fn compute_term_scale(model: &Model, term: TermId) -> f32 {
    let frequency = model.get_vocabulary().get_document_frequency(term);
    let is_personal = match model.get_vocabulary().get_kind(term) {
        TermKind::Word => false,
        TermKind::Name | TermKind::AddressPart => frequency < PRUNING.public_name_frequency,
        TermKind::Identifier => true,
    };
    if is_personal { 0.0 } else { compute_idf(model.get_documents().len(), frequency).sqrt() }
}

impl DocumentFeatures {
    fn new(model: &Model, document: DocumentIndex, text: &mut AnalyzedText) -> Result<Self> {
        text.analyze_text(model.get_documents().get_text(document)?);
        let mut features = Self {
            terms: Vec::new(),
            tf_weights: Vec::new(),
            term_scales: Vec::new(),
            concept_vector: model.get_concepts().read_document_vector(document)?,
            pretrained_vector: Vec::new(),
        };
        let pretrained = model.get_pretrained();
        features.pretrained_vector.resize(pretrained.map_or(0, |view| view.get_dimension_count()), 0.0);
        for (lexicon_id, count) in text.term_counts.iter() {
            let stem = text.lexicon.terms.strings.get(lexicon_id);
            let Some(term) = model.get_vocabulary().find_weighted_term(stem) else { continue };
            let tf_weight = compute_tf_weight(saturate_count(count), text.term_counts.get_length());
            let scale = compute_term_scale(model, term);
            features.terms.push(term.to_usize() as u32);
            features.tf_weights.push(tf_weight);
            features.term_scales.push(scale);
            if let Some(pretrained) = pretrained {
                let mut vector = pretrained.read_term_vector(term)?;
                normalize_vector(&mut vector);
                add_scaled_vector(&mut features.pretrained_vector, tf_weight * scale, &vector);
            }
        }
        Ok(features)
    }
}

fn extract_features(model: &Model, documents: &[DocumentIndex]) -> Result<Vec<DocumentFeatures>> {
    /// Each task stems its words anew.
    const MIN_TASK_SIZE: usize = 100;
    let create_text = || AnalyzedText::new(Lexicon::new(model.get_analyzer()));
    let documents = documents.par_iter().with_min_len(MIN_TASK_SIZE);
    documents.map_init(create_text, |text, &document| DocumentFeatures::new(model, document, text)).collect()
}

/// The means and factors that give each view a mean squared norm of 1, so that one prior fits all corpora.
pub struct ViewScales {
    pub term_factor: f32,
    pub concept_factor: f32,
    pub pretrained_factor: f32,
    pub pretrained_mean: Vec<f32>,
}

impl ViewScales {
    fn new(model: &Model) -> Result<Self> {
        let range = model.get_documents().get_fit_range().take_prefix(LEARNING.scale_sample_size);
        let sample = extract_features(model, &Vec::from_iter(range.iter()))?;
        let weight = 1.0 / sample.len().max(1) as f32;
        let mut pretrained_mean = vec![0.0; sample.first().map_or(0, |first| first.pretrained_vector.len())];
        let mut pretrained_square = 0.0;
        let mut term_square = 0.0;
        for features in &sample {
            add_scaled_vector(&mut pretrained_mean, weight, &features.pretrained_vector);
            pretrained_square += weight * dot(&features.pretrained_vector, &features.pretrained_vector);
            let pairs = features.tf_weights.iter().zip(&features.term_scales);
            term_square += weight * pairs.map(|(tf_weight, scale)| (tf_weight * scale).powi(2)).sum::<f32>();
        }
        // A view without variance has only rounding noise, which must not be scaled up.
        let compute_factor =
            |square: f32| if square > LEARNING.min_view_variance { square.powf(-0.5) } else { 0.0 };
        let std_devs = model.get_concepts().get_std_devs();
        Ok(Self {
            term_factor: compute_factor(term_square),
            concept_factor: compute_factor(dot(std_devs, std_devs)),
            pretrained_factor: compute_factor(pretrained_square - dot(&pretrained_mean, &pretrained_mean)),
            pretrained_mean,
        })
    }
}

pub struct TrainingExample {
    pub mark: Mark,
    pub features: Arc<DocumentFeatures>,
}

pub struct TrainingSet {
    /// By ascending document index, with one example for all copies of a text that have the same mark.
    pub examples: Vec<TrainingExample>,
    pub scales: Arc<ViewScales>,
}

/// Keeps the features of marked documents, so that a new mark tokenizes only its own text.
#[derive(Default)]
pub struct FeatureCache {
    scales: OnceLock<Arc<ViewScales>>,
    features: Mutex<HashMap<DocumentIndex, Arc<DocumentFeatures>>>,
}

impl FeatureCache {
    pub fn build_training_set(&self, model: &Model, marks: &[Mark]) -> Result<TrainingSet> {
        let marks = deduplicate_marks(model, marks)?;
        // Nothing is computed under a lock: a rayon thread that waits there could steal a job that deadlocks on it.
        let lock_features = || self.features.lock().unwrap_or_else(PoisonError::into_inner);
        let cached = lock_features();
        let found = Vec::from_iter(marks.iter().map(|mark| cached.get(&mark.document).cloned()));
        drop(cached);
        let missing = marks.iter().zip(&found).filter(|(_, features)| features.is_none());
        let missing = Vec::from_iter(missing.map(|(mark, _)| mark.document));
        let extracted = Vec::from_iter(extract_features(model, &missing)?.into_iter().map(Arc::new));
        let scales = get_or_build(&self.scales, || ViewScales::new(model).map(Arc::new))?;
        let mut cached = lock_features();
        if cached.len() > LEARNING.cached_document_count.max(2 * marks.len()) {
            cached.clear();
        }
        cached.extend(missing.into_iter().zip(extracted.iter().cloned()));
        let mut extracted = extracted.into_iter();
        let features = found.into_iter().filter_map(|features| features.or_else(|| extracted.next()));
        let examples =
            marks.into_iter().zip(features).map(|(mark, features)| TrainingExample { mark, features });
        Ok(TrainingSet { examples: examples.collect(), scales: scales.clone() })
    }
}

fn deduplicate_marks(model: &Model, marks: &[Mark]) -> Result<Vec<Mark>> {
    let mut sorted = marks.to_vec();
    sorted.sort_unstable_by_key(|mark| mark.document);
    let mut seen = [HashSet::default(), HashSet::default()];
    let mut distinct = Vec::new();
    for mark in sorted {
        if seen[usize::from(mark.is_relevant)].insert(model.get_documents().compute_text_hash(mark.document)?)
        {
            distinct.push(mark);
        }
    }
    Ok(distinct)
}
