//! Models, topics and rankers with default options.

use std::sync::LazyLock;

use tdcs::topic::Ranker;
use tdcs::{Corpus, Definition, Distiller, Document, Model, ModelOptions, QUIET};

use super::corpus::NOISY_CORPUS;

pub static SAMPLE_DISTILLER: LazyLock<Distiller> =
    LazyLock::new(|| build_distiller(NOISY_CORPUS.generate_documents(1500)));

pub fn build_model(documents: Vec<Document>, options: &ModelOptions) -> tdcs::Result<Model> {
    Model::build(Corpus::from_documents("sample", documents), options, QUIET)
}

pub fn build_distiller(documents: Vec<Document>) -> Distiller {
    Distiller::new(build_model(documents, &ModelOptions::default()).unwrap())
}

/// A definition from comma-separated `keywords`.
pub fn define_topic(keywords: &str) -> Definition {
    Definition::new("topic", keywords.split(',')).unwrap()
}

/// The ranker of the last round.
pub fn build_ranker(distiller: &Distiller, definition: &Definition) -> Ranker {
    distiller.distill(definition).unwrap().build_final_ranker().unwrap()
}

/// The ranking keys of all documents, which include the filter penalty.
pub fn compute_all_scores(ranker: &Ranker) -> Vec<f32> {
    ranker.score_documents(ranker.get_model().get_documents().get_all()).unwrap().get_ranking_keys().to_vec()
}
