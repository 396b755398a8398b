//! Comparisons of a model's ranker with the saved topic's scorer.

use tdcs::topic::Score;
use tdcs::{Definition, Distiller, Document, ModelOptions, Scorer, Topic};

use crate::common::{
    TestDirectory, assert_close, build_model, build_ranker, compute_all_scores, define_topic,
};

/// Documents whose ids are their indices.
pub fn create_documents(texts: &[&str]) -> Vec<Document> {
    texts.iter().enumerate().map(|(index, text)| Document::new(index.to_string(), *text)).collect()
}

pub fn build_from_texts(texts: &[&str], options: &ModelOptions) -> Distiller {
    Distiller::new(build_model(create_documents(texts), options).unwrap())
}

/// The topic after it is saved and loaded.
pub fn round_trip_topic(distiller: &Distiller, definition: &Definition) -> Topic {
    let directory = TestDirectory::new();
    let path = directory.get_path("topic.ron");
    distiller.distill(definition).unwrap().topic().unwrap().save(&path).unwrap();
    Topic::load(path).unwrap()
}

/// Asserts that the model and the saved topic give the same ranking keys, and returns them.
#[track_caller]
pub fn assert_scorers_agree(distiller: &Distiller, definition: &Definition) -> Vec<f32> {
    let scores = compute_all_scores(&build_ranker(distiller, definition));
    let topics = [round_trip_topic(distiller, definition)];
    let scorer = Scorer::new(&topics);
    let mut context = scorer.start();
    let documents = distiller.get_model().get_documents();
    for document in documents.get_all().iter() {
        assert_close(context.score(documents.get_text(document).unwrap())[0], scores[document], 2e-3);
    }
    scores
}

/// The corpus positions of the documents that `keyword` matches, in the model and in a saved topic alike.
#[track_caller]
pub fn find_matching_positions(distiller: &Distiller, keyword: &str) -> Vec<usize> {
    let definition = Definition { required: vec![keyword.into()], ..define_topic(keyword) };
    let match_flags = distiller.distill(&definition).unwrap().flag_keyword_documents();
    let scores = assert_scorers_agree(distiller, &definition).into_iter().map(Score::from_ranking_key);
    assert_eq!(match_flags, Vec::from_iter(scores.map(|score| !score.is_filtered_out)), "{keyword}");
    let documents = distiller.get_model().get_documents();
    let matches = documents.get_all().iter().filter(|&document| match_flags[document]);
    let mut positions = Vec::from_iter(matches.map(|document| documents.get_corpus_position(document)));
    positions.sort_unstable();
    positions
}

pub fn build_in_language(name: &str, texts: &[&str]) -> Distiller {
    build_from_texts(texts, &ModelOptions { language: Some(name.parse().unwrap()), ..Default::default() })
}

/// `cases` pairs each keyword with the expected result of [`find_matching_positions`].
#[track_caller]
pub fn assert_matching_positions(distiller: &Distiller, cases: &[(&str, &[usize])]) {
    for (keyword, expected) in cases {
        assert_eq!(find_matching_positions(distiller, keyword), *expected, "{keyword}");
    }
}
