//! Long documents in the lists and the viewer.

use serde_json::json;

use crate::common::{CITY_CORPUS, TestDirectory};

#[test]
fn lists_passages_and_shows_each_within_its_document() {
    let mut parts = CITY_CORPUS.generate_documents(1200);
    let format_line = |parts: &mut [tdcs::Document]| {
        parts.sort_by(|a, b| a.labels.cmp(&b.labels));
        let text = String::from_iter(parts.iter().map(|part| format!("Élan {}. ", part.text)));
        format!("{}\n", json!({"text": text + "Adjourned."}))
    };
    let directory =
        TestDirectory::with_file("long.jsonl", &String::from_iter(parts.chunks_mut(300).map(format_line)));
    let mut driver = directory.open_workbench("long.jsonl");
    driver.resize_terminal(200, 50).send_keys("aleak, pipe<Enter>");
    driver.assert_screen_contains("4 documents · ").click_text("Passages").send_keys("<Enter>");
    let screen = driver.assert_screen_contains("of them match").render_screen();
    let passage_lines =
        String::from_iter(screen.lines().filter(|line| line.chars().take(4).any(|symbol| symbol == '▌')));
    assert!(passage_lines.contains("leak"), "{screen}");
    driver
        .send_keys("/adjourned<Enter>")
        .assert_screen_contains("Adjourned.")
        .assert_screen_contains("hit 1 of 1");

    driver.send_keys("<Esc><Esc>").show_page("Check").assert_screen_contains("Is the passage ▌ about");
    driver.resize_terminal(120, 50).assert_screen_contains("┃ ▌ ");
    driver.send_keys("op<C-u>none<Enter>1").assert_screen_excludes("Passages");
}
