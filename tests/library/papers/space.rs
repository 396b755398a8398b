//! Building a model's space.

use std::assert_matches;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use tdcs::corpus::Split;
use tdcs::error::ParameterError;
use tdcs::eval::evaluate_ranker;
use tdcs::model::Space;
use tdcs::{Corpus, Distiller, Document, Error, Model, ModelOptions};

use super::support::build_planted_distiller;
use crate::common::{
    PLANTED_CORPUS, TestDirectory, build_model, build_ranker, compute_all_scores, define_topic,
};

fn build_options(penalty: f32) -> ModelOptions {
    ModelOptions {
        space: Space::TopicLength,
        concepts: Some(8),
        penalty: Some(penalty),
        ..ModelOptions::default()
    }
}

#[test]
fn finds_subject_in_topic_length_space_below_and_above_sample_limit() {
    for document_count in [400, 30_000] {
        let distiller = build_planted_distiller(document_count, &build_options(0.7));
        let label = distiller.get_model().get_documents().find_label("rec.autos").unwrap();
        let ranker = build_ranker(&distiller, &define_topic("gear,mazda"));
        assert!(evaluate_ranker(&ranker, label, Split::Test).unwrap().unwrap().auc > 0.9);
    }
}

#[test]
fn gives_finite_scores_for_tiny_and_uniform_corpora() {
    for texts in [&["gear wheel"][..], &["gear wheel"; 30], &["the", "gear", "gear plot", "plot oscar"]] {
        let documents = texts.iter().enumerate().map(|(id, text)| Document::new(id.to_string(), *text));
        let distiller = Distiller::new(build_model(documents.collect(), &build_options(0.2)).unwrap());
        let scores = compute_all_scores(&build_ranker(&distiller, &define_topic("gear")));
        assert!(scores.iter().all(|score| score.is_finite()));
    }
}

#[test]
fn rejects_penalty_out_of_range() {
    for penalty in [1.0, -0.5, f32::NAN] {
        let error =
            build_model(PLANTED_CORPUS.generate_documents(30), &build_options(penalty)).err().unwrap();
        assert_matches!(error, Error::Parameter(ParameterError { name: "penalty", .. }));
    }
}

#[test]
fn captures_nearly_all_svd_energy_in_lsi_space() {
    let options = ModelOptions { space: Space::Lsi, concepts: Some(6), ..ModelOptions::default() };
    let ratio = build_planted_distiller(300, &options).get_model().compute_lsi_energy_ratio().unwrap();
    assert!((0.99..1.0001).contains(&ratio), "{ratio}");
}

#[test]
fn cancels_build_at_any_progress_report_and_leaves_no_file() {
    for space in [Space::Smooth, Space::Lsi, Space::TopicLength] {
        let directory = TestDirectory::new();
        let path = directory.get_path("model.tdcs");
        let options = ModelOptions { space, concepts: Some(10), ..ModelOptions::default() };
        for max_report_count in 0.. {
            let report_count = AtomicUsize::new(0);
            let progress = |_, _| match report_count.fetch_add(1, Relaxed) == max_report_count {
                true => Err(Error::Cancelled),
                false => Ok(()),
            };
            let corpus = Corpus::from_documents("planted", PLANTED_CORPUS.generate_documents(40));
            let Err(error) = Model::build_file(corpus, &options, &path, &progress) else {
                assert_eq!(report_count.into_inner(), max_report_count, "a cancellation was ignored");
                break;
            };
            assert_matches!(error, Error::Cancelled);
            assert_eq!(directory.get_root().read_dir().unwrap().count(), 0);
        }
    }
}
