//! Which documents match under the automatic threshold.

use tdcs::topic::{Method, WeakKeyword};
use tdcs::{Definition, Distiller, ModelOptions, Scorer};

use super::support::{build_from_texts, round_trip_topic};
use crate::common::{SAMPLE_DISTILLER, build_ranker, define_topic};

/// 40 texts about pay, 120 about three other subjects, and 5 empty ones.
fn build_separable_corpus() -> Distiller {
    let subjects = [
        ["salary", "bonus", "wage", "pension"],
        ["printer", "laptop", "screen", "cable"],
        ["parking", "bus", "train", "bicycle"],
        ["manager", "meeting", "team", "deadline"],
    ];
    let mut random = fastrand::Rng::with_seed(2);
    let mut texts = Vec::from_iter((0..160).map(|index| {
        let mut words = subjects[index % 4];
        random.shuffle(&mut words);
        words[..3].join(" ")
    }));
    texts.resize(165, String::new());
    build_from_texts(&Vec::from_iter(texts.iter().map(String::as_str)), &ModelOptions::default())
}

fn list_match_texts<'a>(distiller: &'a Distiller, definition: &Definition) -> Vec<&'a str> {
    let documents = distiller.get_model().get_documents();
    let scored = build_ranker(distiller, definition).score_documents(documents.get_all()).unwrap();
    scored.iter_matches().map(|document| documents.get_text(document).unwrap()).collect()
}

#[test]
fn places_threshold_in_gap_between_clusters() {
    let distiller = build_separable_corpus();
    let texts = list_match_texts(&distiller, &define_topic("salary,bonus"));
    assert_eq!(texts.len(), 40);
    assert!(texts.iter().all(|text| text.contains("salary") || text.contains("bonus")));
}

#[test]
fn matches_keyword_documents_without_concepts() {
    let definitions = [
        Definition { method: Method::Vsm, ..define_topic("telescope") },
        Definition { lambda: Some(1.0), ..define_topic("telescope") },
    ];
    for definition in definitions {
        let flags = SAMPLE_DISTILLER.distill(&definition).unwrap().flag_keyword_documents();
        let texts = list_match_texts(&SAMPLE_DISTILLER, &definition);
        assert_eq!(texts.len(), flags.iter().filter(|&&has_keyword| has_keyword).count());
        assert!(texts.iter().all(|text| text.contains("telescope")));
    }
}

#[test]
fn never_matches_document_without_weighted_word() {
    let distiller = build_separable_corpus();
    let definition = Definition { threshold: Some(-100.0), ..define_topic("salary") };
    assert!(list_match_texts(&distiller, &definition).iter().all(|text| !text.is_empty()));

    let topics = [round_trip_topic(&distiller, &definition)];
    let scorer = Scorer::new(&topics);
    let mut context = scorer.start();
    for (text, is_expected) in [("", false), ("the zebra", false), ("wage", true)] {
        context.score(text);
        assert_eq!(context.is_match(0), is_expected, "{text:?}");
    }
}

#[test]
fn reports_keyword_whose_documents_do_not_match() {
    let distiller = build_separable_corpus();
    let distillation = distiller.distill(&define_topic("salary,bonus,wage,printer:0.1")).unwrap();
    let documents = distiller.get_model().get_documents().get_all();
    let scored = distillation.build_final_ranker().unwrap().score_documents(documents).unwrap();
    std::assert_matches!(
        distillation.find_weak_keywords(&scored)[..],
        [WeakKeyword { keyword_index: 3, match_count: 0, .. }]
    );
}
