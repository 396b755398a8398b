//! Independent and competing topics.

use tdcs::codebook::{Codebook, Coding, evaluate_coding, find_confused_pairs};
use tdcs::corpus::Split;
use tdcs::ids::DocumentIndex;
use tdcs::{Definition, Scorer};

use super::support::{build_coding, define_topics, list_matching_topics};
use crate::common::*;

fn compute_topic_scores(coding: &Coding) -> Vec<Vec<f32>> {
    coding.build_rankers().unwrap().iter().map(compute_all_scores).collect()
}

#[test]
fn independent_topics_equal_single_distillations() {
    let definitions = define_topics();
    let coding = build_coding(&definitions, false);
    let expected =
        definitions.iter().map(|topic| compute_all_scores(&build_ranker(&SAMPLE_DISTILLER, topic)));
    assert_eq!(compute_topic_scores(&coding), Vec::from_iter(expected));
    assert!(list_matching_topics(&coding).iter().any(|topics| topics.len() > 1));
}

#[test]
fn exclusive_match_is_the_best_topic_at_its_threshold() {
    let coding = build_coding(&define_topics(), true);
    let rankers = coding.build_rankers().unwrap();
    let scores = compute_topic_scores(&coding);
    let matches = list_matching_topics(&coding);
    for (document, actual) in matches.iter().enumerate() {
        let best = (0..scores.len()).min_by(|&a, &b| scores[b][document].total_cmp(&scores[a][document]));
        let expected = best.filter(|&best| scores[best][document] >= rankers[best].get_threshold());
        assert_eq!(*actual, Vec::from_iter(expected), "document {document}");
    }
    let scored = coding.score_topic(0, coding.get_model().get_documents().get_all()).unwrap();
    let by_threshold = scored
        .filter_outranked()
        .iter_scores()
        .map(|score| scored.get_decision().is_match(score))
        .collect::<Vec<_>>();
    assert_eq!(by_threshold, scored.to_match_flags());
    let counts = coding.count_matches().unwrap();
    assert_eq!(counts.unmatched_count, matches.iter().filter(|topics| topics.is_empty()).count());
    assert_eq!(counts.match_counts.iter().sum::<usize>() + counts.unmatched_count, matches.len());
}

#[test]
fn competition_raises_accuracy_and_f1() {
    let evaluate =
        |is_exclusive| evaluate_coding(&build_coding(&define_topics(), is_exclusive), Split::Test).unwrap();
    let independent = evaluate(false);
    let exclusive = evaluate(true);
    assert!(exclusive.accuracy >= independent.accuracy.max(0.7), "{exclusive:?} {independent:?}");
    assert!(exclusive.means.f1 > independent.means.f1, "{exclusive:?} {independent:?}");
}

#[test]
fn partial_codebook_leaves_other_subjects_unmatched() {
    let evaluation = evaluate_coding(&build_coding(&define_topics()[3..], true), Split::Test).unwrap();
    assert!(evaluation.matched_fraction < 1.3 * evaluation.labeled_fraction, "{evaluation:?}");
}

#[test]
fn saved_codebook_agrees_with_the_model() {
    let mut definitions = define_topics();
    definitions[0].excluded.push("helmet".into());
    definitions[2].threshold = Some(1.0);
    definitions[3].banned.push("moon".into());
    for is_exclusive in [false, true] {
        let coding = build_coding(&definitions, is_exclusive);
        let directory = TestDirectory::new();
        coding.to_codebook().unwrap().save(directory.get_path("codes.ron")).unwrap();
        let codebook = Codebook::load(directory.get_path("codes.ron")).unwrap();
        assert_eq!(codebook.to_definition().definitions, definitions);
        assert_eq!(codebook.get_topics()[2].threshold, 1.0);
        assert!(codebook.get_topics()[3].word_weights.iter().all(|(word, _)| word != "moon"));

        let scores = compute_topic_scores(&coding);
        let scorer = Scorer::new(codebook.get_topics());
        let mut context = scorer.start();
        for (index, expected) in list_matching_topics(&coding).into_iter().enumerate() {
            let text = coding.get_model().get_documents().get_text(DocumentIndex::new(index)).unwrap();
            for (actual, topic_scores) in context.score(text).iter().zip(&scores) {
                assert!((actual - topic_scores[index]).abs() < 1e-3, "{text}");
            }
            assert_eq!(Vec::from_iter(context.iter_matches()), expected, "{text}");
        }
        context.score("zzz qqq");
        assert_eq!(context.iter_matches().count(), 0);
    }
}

#[test]
fn reuse_and_thread_count_do_not_change_the_scores() {
    let mut definitions = define_topics();
    let previous = build_coding(&definitions, true);
    definitions[1] = Definition::new("bikes", ["helmet", "saddle"]).unwrap();
    let reused = Coding::new(&SAMPLE_DISTILLER, &definitions, true, Some(&previous)).unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let expected = pool.install(|| compute_topic_scores(&build_coding(&definitions, true)));
    assert_eq!(compute_topic_scores(&reused), expected);
    assert_ne!(compute_topic_scores(&previous)[0], expected[0]);
}

#[test]
fn mark_wins_its_document_and_teaches_the_other_topics() {
    let documents = SAMPLE_DISTILLER.get_model().get_documents();
    let mut definitions = define_topics();
    let before = build_coding(&definitions, true);
    let matches = list_matching_topics(&before);
    let bikes = documents.get_label_documents(documents.find_label("bikes").unwrap()).iter().copied();
    let errors = Vec::from_iter(bikes.filter(|&document| matches[document] == [0]).take(10));
    assert!(!errors.is_empty());
    errors.iter().for_each(|&document| definitions[1].set_mark(documents, document, Some(true)).unwrap());

    let after = build_coding(&definitions, true);
    let matches = list_matching_topics(&after);
    assert!(errors.iter().all(|&document| matches[document] == [1]));
    let sum_car_scores = |coding| {
        let scores = compute_topic_scores(coding);
        errors.iter().map(|&document| scores[0][document]).sum::<f32>()
    };
    assert!(sum_car_scores(&after) < sum_car_scores(&before));
    assert!(after.get_distillations()[0].definition.marks.is_empty());
}

#[test]
fn degenerate_topics_match_nothing() {
    let mut definitions = define_topics();
    definitions.push(Definition::new("unknown", ["zzzqqq"]).unwrap());
    definitions.push(Definition { name: "empty".into(), ..Definition::default() });
    let counts = build_coding(&definitions, true).count_matches().unwrap().match_counts;
    assert!(counts[..5].iter().all(|&count| count > 0) && counts[5..] == [0, 0], "{counts:?}");
    assert_eq!(build_coding(&definitions[5..], true).count_matches().unwrap().unmatched_count, 1500);
    assert_error_contains(build_coding(&[], true).to_codebook(), &["no topic"]);
}

#[test]
fn confused_pair_has_its_count_and_separating_words() {
    for is_exclusive in [false, true] {
        let coding = build_coding(&define_topics(), is_exclusive);
        let pair = find_confused_pairs(&coding, 3).unwrap().remove(0);
        assert_eq!(pair.names, ["cars", "bikes"]);
        for (words, subject) in pair.separating_words.iter().zip(NOISY_CORPUS.subjects) {
            assert!(subject.words.split(' ').take(8).skip(1).any(|word| word == words[0]), "{pair:?}");
        }
        let matches = list_matching_topics(&coding);
        assert_eq!(
            pair.match_count,
            matches.iter().filter(|topics| topics.first().is_some_and(|&first| first < 2)).count()
        );
        if !is_exclusive {
            assert_eq!(
                pair.contested_count,
                matches.iter().filter(|topics| topics.starts_with(&[0, 1])).count()
            );
        }
    }
}
