//! Keywords, rules and expanded terms.

use crossterm::event::Event;

use crate::common::{HOBBY_CORPUS, TestDirectory};
use crate::support::{Driver, generate_corpus};

#[test]
fn adds_edits_reweights_and_removes_keywords() {
    let directory = TestDirectory::with_corpus(true);
    let mut driver = directory.open_workbench("corpus.jsonl");
    driver
        .assert_screen_contains("Start a topic")
        .send_keys("aengine, clut")
        .assert_screen_contains("clutch")
        .send_keys("<Tab>, -sail<Enter>");
    assert_eq!(driver.list_keywords(), ["engine", "clutch", "-sail"]);
    assert_eq!(driver.get_definition().name, "engine");
    driver.send_keys("!k--");
    assert_eq!(driver.list_keywords(), ["engine", "clutch:0.8", "sail"]);
    driver.send_keys("e<C-u>gear*<Enter>jd");
    assert_eq!(driver.list_keywords(), ["engine", "gear*"]);
    driver.send_keys("aEngines:0.5<Enter>");
    assert_eq!(driver.list_keywords(), ["Engines:0.5", "gear*"], "the same word is not listed twice");
    driver.send_keys("uu").assert_screen_contains("remove sail").send_keys("U");
    assert_eq!(driver.list_keywords(), ["engine", "gear*"]);
}

#[test]
fn keeps_invalid_keyword_in_prompt() {
    let mut driver = TestDirectory::with_corpus(true).open_workbench("corpus.jsonl");
    driver
        .send_keys("aengine:7<Enter>")
        .assert_screen_contains("confidence")
        .assert_screen_contains("❯ engine:7");
    assert!(driver.list_keywords().is_empty());
}

#[test]
fn suggests_spelling_for_unknown_keyword() {
    let mut driver = TestDirectory::with_corpus(true).open_with_car_topic();
    driver
        .send_keys("aradaitor<Enter>")
        .assert_screen_contains("radiator?")
        .assert_screen_contains("no match")
        .assert_screen_contains("Held-out AUC · cars");
    driver.send_keys("e").assert_screen_contains("spelling").send_keys("<Tab><Enter>");
    assert_eq!(driver.list_keywords()[3], "radiator");
}

#[test]
fn splits_phrase_without_matches() {
    let mut driver = TestDirectory::with_corpus(true).open_workbench("corpus.jsonl");
    driver
        .send_keys("a-week oven, engine<Enter>")
        .assert_screen_contains("“week oven”")
        .send_keys("e<Enter>");
    assert_eq!(driver.list_keywords(), ["-week", "-oven", "engine"]);
}

#[test]
fn defers_keys_until_query_results_arrive() {
    let mut driver = TestDirectory::with_corpus(true).open_workbench("corpus.jsonl");
    driver
        .send_keys_without_waiting("agearb<Tab>, clut<Down><Enter>hhhhhhhhhhhhhhhhhhhhhh")
        .workbench
        .wait_until_idle();
    assert_eq!(driver.assert_screen_contains("solve 0 of").list_keywords(), ["gearbox", "clutch"]);
}

#[test]
fn displays_document_frequency_of_keyword() {
    let mut driver = TestDirectory::with_corpus(true).open_with_car_topic();
    let count = generate_corpus(true).lines().filter(|line| line.contains("engine")).count();
    assert_eq!(driver.get_word_after("┃ engine"), count.to_string());
    driver.send_keys("gc").assert_screen_contains(&format!("“engine” in context · {count} documents"));
}

#[test]
fn promotes_or_bans_expanded_term() {
    let directory = TestDirectory::with_corpus(true);
    let mut driver = directory.open_with_car_topic();
    let get_first_expansion = |driver: &Driver| driver.distill_topic().rounds[0].added[0].word.clone();
    let promoted = get_first_expansion(&driver);
    driver.send_keys("<Tab><Enter>");
    assert_eq!(driver.list_keywords()[3], promoted);
    let banned = get_first_expansion(&driver);
    driver.send_keys("b").assert_screen_contains("∅ banned");
    assert_eq!(driver.get_definition().banned, [banned.as_str()]);
    assert_ne!(get_first_expansion(&driver), banned);
}

#[test]
fn filters_matches_by_required_and_excluded_words() {
    let mut driver = TestDirectory::with_corpus(true).open_with_car_topic();
    driver
        .send_keys("rserial0<Enter>")
        .assert_screen_contains("✓ required")
        .send_keys("ot-50<Enter>")
        .assert_screen_contains("Documents · 1 match");
    driver
        .send_keys("xserial0<Enter>")
        .assert_screen_contains("✗ excluded")
        .assert_screen_excludes("required")
        .assert_screen_contains("Documents · 599 match");
}

#[test]
fn treats_paste_as_text_not_keys() {
    let mut driver = TestDirectory::with_corpus(true).open_workbench("corpus.jsonl");
    driver.send_event(Event::Paste("quasar\r\ncomet\n".into())).send_keys("<Enter>");
    assert_eq!(driver.list_keywords(), ["quasar", "comet"]);
}

#[test]
fn drops_pasted_bullets_and_reports_unmatched_rule() {
    let mut driver = TestDirectory::with_corpus(true).open_workbench("corpus.jsonl");
    driver.send_event(Event::Paste("quasar\n- comet\n• telescope\n".into())).send_keys("<Enter>");
    assert_eq!(driver.list_keywords(), ["quasar", "comet", "telescope"]);
    driver.send_keys("xcomet; zebra<Enter>").assert_screen_contains("the excluded \"zebra\"");
    assert_eq!(driver.get_definition().excluded, ["comet", "zebra"]);
}

#[test]
fn creates_topic_from_vocabulary_concept_or_document() {
    let mut driver = TestDirectory::with_corpus(false).open_workbench("corpus.jsonl");
    driver.send_keys("/tele<Tab><Enter>").assert_screen_contains("“telescope” in context").send_keys("+");
    assert_eq!(driver.list_keywords(), ["telescope"]);
    driver.send_keys("<BackTab>*");
    let star_words = HOBBY_CORPUS.subjects[3].words;
    assert!(star_words.contains(&driver.list_keywords()[0]), "{:?}", driver.list_keywords());
    let screen = driver.send_keys("5zj").render_screen();
    let is_word = |word: &&str| word.starts_with(char::is_alphabetic);
    let pole_term = screen.lines().nth(4).unwrap().split(' ').find(is_word).unwrap();
    assert_eq!(driver.send_keys("<Enter>").list_keywords()[0], pole_term);
    assert_eq!((driver.get_session().topics.len(), driver.list_keywords().len()), (3, 5));
}

#[test]
fn reports_keywords_that_merge() {
    let mut driver = TestDirectory::with_corpus(true).open_workbench("corpus.jsonl");
    driver
        .send_keys("aengines, engine<Enter>")
        .assert_screen_contains("“engines” and “engine” are forms of one word");
}

#[test]
fn refuses_topic_of_only_negative_keywords() {
    let mut driver = TestDirectory::with_corpus(true).open_workbench("corpus.jsonl");
    driver.send_keys("aengine<Enter>").assert_screen_contains("serial");
    driver.send_keys("!").assert_screen_contains("only negative keywords").assert_screen_excludes("serial");
    driver.send_keys("e<Esc>!").assert_screen_contains("serial");
}
