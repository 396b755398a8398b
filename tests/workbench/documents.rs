//! The ranked list and the document viewer.

use crate::common::TestDirectory;
use crate::support::generate_corpus;

#[test]
fn displays_contributions_that_sum_to_score() {
    let mut driver = TestDirectory::with_corpus(true).open_with_car_topic();
    let score: f32 = driver
        .send_keys("<BackTab><Enter>")
        .assert_screen_contains("a match")
        .get_word_after("Score")
        .parse()
        .unwrap();
    let screen = driver.render_screen().replace('−', "-");
    let parse_last_cell = |line: &str| line.split('│').nth(1)?.split_whitespace().next()?.parse::<f32>().ok();
    let contributions: Vec<f32> = screen.lines().filter_map(parse_last_cell).collect();
    assert!(
        contributions.len() > 5
            && (contributions.iter().sum::<f32>() - score).abs() < 0.005 * (contributions.len() + 1) as f32,
        "{screen}"
    );
}

#[test]
fn filters_matches_without_keywords() {
    let mut driver = TestDirectory::with_corpus(true).open_with_car_topic();
    driver.send_keys("<BackTab>f").assert_screen_contains("match without any keyword").send_keys("<Enter>");
    for _ in 0..5 {
        let id = format!("\"cars-{}\"", driver.assert_screen_contains("a match").get_word_after("cars-"));
        let corpus = generate_corpus(true);
        let line = corpus.lines().find(|line| line.contains(&id)).unwrap();
        assert!(["engine", "clutch", "gearbox"].iter().all(|keyword| !line.contains(keyword)), "{line}");
        driver.send_keys("l");
    }
}

#[test]
fn scrolls_to_search_hit() {
    let long_text = format!("zeppelin start{} two Zeppelins landed", "\\nfiller".repeat(300));
    let directory = TestDirectory::with_file(
        "corpus.jsonl",
        &format!("{}{{\"id\": \"long\", \"text\": \"{long_text}\"}}\n", generate_corpus(false)),
    );
    let mut driver = directory.open_workbench("corpus.jsonl");
    driver
        .send_keys("/zeppelin<Enter><Enter>")
        .assert_screen_contains("hit 1 of 2")
        .assert_screen_excludes("two Zeppelins");
    driver
        .send_keys("<Tab>")
        .assert_screen_contains("hit 2 of 2")
        .assert_screen_contains("two Zeppelins landed");
    driver
        .send_keys("/pelin sta<Enter>")
        .assert_screen_contains("hit 1 of 1")
        .send_keys("/airship<Enter>")
        .assert_screen_contains("“airship”");
}

#[test]
fn handles_clicks_until_mouse_is_disabled() {
    let mut driver = TestDirectory::with_corpus(true).open_with_car_topic();
    driver.click_text("clutch   ").click_text("remove");
    assert_eq!(driver.list_keywords(), ["engine", "gearbox"]);
    driver
        .click_text("Explore")
        .assert_screen_contains("Concepts of the corpus")
        .send_keys("M")
        .click_text("Tune")
        .assert_screen_contains("Concepts of the corpus");
}

#[test]
fn holds_list_order_while_marking() {
    let mut driver = TestDirectory::with_corpus(false).open_with_car_topic();
    let list_serials = |screen: String| -> Vec<String> {
        screen.split_whitespace().filter(|word| word.starts_with("serial")).map(String::from).collect()
    };
    let before = list_serials(driver.resize_terminal(200, 50).send_keys("<BackTab>").render_screen());
    assert!(before.len() > 5);
    assert_eq!(list_serials(driver.send_keys("nnn").render_screen()), before);
    assert_eq!(driver.assert_screen_contains("order is held").get_definition().marks.len(), 3);
    assert_ne!(list_serials(driver.send_keys("<Esc>").render_screen()), before);
}

#[test]
fn displays_title_date_and_evidence_of_long_document() {
    let line = |index: usize| {
        let text =
            format!("{}the engine and the clutch failed{}", "filler\\n".repeat(90), "\\nfiller".repeat(90));
        let text = if index == 0 { text } else { format!("a note on flour{}", index % 5) };
        format!(
            "{{\"title\": \"Heading{index}\", \"date\": \"2021-03-{:02}\", \"text\": \"{text}\"}}\n",
            index % 28 + 1
        )
    };
    let directory = TestDirectory::with_file("corpus.jsonl", &String::from_iter((0..60).map(line)));
    let mut driver = directory.open_with_car_topic();
    for keys in ["<BackTab>", "<Enter>"] {
        driver.resize_terminal(80, 24).send_keys(keys).assert_screen_contains("Heading0");
        driver.assert_screen_contains("2021-03-01").assert_screen_contains("the engine and the clutch");
    }
}

#[test]
fn lists_every_document_in_context_view() {
    let mut driver = TestDirectory::with_corpus(true).open_with_car_topic();
    driver.send_keys("/serial*<Enter>G").assert_screen_contains("600 of 600");
}
