//! The Counts page, the filter, chosen columns and the report.

use serde_json::{Value, json};

use crate::common::{TestDirectory, assert_contains_all};
use crate::support::{Driver, generate_corpus};

/// The car topic on a corpus with the columns `town`, `stars` and `sent`.
fn open_driver(directory: &TestDirectory, format_date: fn(usize) -> String) -> Driver {
    let add_columns = |(index, line): (usize, &str)| {
        let mut row: Value = serde_json::from_str(line).unwrap();
        row["town"] = json!(["Ashby", "Ashby", "Brook"][index / 7 % 3]);
        row["stars"] = json!(1 + index % 5);
        row["sent"] = json!(format_date(index));
        format!("{row}\n")
    };
    directory.write_file(
        "corpus.jsonl",
        String::from_iter(generate_corpus(false).lines().enumerate().map(add_columns)),
    );
    directory.open_with_car_topic()
}

fn format_iso_date(index: usize) -> String {
    format!("2025-{:02}-{:02}", 1 + index % 11, 1 + index % 28)
}

/// The number of the current topic's matches in `town`, by the library.
fn count_matches(driver: &Driver, town: &str) -> usize {
    let distillation = driver.distill_topic();
    let model = distillation.get_model();
    let scored =
        distillation.build_final_ranker().unwrap().score_documents(model.get_documents().get_all()).unwrap();
    let column = model.get_metadata().find_column("town").unwrap();
    scored.iter_matches().filter(|&document| column.get_value(document).unwrap() == town).count()
}

#[test]
fn shows_counts_by_group_and_period() {
    let directory = TestDirectory::new();
    let mut driver = open_driver(&directory, format_iso_date);
    let ratio = format!("{}/196", count_matches(&driver, "Brook"));
    driver.send_keys("4");
    for (width, height) in [(80, 24), (200, 50)] {
        let screen = driver.resize_terminal(width, height).render_screen();
        assert_contains_all(
            &screen,
            &["a guess", "not checked", "no topic", "By town", &ratio, "Share by month", "2025-11"],
        );
    }
    driver.send_keys("bstars<Enter>").assert_screen_contains("By stars").assert_screen_contains("/120");
}

#[test]
fn filters_counts_and_documents() {
    let directory = TestDirectory::new();
    let mut driver = open_driver(&directory, format_iso_date);
    let match_count = count_matches(&driver, "Brook");
    driver.send_keys("Ftown=Brok<Enter>").assert_screen_contains("no document has the value");
    driver.send_keys("<Esc>Fto<Tab>b<Tab><Enter>").assert_screen_contains("196 documents where town=Brook");
    driver.assert_screen_contains(&format!("{match_count} match"));
    driver.send_keys("4").assert_screen_contains("in 196 documents").assert_screen_excludes("Ashby");
    driver
        .send_keys(&format!("F{}<Enter>", "<Backspace>".repeat(10)))
        .assert_screen_contains("in 600 documents");
    driver.send_keys("<Tab><Enter>").assert_screen_contains("404 documents where town=Ashby");
}

#[test]
fn shows_chosen_column_in_list() {
    let directory = TestDirectory::new();
    let mut driver = open_driver(&directory, format_iso_date);
    driver.assert_screen_excludes("Ashby").send_keys("Vtown<Enter>").assert_screen_contains("Ashby");
    driver.send_keys("Vtown<Enter>").assert_screen_excludes("Ashby");
}

#[test]
fn settles_ambiguous_dates() {
    let directory = TestDirectory::new();
    let mut driver = open_driver(&directory, |index| format!("03/0{}/2025", 4 + index % 5));
    driver.send_keys("4").assert_screen_contains("03/04/2025");
    driver
        .send_keys("Tmonth first<Enter>")
        .assert_screen_contains("Share by day")
        .assert_screen_contains("2025-03-08");
}

#[test]
fn writes_report_with_current_group_and_filter() {
    let directory = TestDirectory::new();
    let mut driver = open_driver(&directory, format_iso_date);
    driver.send_keys("Ftown=Brook<Enter>4bstars<Enter>W").submit_path(&directory.get_path("a.html"));
    driver.assert_screen_contains("Wrote a report of 1 topic");
    assert_contains_all(&directory.read_text("a.html"), &["196 documents", "By <bdi>stars", "<blockquote"]);
    driver.send_keys("wn").submit_path(&directory.get_path("b.html"));
    assert!(!directory.read_text("b.html").contains("<blockquote"));
    driver.send_keys("W").submit_path(&directory.get_path("a.pdf")).assert_screen_contains(".xlsx");
}
