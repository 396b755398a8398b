//! Keyword matching.

use tdcs::corpus::Document;
use tdcs::model::ModelOptions;
use tdcs::topic::Distiller;

use super::support::{assert_scorers_agree, build_in_language, find_matching_positions, round_trip_topic};
use crate::common::{
    NOISY_CORPUS, SAMPLE_DISTILLER, assert_close, build_distiller, build_model, build_ranker,
    compute_all_scores, define_topic,
};

fn build_english(texts: &[&str]) -> Distiller {
    build_in_language("english", texts)
}

#[test]
fn matches_names_with_symbols_and_digits() {
    let distiller = build_english(&[
        "We hire C++ programmers.",
        "Written in C, and proud of it",
        "A C# service (on .NET)",
        "Cast the net wide, says example.net",
        "COVID-19 closed the school",
        "19 pupils had covid",
        "5G masts and AI rules in the EU",
        "5 g of salt, said he",
    ]);
    let cases = [
        ("C++", 0),
        ("c", 1),
        ("C#", 2),
        (".NET", 2),
        ("net", 3),
        ("COVID-19", 4),
        ("5G", 6),
        ("AI", 6),
        ("eu", 6),
    ];
    for (keyword, document) in cases {
        assert_eq!(find_matching_positions(&distiller, keyword), [document], "{keyword}");
    }
}

#[test]
fn matches_phrase_only_in_sequence() {
    let distiller = build_english(&[
        "Two World\nCups in a row",
        "The best cup in the world",
        "Read the Bill of Rights",
        "A bill for rights, and a bill on rights",
    ]);
    assert_eq!(find_matching_positions(&distiller, "world cup"), [0]);
    assert_eq!(find_matching_positions(&distiller, "bill of rights"), [2]);
    assert_eq!(find_matching_positions(&distiller, "cup world"), [0; 0]);
}

#[test]
fn matches_prefix_by_surface_form() {
    let distiller =
        build_english(&["engines", "an engineer", "England", "the university", "the universe", "so happy"]);
    assert_eq!(find_matching_positions(&distiller, "engin*"), [0, 1]);
    assert_eq!(find_matching_positions(&distiller, "universit*"), [3]);
    assert_eq!(find_matching_positions(&distiller, "happy*"), [5]);
    assert_eq!(find_matching_positions(&distiller, "an engin*"), [1]);
}

#[test]
fn weights_prefix_as_one_keyword() {
    // The prefix matches eight words that together occur in exactly the documents of `marker`.
    let mut documents = NOISY_CORPUS.generate_documents(600);
    for (index, document) in documents.iter_mut().step_by(15).enumerate() {
        document.text += &format!(" marker zeta{}", index % 8);
    }
    let distiller = build_distiller(documents);
    let compute_weight =
        |keywords| distiller.distill(&define_topic(keywords)).unwrap().build_keyword_reports(0)[0].weight;
    assert_close(compute_weight("zeta*,sedan,bumper"), compute_weight("marker,sedan,bumper"), 1e-4);
}

#[test]
fn ignores_case_inflection_apostrophes_and_normalization_form() {
    let distiller = build_english(&[
        "ENGINES",
        "engine",
        "O’Brien’s",
        "o'brien's",
        "Café",
        "cafe\u{301}",
        "ﬁl\u{ad}ter",
        "filters",
    ]);
    let cases = [
        (["Engine", "engines"], [0, 1]),
        (["O'Brien", "o’brien"], [2, 3]),
        (["CAFÉ", "Cafe\u{301}"], [4, 5]),
        (["filter", "filtering"], [6, 7]),
    ];
    for (keywords, expected) in cases {
        keywords.into_iter().for_each(|keyword| {
            assert_eq!(find_matching_positions(&distiller, keyword), expected, "{keyword}")
        });
    }
    let score_topic =
        |keywords| compute_all_scores(&build_ranker(&SAMPLE_DISTILLER, &define_topic(keywords)));
    assert_eq!(score_topic("rocket,planet"), score_topic("ROCKETS,Planets"));
}

#[test]
fn ranks_documents_of_rare_or_stop_word_first() {
    for (keyword, text) in [("quokka", "a quokka, my friend"), ("whom", "to whom, my friend")] {
        let mut documents = NOISY_CORPUS.generate_documents(800);
        documents.extend(["x", "y"].map(|id| Document::new(id, format!("{text} {id}"))));
        let distiller = build_distiller(documents);
        assert_eq!(find_matching_positions(&distiller, keyword), [800, 801]);
        let scores = assert_scorers_agree(&distiller, &define_topic(keyword));
        let documents = distiller.get_model().get_documents();
        for id in ["x", "y"] {
            let keyword_score = scores[documents.find_document(id).unwrap()];
            assert!(scores.iter().filter(|score| **score > keyword_score).count() < 2, "{keyword}");
        }
    }
}

#[test]
fn gives_extra_stop_words_no_weight_but_matches_them() {
    let options = ModelOptions { stop_words: vec!["Rockets".into()], ..Default::default() };
    let distiller = Distiller::new(build_model(NOISY_CORPUS.generate_documents(600), &options).unwrap());
    let has_rocket_weight = |distiller| {
        round_trip_topic(distiller, &define_topic("orbit,planet"))
            .list_term_weights()
            .iter()
            .any(|term| term.text == "rocket")
    };
    assert!(has_rocket_weight(&SAMPLE_DISTILLER) && !has_rocket_weight(&distiller));
    let topic = round_trip_topic(&distiller, &define_topic("orbit,planet"));
    assert_eq!(topic.score("orbit rocket"), topic.score("orbit"));
    assert!(!find_matching_positions(&distiller, "rocket").is_empty());
}

#[test]
fn displays_surface_forms_not_stems() {
    let terms = round_trip_topic(&SAMPLE_DISTILLER, &define_topic("tyres,brakes")).list_term_weights();
    let has_term = |word| terms.iter().any(|term| term.text == word);
    assert!(has_term("engine") && has_term("garage") && !has_term("engin") && !has_term("garag"));
}
