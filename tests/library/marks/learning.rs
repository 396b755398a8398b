//! What marks teach a topic.

use tdcs::corpus::Split;
use tdcs::eval::{distill_with_simulated_marks, evaluate_ranker};
use tdcs::ids::{DocumentIndex, LabelId};
use tdcs::topic::{Distillation, select_uncertain_document};
use tdcs::{Definition, Distiller, Document, Scorer};

use crate::common::*;

fn find_label(name: &str) -> LabelId {
    SAMPLE_DISTILLER.get_model().get_documents().find_label(name).unwrap()
}

/// These keywords belong to cars and bikes alike.
fn learn_bikes(mark_count: usize) -> Distillation {
    distill_with_simulated_marks(
        &SAMPLE_DISTILLER,
        define_topic("engine,tyre"),
        find_label("bikes"),
        mark_count,
    )
    .unwrap()
}

fn add_marks(
    distiller: &Distiller,
    definition: &mut Definition,
    marks: impl IntoIterator<Item = (DocumentIndex, bool)>,
) {
    for (document, is_relevant) in marks {
        definition.set_mark(distiller.get_model().get_documents(), document, Some(is_relevant)).unwrap();
    }
}

#[test]
fn calibrates_probabilities_with_marks() {
    let documents = SAMPLE_DISTILLER.get_model().get_documents();
    let range = documents.get_split_range(Split::Test);
    let labels = documents.compute_relevance_labels(find_label("bikes"), range);
    let compute_brier_score = |mark_count| {
        let scored = learn_bikes(mark_count).build_final_ranker().unwrap().score_documents(range).unwrap();
        let errors = range
            .iter()
            .zip(&labels)
            .map(|(document, &label)| scored.get_probability(document) - f32::from(label));
        errors.map(|error| error * error).sum::<f32>() / labels.len() as f32
    };
    let prevalence = labels.iter().filter(|&&label| label).count() as f32 / labels.len() as f32;
    let [before, after] = [0, 50].map(compute_brier_score);
    assert!(before < prevalence * (1.0 - prevalence) && after < 0.8 * before, "{before} to {after}");
}

#[test]
fn saves_probabilities_that_threshold_does_not_move() {
    for mark_count in [0, 20] {
        let automatic = learn_bikes(mark_count);
        let documents = automatic.get_model().get_documents();
        let scored = automatic.build_final_ranker().unwrap().score_documents(documents.get_all()).unwrap();
        let manual = Definition { threshold: Some(3.0), ..automatic.definition.clone() };
        let topics = [SAMPLE_DISTILLER.distill(&manual).unwrap().topic().unwrap()];
        let scorer = Scorer::new(&topics);
        let mut context = scorer.start();
        for document in documents.get_all().take_prefix(200).iter() {
            context.score_document(documents.get_id(document), documents.get_text(document).unwrap());
            assert_close(context.get_probability(0), scored.get_probability(document), 2e-3);
        }
    }
}

#[test]
fn lists_learned_words_and_honors_their_ban() {
    let topic = learn_bikes(50);
    let terms = topic.list_learned_terms(3).unwrap();
    let bikes = NOISY_CORPUS.subjects[1].words;
    assert!(terms.added.len() == 3 && terms.removed.len() == 3);
    assert!(terms.added.iter().all(|term| term.weight > 0.0 && bikes.contains(&term.text)), "{terms:?}");
    assert!(terms.removed.iter().all(|term| term.weight < 0.0 && !bikes.contains(&term.text)), "{terms:?}");

    let banned = vec![terms.added[0].text.clone(), terms.removed[0].text.clone()];
    let topic = SAMPLE_DISTILLER.distill(&Definition { banned: banned.clone(), ..topic.definition }).unwrap();
    assert!(topic.list_term_weights().unwrap().iter().all(|term| !banned.contains(&term.text)));
}

#[test]
fn gives_same_topic_whatever_is_cached() {
    let topic = learn_bikes(30);
    let fresh = Distiller::new(topic.get_model().clone());
    assert_eq!(fresh.distill(&topic.definition).unwrap().topic().unwrap(), topic.topic().unwrap());
    let other = Definition { lambda: Some(0.5), delta: Some(0), ..topic.definition.clone() };
    assert_ne!(
        fresh.distill(&other).unwrap().topic().unwrap().word_weights,
        topic.topic().unwrap().word_weights
    );
}

#[test]
fn keeps_matches_when_most_top_documents_are_irrelevant() {
    let documents = SAMPLE_DISTILLER.get_model().get_documents();
    let scores = compute_all_scores(&build_ranker(&SAMPLE_DISTILLER, &define_topic("sedan")));
    let mut order = Vec::from_iter(documents.get_split_range(Split::Train).iter());
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    for relevant_count in [0, 1, 15] {
        let mut definition = define_topic("sedan");
        let marks = order[..60]
            .iter()
            .enumerate()
            .map(|(rank, &document)| (document, rank % 4 == 3 && rank / 4 < relevant_count));
        add_marks(&SAMPLE_DISTILLER, &mut definition, marks);
        let ranker = build_ranker(&SAMPLE_DISTILLER, &definition);
        let above_count =
            compute_all_scores(&ranker).into_iter().filter(|&score| score >= ranker.get_threshold()).count();
        assert!(
            above_count > relevant_count / 2,
            "{above_count} matches for {relevant_count} relevant marks"
        );
    }
}

#[test]
fn learns_topic_from_marks_alone() {
    let documents = SAMPLE_DISTILLER.get_model().get_documents();
    let range = documents.get_all().take_prefix(80);
    let mut definition = Definition::default();
    add_marks(
        &SAMPLE_DISTILLER,
        &mut definition,
        range.iter().zip(documents.compute_relevance_labels(find_label("cars"), range)),
    );
    let topic = SAMPLE_DISTILLER.distill(&definition).unwrap();
    let evaluation = evaluate_ranker(&topic.build_final_ranker().unwrap(), find_label("cars"), Split::Test)
        .unwrap()
        .unwrap();
    assert!(evaluation.auc > 0.85 && evaluation.f1 > 0.55, "{evaluation:?}");
    assert!((1..=20).contains(&topic.get_last_round().count_active_concepts()));
}

#[test]
fn drops_marked_test_documents_from_metrics() {
    let documents = SAMPLE_DISTILLER.get_model().get_documents();
    let range = documents.get_split_range(Split::Test);
    let marks = range.iter().zip(documents.compute_relevance_labels(find_label("cars"), range));
    let mut definition = Definition { use_test_marks: true, ..define_topic("sedan") };
    add_marks(&SAMPLE_DISTILLER, &mut definition, marks.filter(|&(_, is_relevant)| is_relevant));
    let ranker = build_ranker(&SAMPLE_DISTILLER, &definition);
    assert_ne!(
        compute_all_scores(&ranker),
        compute_all_scores(&build_ranker(&SAMPLE_DISTILLER, &define_topic("sedan")))
    );
    assert_eq!(evaluate_ranker(&ranker, find_label("cars"), Split::Test).unwrap(), None);
}

#[test]
fn offers_each_text_once_and_counts_copies_once() {
    let originals = NOISY_CORPUS.generate_documents(60);
    let create_copy =
        |(index, document): (usize, &Document)| Document { id: format!("c{index}"), ..document.clone() };
    let distiller =
        build_distiller(originals.iter().cycle().take(300).enumerate().map(create_copy).collect());
    let documents = distiller.get_model().get_documents();
    let mut definition = define_topic("sedan");
    let mut texts = Vec::new();
    while let Some(document) =
        select_uncertain_document(&build_ranker(&distiller, &definition), |_| false).unwrap()
    {
        let text = documents.get_text(document).unwrap();
        assert!(!texts.contains(&text));
        texts.push(text);
        add_marks(&distiller, &mut definition, [(document, text.contains("car"))]);
    }
    assert_eq!(texts.len(), documents.get_split_range(Split::Train).len() / 5);

    let expected = compute_all_scores(&build_ranker(&distiller, &definition));
    let copies = documents.get_split_range(Split::Train).iter();
    add_marks(
        &distiller,
        &mut definition,
        copies.map(|copy| (copy, documents.get_text(copy).unwrap().contains("car"))),
    );
    for (actual, expected) in
        compute_all_scores(&build_ranker(&distiller, &definition)).into_iter().zip(expected)
    {
        assert_close(actual, expected, 0.03);
    }
}
