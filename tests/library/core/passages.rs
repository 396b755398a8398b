//! Passages: splitting, the model's mapping to whole documents, and scoring.

use fastrand::Rng;
use tdcs::corpus::Split;
use tdcs::eval::evaluate_ranker;
use tdcs::model::PassageChoice;
use tdcs::stats::RankingMetrics;
use tdcs::text::{PassageLength, split_passages};
use tdcs::topic::aggregate_sources;
use tdcs::{Distiller, Document, ModelOptions, Scorer};

use crate::common::{NOISY_CORPUS, assert_close, build_model, build_ranker, define_topic};

fn split_text(text: &str, word_count: usize) -> Vec<&str> {
    split_passages(text, word_count.try_into().unwrap()).into_iter().map(|range| &text[range]).collect()
}

/// Each document joins `part_count` short texts as paragraphs, and has the labels of the first.
fn generate_long_documents(document_count: usize, part_count: usize) -> Vec<Document> {
    let mut parts = NOISY_CORPUS.generate_documents(document_count * part_count);
    Rng::with_seed(1).shuffle(&mut parts);
    let join_parts = |(index, parts): (usize, &[Document])| {
        let text = Vec::from_iter(parts.iter().map(|part| format!("É {}.", part.text))).join("\n\n");
        Document { labels: parts[0].labels.clone(), ..Document::new(format!("d#{index}"), text) }
    };
    parts.chunks(part_count).enumerate().map(join_parts).collect()
}

fn build_passage_distiller(documents: Vec<Document>) -> Distiller {
    let options = ModelOptions { passages: "20".parse().unwrap(), ..ModelOptions::default() };
    Distiller::new(build_model(documents, &options).unwrap())
}

#[test]
fn splits_at_sentence_ends_but_not_after_abbreviations_or_wrapped_lines() {
    let first = "The envoy of the\nU.S. Senate met with our own Mr. Adams in the capital today.\"";
    let second = "They spoke of ships and tariffs for nine long hours.";
    assert_eq!(split_text(&format!(" {first} {second}\r\n"), 10), [first, second]);
    let sentence = "这是一个关于城市供水系统维修问题的完整句子。";
    assert_eq!(split_text(&sentence.repeat(3), 10), [sentence; 3]);
}

#[test]
fn prefers_paragraph_end_to_nearer_sentence_end() {
    let first = "One two three four five six seven eight.";
    let second = "Nine words. One two three four five six seven eight nine.";
    assert_eq!(split_text(&format!("{first}\n\n{second}"), 10), [first, second]);
}

#[test]
fn keeps_every_word_in_passages_of_bounded_length() {
    const PIECES: [&str; 8] = ["word ", "word ", "word ", "End. ", "Mr. ", "café\n", "\n\n", "\u{a0}"];
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let pieces = &PIECES[..rng.usize(1..=PIECES.len())];
        let text = String::from_iter((0..rng.usize(..200)).map(|_| *rng.choice(pieces).unwrap()));
        let passages = split_text(&text, 10);
        assert!(passages.iter().flat_map(|passage| passage.split_whitespace()).eq(text.split_whitespace()));
        let min_count = if passages.len() == 1 { 0 } else { 5 };
        assert!(
            passages.iter().all(|passage| (min_count..=35).contains(&passage.split_whitespace().count()))
        );
    }
    assert_eq!(split_text(" \n", 10), [""]);
    assert!(PassageLength::try_from(1).is_err() && "many".parse::<PassageChoice>().is_err());
}

#[test]
fn splits_automatically_only_if_documents_are_long() {
    let options = ModelOptions { passages: PassageChoice::Auto, ..ModelOptions::default() };
    let has_passages =
        |documents, options| build_model(documents, options).unwrap().get_sources().has_passages();
    let mut mostly_short = generate_long_documents(30, 10);
    mostly_short[0].text = mostly_short[0].text.repeat(50);
    assert!(!has_passages(mostly_short, &options));
    assert!(has_passages(generate_long_documents(4, 300), &options));
    let stored_options = ron::from_str::<ModelOptions>("()").unwrap();
    assert!(!has_passages(generate_long_documents(4, 300), &stored_options));
}

#[test]
fn maps_passages_to_their_documents() {
    let mut corpus = generate_long_documents(40, 8);
    corpus[3].text.clear();
    let distiller = build_passage_distiller(corpus.clone());
    let sources = distiller.get_model().get_sources();
    let documents = distiller.get_model().get_documents();
    assert_eq!(sources.len(), corpus.len());
    for (source, expected) in sources.iter().zip(&corpus) {
        assert_eq!(
            (sources.get_id(source), sources.get_text(source).unwrap()),
            (&*expected.id, &*expected.text)
        );
        let units = sources.get_units(source);
        assert_eq!(
            Vec::from_iter(units.iter().map(|&unit| documents.get_text(unit).unwrap())),
            split_text(&expected.text, 20)
        );
        for (number, &unit) in (1..).zip(units) {
            let passage = sources.get_passage(unit);
            assert_eq!((passage.source, passage.number), (source, number));
            assert_eq!(&expected.text[passage.byte_range], documents.get_text(unit).unwrap());
            assert_eq!(documents.find_document(&format!("{}#{number}", expected.id)), Some(unit));
            assert_eq!(documents.get_split(unit), expected.split);
            assert!(documents.get_document_labels(unit).eq(&expected.labels));
        }
    }
}

#[test]
fn gives_single_unlabeled_document_every_split() {
    let text = generate_long_documents(1, 200).remove(0).text;
    let distiller = build_passage_distiller(vec![Document::new("book", text)]);
    let documents = distiller.get_model().get_documents();
    assert!(
        [Split::Train, Split::Dev, Split::Test]
            .iter()
            .all(|&split| !documents.get_split_range(split).is_empty())
    );
}

#[test]
fn matches_at_least_half_as_many_passages_as_contain_keyword() {
    // A few passages that repeat the keyword form a cluster far above the other passages that contain it.
    let mut corpus = generate_long_documents(200, 6);
    for (index, document) in corpus.iter_mut().enumerate().filter(|(index, _)| index % 2 == 0) {
        document.text += &if index < 20 { format!("\n\n{}", "Zebra. ".repeat(20)) } else { " Zebra.".into() };
        document.split = Split::Train;
    }
    let distiller = build_passage_distiller(corpus);
    let ranker = build_ranker(&distiller, &define_topic("zebra"));
    let scored = ranker.score_documents(distiller.get_model().get_documents().get_all()).unwrap();
    assert!(scored.count_matches() >= 50, "{}", scored.count_matches());
}

#[test]
fn scores_and_evaluates_documents_by_best_passage() {
    let corpus = generate_long_documents(200, 6);
    let distiller = build_passage_distiller(corpus.clone());
    let model = distiller.get_model();
    let distillation = distiller.distill(&define_topic("soup,oven")).unwrap();
    let ranker = distillation.build_final_ranker().unwrap();
    let scored = ranker.score_documents(model.get_documents().get_all()).unwrap();
    let mut topics = [distillation.topic().unwrap(), distillation.topic().unwrap()];
    topics[1].passage_length = None;
    let scorer = Scorer::new(&topics);
    let mut context = scorer.start();
    for (document, expected) in corpus.iter().zip(aggregate_sources(model.get_sources(), &scored)) {
        let keys = context.score(&document.text).to_vec();
        assert_close(f64::from(keys[0]), f64::from(scored.get_ranking_key(expected.best)), 1e-3);
        assert_eq!(keys, topics.each_ref().map(|topic| topic.score(&document.text)));
        assert_eq!((context.is_match(0), context.get_passage_summary(1)), (expected.is_match(), None));
        let summary = context.get_passage_summary(0).unwrap().clone();
        assert_eq!(summary.compute_share(), expected.compute_share());
        let explanation = context.explain_score(0);
        assert_close(f64::from(explanation.compute_score().value), f64::from(keys[0]), 1e-3);
        assert!(
            explanation.contributions.iter().all(|term| summary.best_range.contains(&term.spans[0].start))
        );
    }
    let test_documents = corpus.iter().filter(|document| document.split == Split::Test);
    let (keys, labels): (Vec<_>, Vec<_>) =
        test_documents.map(|document| (topics[0].score(&document.text), document.labels == ["food"])).unzip();
    let evaluation = evaluate_ranker(&ranker, model.get_documents().find_label("food").unwrap(), Split::Test);
    assert_close(
        evaluation.unwrap().unwrap().auc,
        RankingMetrics::new(&keys, &labels).unwrap().compute_auc(),
        1e-2,
    );
}
