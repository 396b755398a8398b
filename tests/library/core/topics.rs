//! The effects of keywords, filters and marks on a topic.

use tdcs::corpus::Split;
use tdcs::eval;
use tdcs::ids::{DocumentIndex, LabelId};
use tdcs::topic::{Definition, Distiller, Score, Scorer, StopReason};

use super::support::{assert_scorers_agree, round_trip_topic};
use crate::common::{
    NOISY_CORPUS, SAMPLE_DISTILLER, assert_close, build_distiller, build_ranker, compute_all_scores,
    define_topic,
};

fn find_label(name: &str) -> LabelId {
    SAMPLE_DISTILLER.get_model().get_documents().find_label(name).unwrap()
}

fn compute_auc(distiller: &Distiller, definition: &Definition, name: &str) -> f64 {
    eval::evaluate_ranker(&build_ranker(distiller, definition), find_label(name), Split::Test)
        .unwrap()
        .unwrap()
        .auc
}

fn compute_mean_score(keywords: &str, name: &str) -> f32 {
    let scores = compute_all_scores(&build_ranker(&SAMPLE_DISTILLER, &define_topic(keywords)));
    let members = SAMPLE_DISTILLER.get_model().get_documents().get_label_documents(find_label(name));
    members.iter().map(|&document| scores[document]).sum::<f32>() / members.len() as f32
}

fn contains_word(document: DocumentIndex, word: &str) -> bool {
    SAMPLE_DISTILLER
        .get_model()
        .get_documents()
        .get_text(document)
        .unwrap()
        .split(' ')
        .any(|token| token == word)
}

#[test]
fn expands_to_subject_words_and_beats_keyword_search() {
    let distillation = SAMPLE_DISTILLER.distill(&define_topic("soup,oven")).unwrap();
    let search =
        eval::evaluate_ranker(&distillation.build_keyword_ranker().unwrap(), find_label("food"), Split::Test)
            .unwrap()
            .unwrap();
    assert!(compute_auc(&SAMPLE_DISTILLER, &distillation.definition, "food") > search.auc.max(0.8) + 0.1);
    let first = &distillation.rounds[0].added[0].word;
    assert!("bread butter onion recipe flour garlic salt kitchen dinner pepper roast cheese".contains(first));
}

#[test]
fn controls_sparsity_by_lambda_and_expansion_by_delta() {
    let distill_with = |lambda, delta| {
        SAMPLE_DISTILLER
            .distill(&Definition { lambda: Some(lambda), delta: Some(delta), ..define_topic("soup,oven") })
            .unwrap()
    };
    let counts = [0.0, 0.1, 0.5, 1.0].map(|lambda| distill_with(lambda, 0).rounds[0].count_active_concepts());
    assert!(counts.is_sorted_by(|a, b| a > b), "{counts:?}");
    assert_eq!((counts[0], counts[3]), (SAMPLE_DISTILLER.get_model().get_concepts().len(), 0));
    assert_eq!(
        (distill_with(0.1, 0).rounds.len(), distill_with(0.1, 0).stop_reason),
        (1, StopReason::NoFeedback)
    );
    assert_eq!(distill_with(0.1, 3).rounds.iter().map(|round| round.added.len()).max(), Some(3));
}

#[test]
fn lowers_scores_of_negative_keyword_and_its_subject() {
    let compute_gap = |keywords| compute_mean_score(keywords, "cars") - compute_mean_score(keywords, "bikes");
    assert!(compute_gap("car,repair,-motorcycle") > compute_gap("car,repair,-motorcycle:0.3"));
    assert!(compute_gap("car,repair,-motorcycle:0.3") > compute_gap("car,repair"));
    let topic = round_trip_topic(&SAMPLE_DISTILLER, &define_topic("car,repair,-motorcycle"));
    assert!(topic.score("garage motorcycle") < topic.score("garage today"));
    for keywords in ["-soup", "-soup,zebra"] {
        let error = SAMPLE_DISTILLER.distill(&define_topic(keywords)).err().unwrap();
        std::assert_matches!(error, tdcs::Error::Topic(tdcs::error::TopicError::OnlyNegativeKeywords));
    }
}

#[test]
fn scales_keyword_effect_with_confidence() {
    let [baseline, scores @ ..] = ["", ",guitar:0.25", ",guitar:0.5", ",guitar:0.75", ",guitar"]
        .map(|extra| compute_mean_score(&format!("rocket{extra}"), "music"));
    let fractions = scores.map(|score| (score - baseline) / (scores[3] - baseline));
    assert!(fractions.is_sorted_by(|a, b| a < b) && (0.25..0.85).contains(&fractions[1]), "{fractions:?}");
}

#[test]
fn suggests_spellings_and_ignores_unknown_keyword() {
    let definition = Definition { delta: Some(3), ..define_topic("rocket,telescpoe,planet") };
    let distillation = SAMPLE_DISTILLER.distill(&definition).unwrap();
    assert_eq!(
        Vec::from_iter(distillation.iter_unknown_keywords().map(|keyword| &keyword.text)),
        ["telescpoe"]
    );
    assert_eq!(distillation.build_keyword_reports(0)[1].spelling_suggestions, ["telescope"]);
    let expected = compute_all_scores(&build_ranker(
        &SAMPLE_DISTILLER,
        &Definition { delta: Some(3), ..define_topic("rocket,planet") },
    ));
    compute_all_scores(&build_ranker(&SAMPLE_DISTILLER, &definition))
        .into_iter()
        .zip(expected)
        .for_each(|(a, b)| assert_close(a, b, 1e-3));

    let empty_ranker = build_ranker(&SAMPLE_DISTILLER, &define_topic("zebra"));
    assert!(
        compute_all_scores(&empty_ranker)
            .iter()
            .all(|score| *score == 0.0 && *score < empty_ranker.get_threshold())
    );
}

#[test]
fn flags_and_downweights_outlier_keyword() {
    let distillation = SAMPLE_DISTILLER.distill(&define_topic("rocket,planet,comet,guitar")).unwrap();
    let reports = distillation.build_keyword_reports(distillation.get_last_round_index());
    assert_eq!(Vec::from_iter(reports.iter().map(|report| report.is_outlier)), [false, false, false, true]);
    assert!(reports[3].weight < distillation.build_keyword_reports(0)[3].weight);
}

#[test]
fn filters_documents_by_required_and_excluded_words() {
    let definition = Definition {
        required: vec!["Engines".into(), "today".into()],
        excluded: vec!["helm*".into()],
        ..define_topic("car")
    };
    let scores = assert_scorers_agree(&SAMPLE_DISTILLER, &definition);
    assert!(!scores.iter().all(|score| Score::from_ranking_key(*score).is_filtered_out));
    for (document, score) in (0..).map(DocumentIndex::new).zip(scores) {
        assert_eq!(
            !Score::from_ranking_key(score).is_filtered_out,
            contains_word(document, "engine")
                && contains_word(document, "today")
                && !contains_word(document, "helmet")
        );
    }
}

#[test]
fn never_adds_or_weights_banned_word() {
    let word = SAMPLE_DISTILLER.distill(&define_topic("soup,oven")).unwrap().rounds[0].added[0].word.clone();
    let definition = Definition { banned: vec![word.to_uppercase()], ..define_topic("soup,oven") };
    let rounds = SAMPLE_DISTILLER.distill(&definition).unwrap().rounds;
    assert!(rounds.iter().flat_map(|round| &round.added).all(|added| added.word != word));
    let topic = round_trip_topic(&SAMPLE_DISTILLER, &definition);
    assert_close(topic.score(&word), topic.offset, 1e-6);
    assert_scorers_agree(&SAMPLE_DISTILLER, &definition);
}

#[test]
fn improves_auc_with_marks_after_corpus_grows() {
    // These words belong to cars and bikes alike, so only marks can tell the two apart.
    let unmarked = define_topic("engine,tyre");
    let marked =
        eval::distill_with_simulated_marks(&SAMPLE_DISTILLER, unmarked.clone(), find_label("bikes"), 50)
            .unwrap()
            .definition;
    assert_eq!(marked.marks.len(), 50);
    assert_scorers_agree(&SAMPLE_DISTILLER, &marked);
    let mut grown = NOISY_CORPUS.generate_documents(2000);
    grown.reverse();
    for distiller in [&*SAMPLE_DISTILLER, &build_distiller(grown)] {
        let before = compute_auc(distiller, &unmarked, "bikes");
        let after = compute_auc(distiller, &marked, "bikes");
        assert!(after > before + 0.01, "{before} to {after}");
    }
}

#[test]
fn ignores_marks_on_test_and_missing_documents() {
    let documents = SAMPLE_DISTILLER.get_model().get_documents();
    let ids = documents
        .get_split_range(Split::Test)
        .iter()
        .map(|document| documents.get_id(document))
        .chain(["gone"]);
    let marked = Definition { marks: ids.map(|id| (id.to_owned(), true)).collect(), ..define_topic("soup") };
    assert_eq!(
        compute_all_scores(&build_ranker(&SAMPLE_DISTILLER, &marked)),
        compute_all_scores(&build_ranker(&SAMPLE_DISTILLER, &define_topic("soup")))
    );
}

#[test]
fn scores_and_explains_topics_together_as_alone() {
    let definitions = ["soup,bread butter,-car:0.5", "ro*,the", "zebra"].map(define_topic);
    let topics = definitions.each_ref().map(|definition| round_trip_topic(&SAMPLE_DISTILLER, definition));
    let expected =
        definitions.each_ref().map(|definition| assert_scorers_agree(&SAMPLE_DISTILLER, definition));
    let scorer = Scorer::new(&topics);
    let mut context = scorer.start();
    for document in (0..300).map(DocumentIndex::new) {
        let text = SAMPLE_DISTILLER.get_model().get_documents().get_text(document).unwrap();
        for (topic, expected) in expected.iter().enumerate() {
            assert_close(context.score(text)[topic], expected[document], 2e-3);
            assert_close(
                context.explain_score(topic).compute_score().to_ranking_key(),
                expected[document],
                2e-3,
            );
        }
    }
}
