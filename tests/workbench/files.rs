//! Saving, quitting and exporting.

use std::fs;

use tdcs::session::Session;
use tdcs::workbench::ExitReason;
use tdcs::{Scorer, Topic};

use crate::common::TestDirectory;
use crate::support::generate_corpus;

#[test]
fn reopens_saved_session_in_identical_state() {
    let directory = TestDirectory::with_corpus(true);
    let mut driver = directory.open_with_car_topic();
    driver.send_keys(
        "Nanchor:0.5, -oven, tele*<Enter>xcomet<Enter>Bweek<Enter>p]}>Lboats<Enter>3yn4yn 1owtown<Enter>",
    );
    driver
        .send_keys("s")
        .submit_path(&directory.get_path("work/mine"))
        .assert_screen_contains("Saved")
        .send_keys("g")
        .assert_screen_excludes("unsaved");
    let mut reopened = directory.open_workbench("work/mine.ron");
    assert_eq!(reopened.get_session(), driver.get_session());
    assert_eq!(reopened.render_screen(), driver.render_screen());
    assert!(fs::read_to_string(directory.get_path("work/mine.ron")).unwrap().contains("../corpus.jsonl"));
}

#[test]
fn confirms_quit_only_with_unsaved_changes() {
    let directory = TestDirectory::with_corpus(true);
    assert!(matches!(
        directory.open_with_car_topic().send_keys("uq").workbench.get_exit_reason(),
        Some(ExitReason::Quit)
    ));
    let mut driver = directory.open_with_car_topic();
    assert!(
        driver
            .send_keys("q")
            .assert_screen_contains("before quitting")
            .send_keys("c")
            .workbench
            .get_exit_reason()
            .is_none()
    );
    assert!(matches!(
        driver.send_keys("qy").submit_path(&directory.get_path("s.ron")).workbench.get_exit_reason(),
        Some(ExitReason::Quit)
    ));
    assert_eq!(Session::load(directory.get_path("s.ron")).unwrap().get_topic().definition.keywords.len(), 3);
}

#[test]
fn edits_or_replaces_default_file_name() {
    let mut driver = TestDirectory::with_corpus(true).open_with_car_topic();
    driver
        .send_keys("wm")
        .assert_screen_contains("❯ engine-matches.csv")
        .send_keys("<Home>all-")
        .assert_screen_contains("❯ all-engine-matches.csv");
    driver.send_keys("<Esc>wmmine").assert_screen_contains("❯ mine ");
}

#[test]
fn confirms_overwrite_after_concurrent_save() {
    let directory = TestDirectory::with_corpus(true);
    directory.open_with_car_topic().send_keys("s").submit_path(&directory.get_path("s.ron"));
    let mut first = directory.open_workbench("s.ron");
    let mut second = directory.open_workbench("s.ron");
    let load_saved_keyword = || {
        Session::load(directory.get_path("s.ron")).unwrap().get_topic().definition.keywords[3].text.clone()
    };
    first.send_keys("asedan<Enter>s").assert_screen_contains("Saved");
    second
        .send_keys("abrake<Enter>s")
        .assert_screen_contains("file has changed")
        .send_keys("<Esc>")
        .assert_screen_contains("unsaved");
    assert_eq!(load_saved_keyword(), "sedan");
    second.send_keys("sy").assert_screen_contains("Saved");
    assert_eq!(load_saved_keyword(), "brake");
}

#[test]
fn refuses_to_overwrite_corpus_or_malformed_session() {
    let directory = TestDirectory::with_corpus(true);
    let malformed = "Session(\n    version: 1,\n    corpus: oops";
    fs::write(directory.get_path("malformed.ron"), malformed).unwrap();
    let mut driver = directory.open_with_car_topic();
    driver
        .send_keys("s")
        .submit_path(&directory.get_path("malformed.ron"))
        .assert_screen_contains("file exists")
        .send_keys("y")
        .assert_screen_contains("line 3")
        .assert_screen_contains("unsaved");
    driver
        .send_keys("wm")
        .submit_path(&directory.get_path("corpus.jsonl"))
        .assert_screen_contains("this session");
    assert_eq!(fs::read_to_string(directory.get_path("malformed.ron")).unwrap(), malformed);
    assert_eq!(fs::read_to_string(directory.get_path("corpus.jsonl")).unwrap(), generate_corpus(true));
}

fn read_csv(directory: &TestDirectory, name: &str) -> Vec<csv::StringRecord> {
    csv::Reader::from_path(directory.get_path(name)).unwrap().records().map(Result::unwrap).collect()
}

#[test]
fn exports_topic_with_same_scores_as_workbench() {
    let directory = TestDirectory::with_corpus(true);
    let mut driver = directory.open_with_car_topic();
    driver
        .send_keys("a-oven, gear*, today week<Enter>xcomet<Enter>2yny1>>wt")
        .submit_path(&directory.get_path("t.ron"))
        .assert_screen_contains("Wrote");
    driver.send_keys("wm").submit_path(&directory.get_path("m.csv"));
    let topic = Topic::load(directory.get_path("t.ron")).unwrap();
    let rows = read_csv(&directory, "m.csv");
    assert_eq!(driver.get_word_after("Documents · "), rows.len().to_string());
    assert_eq!(Some(topic.threshold), driver.get_definition().threshold);
    let scorer = Scorer::new(std::slice::from_ref(&topic));
    let mut context = scorer.start();
    for row in &rows {
        let actual = context.score(&row[4])[0];
        let expected: f32 = row[1].parse().unwrap();
        assert!((actual - expected).abs() < 1e-3, "{row:?} scores {actual}");
    }
    let best: f32 = driver.send_keys("<BackTab><Enter>").get_word_after("Score").parse().unwrap();
    assert!((context.score(&rows[0][4])[0] - best).abs() < 0.006);
}

#[test]
fn escapes_formulas_in_csv_exports() {
    let directory = TestDirectory::with_file(
        "corpus.jsonl",
        &generate_corpus(false).replace(r#""text":""#, r#""text":"=1+1, "#),
    );
    let mut driver = directory.open_with_car_topic();
    driver
        .send_keys("2yn")
        .show_page("Check")
        .send_keys("ywj")
        .submit_path(&directory.get_path("j.csv"))
        .assert_screen_contains("3 judgements")
        .send_keys("wm")
        .submit_path(&directory.get_path("m.csv"));
    let judgements = read_csv(&directory, "j.csv");
    let matches = read_csv(&directory, "m.csv");
    assert_eq!(Vec::from_iter(judgements.iter().map(|row| &row[2])), ["mark", "mark", "check"]);
    assert!(judgements.iter().chain(&matches).all(|row| row[row.len() - 1].starts_with("'=1+1, ")));
    driver
        .send_keys("wm")
        .submit_path(&directory.get_path("j.csv"))
        .assert_screen_contains("file exists")
        .send_keys("<Esc>");
    assert_eq!(read_csv(&directory, "j.csv"), judgements);
}
