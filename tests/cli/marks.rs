//! Marks and judgements when a new export assigns other ids.

use serde_json::{Value, json};
use tdcs::model::IdTrust;
use tdcs::session::Session;
use tdcs::source::LoadedModel;
use tdcs::{Definition, Distiller, QUIET, Source};

use crate::common::{TestDirectory, assert_contains_all};
use crate::support::{DOCUMENT_COUNT, generate_corpus};

fn generate_texts() -> Vec<String> {
    let extract_text =
        |line| serde_json::from_str::<Value>(line).unwrap()["text"].as_str().unwrap().to_owned();
    generate_corpus(DOCUMENT_COUNT).lines().map(extract_text).collect()
}

/// Writes `rows.jsonl`, whose ids are row numbers.
fn export_rows(directory: &TestDirectory, texts: &[String]) -> LoadedModel {
    let rows = texts.iter().enumerate().map(|(row, text)| format!("{}\n", json!({"id": row, "text": text})));
    let path = directory.write_file("rows.jsonl", String::from_iter(rows));
    Source::at(path).unwrap().open_with(None, QUIET).unwrap()
}

/// Marks rows 0 to 11 by id only, as version 1 did.
fn create_unhashed_session(directory: &TestDirectory, loaded: &LoadedModel) -> Session {
    let mut session = Session::new(&Source::at(directory.get_path("rows.jsonl")).unwrap()).unwrap();
    let mut definition = Definition::new("water", ["leak"]).unwrap();
    definition.marks = (0..12).map(|row| (row.to_string(), row % 2 == 0)).collect();
    session.add_topic(definition.into());
    session.fingerprint = loaded.fingerprint.clone();
    session
}

fn link_session(session: &mut Session, loaded: &LoadedModel) -> tdcs::model::LinkSummary {
    let id_trust = session.assess_ids(&loaded.fingerprint);
    session.link_annotations(&loaded.model, &loaded.fingerprint, id_trust).unwrap()
}

fn list_marked_texts(session: &Session, loaded: &LoadedModel) -> Vec<String> {
    let documents = loaded.model.get_documents();
    let marks = session.get_topic().definition.resolve_marks(documents);
    let mut texts = Vec::from_iter(
        marks.map(|mark| format!("{} {}", mark.is_relevant, documents.get_text(mark.document).unwrap())),
    );
    texts.sort();
    texts
}

#[test]
fn moves_marks_and_judgements_with_their_texts() {
    let directory = TestDirectory::new();
    let mut texts = generate_texts();
    let original = export_rows(&directory, &texts);
    let mut session = create_unhashed_session(&directory, &original);
    assert_eq!(link_session(&mut session, &original).unchanged_count, 12);
    let topic = session.get_topic_mut();
    let distillation = Distiller::new(original.model.clone()).distill(&topic.definition).unwrap();
    let ranker = distillation.build_final_ranker().unwrap();
    let judged = topic.check.sample_document(&ranker).unwrap().unwrap();
    topic.check.judge_document(&ranker, judged, true).unwrap();
    let expected_texts = list_marked_texts(&session, &original);
    session.save(directory.get_path("s.ron")).unwrap();

    texts.insert(0, "a new first row".into());
    let shifted = export_rows(&directory, &texts);
    assert!(list_marked_texts(&session, &shifted).is_empty());
    let stderr = directory.run_capturing_stderr("distill s.ron").stderr;
    assert_contains_all(&stderr, &["13 of the 13", "followed their texts"]);
    assert_eq!(link_session(&mut session, &shifted).moved_count, 13);
    assert_eq!(list_marked_texts(&session, &shifted), expected_texts);
    let judged_row = original.model.get_documents().get_corpus_position(judged) + 1;
    assert_eq!(
        Vec::from_iter(session.get_topic().check.iter_judgements()),
        [(&*judged_row.to_string(), true)]
    );
}

#[test]
fn keeps_mark_of_removed_text_until_it_returns() {
    let directory = TestDirectory::new();
    let texts = generate_texts();
    let original = export_rows(&directory, &texts);
    let mut session = create_unhashed_session(&directory, &original);
    link_session(&mut session, &original);
    let expected_topics = session.topics.clone();
    let shortened = export_rows(&directory, &texts[2..]);
    assert_eq!(link_session(&mut session, &shortened).missing_count, 2);
    assert_eq!(list_marked_texts(&session, &shortened).len(), 10);
    assert_eq!(link_session(&mut session, &original).count_unlinked(), 0);
    assert_eq!(session.topics, expected_topics);
}

#[test]
fn distrusts_ids_without_hashes_in_changed_corpus() {
    let directory = TestDirectory::new();
    let texts = generate_texts();
    let original = export_rows(&directory, &texts);
    let mut session = create_unhashed_session(&directory, &original);
    let expected_texts = list_marked_texts(&session, &original);
    session.save(directory.get_path("s.ron")).unwrap();
    let shifted = export_rows(&directory, &texts[1..]);
    let output = directory.run_capturing_stderr("distill s.ron");
    assert_contains_all(&output.stderr, &["12 of the 12", "may now name other texts"]);
    assert_eq!(output.stdout, directory.run_command("distill rows.jsonl -k leak --name water"));

    // The second pass sees the new fingerprint, as after a save.
    for _ in 0..2 {
        assert_eq!(link_session(&mut session, &shifted).unverified_count, 12);
    }
    let confirmed =
        session.clone().link_annotations(&shifted.model, &shifted.fingerprint, IdTrust::Confirmed);
    assert_eq!(confirmed.unwrap().unchanged_count, 12);
    link_session(&mut session, &original);
    assert_eq!(list_marked_texts(&session, &original), expected_texts);
}

#[test]
fn warns_about_marked_ids_that_corpus_lacks() {
    let directory = TestDirectory::with_corpus();
    let topic = r#"(definition: (name: "a", keywords: ["leak"], marks: {"absent": true}))"#;
    directory
        .write_file("s.ron", format!(r#"Session(version: 1, corpus: "corpus.jsonl", topics: [{topic}])"#));
    assert_contains_all(
        &directory.run_capturing_stderr("distill s.ron").stderr,
        &["1 of the 1", "not in the corpus"],
    );
}

fn list_matching_ids(directory: &TestDirectory, corpus_name: &str) -> Vec<String> {
    let rows = directory.run_json_lines(&format!("score -m -t t.ron {corpus_name}"));
    rows.iter().map(|row| row["id"].as_str().unwrap().to_owned()).collect()
}

/// Saves `t.ron` with the first match marked irrelevant and the first other document marked relevant. Returns the
/// ids that match on the model, and asserts that the marks decide.
fn save_contradicted_topic(directory: &TestDirectory, corpus_name: &str) -> Vec<String> {
    let model = Source::at(directory.get_path(corpus_name)).unwrap().open_with(None, QUIET).unwrap().model;
    let documents = model.get_documents();
    let mut definition = Definition::new("water", ["leak"]).unwrap();
    let first = documents.get_all().iter().next().unwrap();
    let last = documents.get_all().iter().last().unwrap();
    definition.set_mark(documents, first, Some(false)).unwrap();
    definition.set_mark(documents, last, Some(true)).unwrap();
    let mut matches = Vec::new();
    for threshold in [-99.0, 99.0] {
        definition.threshold = Some(threshold);
        let distillation = Distiller::new(model.clone()).distill(&definition).unwrap();
        let scored = distillation.build_final_ranker().unwrap().score_documents(documents.get_all()).unwrap();
        assert!(!scored.is_match(first) && scored.is_match(last));
        distillation.topic().unwrap().save(directory.get_path("t.ron")).unwrap();
        matches = Vec::from_iter(scored.iter_matches().map(|document| documents.get_id(document).to_owned()));
        let mut streamed = list_matching_ids(directory, corpus_name);
        matches.sort();
        streamed.sort();
        assert_eq!(streamed, matches);
    }
    assert!(!directory.read_text("t.ron").contains(&format!("\"{}\"", documents.get_id(last))));
    matches
}

#[test]
fn decides_match_by_mark_only_for_same_id_and_text() {
    let directory = TestDirectory::new();
    let texts = generate_texts();
    export_rows(&directory, &texts);
    assert_eq!(save_contradicted_topic(&directory, "rows.jsonl").len(), 1);
    export_rows(&directory, &[&["a new first row".to_owned()], &texts[..]].concat());
    assert!(list_matching_ids(&directory, "rows.jsonl").is_empty());
}

#[test]
fn shares_mark_among_copies_without_ids() {
    let directory = TestDirectory::new();
    directory.write_file("twice.txt", (generate_texts().join("\n") + "\n").repeat(2));
    assert_eq!(save_contradicted_topic(&directory, "twice.txt").len(), 2);
}

#[test]
fn warns_when_session_had_other_vectors() {
    let directory = TestDirectory::new();
    let loaded = export_rows(&directory, &generate_texts());
    let mut session = create_unhashed_session(&directory, &loaded);
    link_session(&mut session, &loaded);
    session.save(directory.get_path("s.ron")).unwrap();
    assert!(!directory.run_capturing_stderr("distill s.ron").stderr.contains("was saved with"));
    directory.write_file(
        "s.ron",
        directory.read_text("s.ron").replace("vectors: \"none", "vectors: \"other (1f)"),
    );
    assert_contains_all(
        &directory.run_capturing_stderr("distill s.ron").stderr,
        &["other (1f)", "now has none"],
    );
}
