//! Models of the planted corpus, and their dense counts.

use faer::Mat;
use tdcs::{Distiller, Model, ModelOptions};

use crate::common::{PLANTED_CORPUS, build_model};

pub fn build_planted_distiller(document_count: usize, options: &ModelOptions) -> Distiller {
    Distiller::new(build_model(PLANTED_CORPUS.generate_documents(document_count), options).unwrap())
}

/// All documents × features.
pub fn build_count_matrix(model: &Model) -> Mat<f64> {
    let documents = model.get_documents().get_all();
    let mut counts = Mat::zeros(documents.len(), model.get_vocabulary().get_feature_count());
    for term in model.get_vocabulary().iter_features() {
        for posting in model.get_postings(term).unwrap().iter_range(documents) {
            counts[(posting.document.to_usize(), term.to_usize())] = posting.count.into();
        }
    }
    counts
}
