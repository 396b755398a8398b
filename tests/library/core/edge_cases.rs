//! Degenerate and extreme corpora.

use std::assert_matches;

use clap::ValueEnum;
use tdcs::corpus::Split;
use tdcs::error::ModelError;
use tdcs::eval::{self, check::Check, tune};
use tdcs::ids::{DocumentIndex, LabelId};
use tdcs::model::Space;
use tdcs::topic::{Method, TopicGeometry, select_uncertain_document, suggest_document_keywords};
use tdcs::{Definition, Distiller, Document, Error, ModelOptions, QUIET};

use super::support::{assert_scorers_agree, build_from_texts, create_documents, find_matching_positions};
use crate::common::{
    NOISY_CORPUS, assert_contains_all, build_distiller, build_model, build_ranker, compute_all_scores,
    define_topic,
};

/// Runs every operation that the workbench runs on a topic.
fn assert_outputs_finite(distiller: &Distiller, keywords: &str) {
    let first_id = distiller.get_model().get_documents().get_id(DocumentIndex::new(0)).to_owned();
    let marked = Definition { marks: [(first_id, true)].into(), ..define_topic(keywords) };
    let methods =
        Method::value_variants().iter().map(|&method| Definition { method, ..define_topic(keywords) });
    for definition in methods.chain([marked.clone()]) {
        let distillation = distiller.distill(&definition).unwrap();
        let ranker = distillation.build_final_ranker().unwrap();
        let weights = distillation
            .build_keyword_reports(distillation.get_last_round_index())
            .into_iter()
            .map(|report| report.weight);
        let others =
            [ranker.get_threshold(), TopicGeometry::from_ranker(&ranker).unwrap().from_corpus.length];
        assert!(
            compute_all_scores(&ranker).into_iter().chain(weights).chain(others).all(f32::is_finite),
            "{definition:?}"
        );
        eval::compute_stability(distiller, &distillation).unwrap();
        eval::find_best_label(&ranker).unwrap();
        select_uncertain_document(&ranker, |_| false).unwrap();
        Check::default().sample_document(&ranker).unwrap();
    }
    assert_scorers_agree(distiller, &define_topic(keywords));
    assert_scorers_agree(distiller, &marked);
    suggest_document_keywords(distiller.get_model(), DocumentIndex::new(0)).unwrap();
    tune::search_grid(distiller, &marked, tune::Target::Marks, QUIET).unwrap();
}

#[test]
fn gives_finite_outputs_for_degenerate_corpora_in_every_space() {
    let corpora: [&[&str]; 7] = [
        &["car"],
        &["red car", "blue boat", "green car"],
        &["the same old car"; 30],
        &["a"; 10],
        &["the of", "and the", "17 18"],
        &["", "", "car"],
        &["car", "boat", "tram", "bus"],
    ];
    for texts in corpora {
        for &space in Space::value_variants() {
            let distiller = build_from_texts(texts, &ModelOptions { space, ..Default::default() });
            for keywords in ["car,red", "the,a", "-zebra", "zebra", "c*,-boat"] {
                assert_outputs_finite(&distiller, keywords);
            }
        }
    }
}

#[test]
fn ranks_keyword_document_first_among_three() {
    let distiller = build_from_texts(&["red car", "blue boat", "green tram"], &ModelOptions::default());
    let scores = assert_scorers_agree(&distiller, &define_topic("boat"));
    let documents = distiller.get_model().get_documents();
    let boat = documents.find_document("1").unwrap();
    assert!(documents.get_all().iter().all(|other| other == boat || scores[other] < scores[boat]));
}

#[test]
fn keeps_and_scores_empty_documents() {
    let mut documents = NOISY_CORPUS.generate_documents(200);
    documents.extend([Document::new("blank", ""), Document::new("dots", " … ")]);
    let distiller = build_distiller(documents);
    let scores = assert_scorers_agree(&distiller, &define_topic("soup,oven"));
    let documents = distiller.get_model().get_documents();
    let blank = documents.find_document("blank").unwrap();
    let dots = documents.find_document("dots").unwrap();
    assert_eq!((documents.len(), documents.get_corpus_position(blank)), (202, 200));
    assert!((scores[blank] - scores[dots]).abs() < 1e-5);
}

#[test]
fn gives_no_auc_for_single_label() {
    let add_label = |document| Document { labels: vec!["all".into()], ..document };
    let distiller =
        build_distiller(NOISY_CORPUS.generate_documents(200).into_iter().map(add_label).collect());
    assert_outputs_finite(&distiller, "soup,oven");
    let ranker = build_ranker(&distiller, &define_topic("soup"));
    assert_eq!(eval::evaluate_ranker(&ranker, LabelId::new(0), Split::Test).unwrap(), None);
    assert_eq!(eval::find_best_label(&ranker).unwrap(), None);
}

#[test]
fn clamps_concept_count_to_rank() {
    let texts = ["red car", "blue boat", "green tram"].repeat(20);
    for &space in Space::value_variants() {
        let distiller =
            build_from_texts(&texts, &ModelOptions { space, concepts: Some(500), ..Default::default() });
        assert!((1..=3).contains(&distiller.get_model().get_concepts().len()), "{space:?}");
        assert_outputs_finite(&distiller, "boat");
    }
}

#[test]
fn rejects_unusable_corpus_with_cause() {
    let held_out = Document { split: Split::Test, labels: vec!["a".into()], ..Document::new("1", "car") };
    let build_error = |documents| build_model(documents, &ModelOptions::default()).err().unwrap();
    assert_matches!(build_error(Vec::new()).get_cause(), Error::Model(ModelError::NoDocuments));
    assert_matches!(
        build_error(create_documents(&["", "?!"])).get_cause(),
        Error::Model(ModelError::NoWords)
    );
    assert_matches!(build_error(vec![held_out]).get_cause(), Error::Model(ModelError::OnlyTestDocuments));
    let error = build_error(vec![Document::new("7", "car"), Document::new("7", "boat")]);
    assert_matches!(error.get_cause(), Error::Corpus(tdcs::error::CorpusError::DuplicateId { .. }));
    assert_contains_all(&error.to_string(), &["\"7\""]);
}

#[test]
fn indexes_50_mb_document_to_end() {
    let mut documents = NOISY_CORPUS.generate_documents(100);
    let text = "orbit telescope satellite galaxy ".repeat((50 << 20) / 33) + "needle";
    documents.push(Document::new("huge", text));
    assert_eq!(find_matching_positions(&build_distiller(documents), "needle"), [100]);
}

#[test]
fn derives_dev_split_from_train_only_when_absent() {
    let count_splits = |given: &[Split]| {
        let set_split = |(document, &split)| Document { split, ..document };
        let distiller = build_distiller(
            NOISY_CORPUS
                .generate_documents(1000)
                .into_iter()
                .zip(given.iter().cycle())
                .map(set_split)
                .collect(),
        );
        [Split::Train, Split::Dev, Split::Test]
            .map(|split| distiller.get_model().get_documents().get_split_range(split).len())
    };
    let [train, dev, test] = count_splits(&[Split::Train, Split::Test]);
    assert!(train + dev == 500 && (20..70).contains(&dev) && test == 500, "{dev}");
    assert_eq!(count_splits(&[Split::Train, Split::Train, Split::Test, Split::Dev]), [500, 250, 250]);
}

#[test]
fn rejects_corpus_above_word_limit() {
    // Each bigram of Han characters is a word.
    let mut rng = fastrand::Rng::with_seed(1);
    let text = String::from_iter((0..10_300_000).map(|_| rng.char('\u{4E00}'..='\u{9FFF}')));
    let error = build_model(create_documents(&[&text]), &ModelOptions::default()).err().unwrap();
    assert_matches!(error.get_cause(), Error::Model(ModelError::TooManyWords { max_word_count: 10_000_000 }));
}
