//! Invariants of every screen.

use ratatui::style::{Color, Modifier};
use tdcs::session::{Session, Workspace};
use tdcs::workbench::{Options, format_key_reference, measure_latency};

use crate::common::TestDirectory;
use crate::support::{Driver, generate_corpus, open_workspace};

/// Key sequences that open every view and most overlays.
#[rustfmt::skip]
const SCREEN_KEYS: [&str; 20] = [
    "1", "2", "2", "2", "3", "3", "<Enter>", "<Esc>4", "4", "4", "5", "5",
    "1c", "<Esc>L", "<Esc>o", "<Esc>w", "m", "<Esc>:", "<Esc>@", "<Esc>?",
];

#[test]
fn opens_demo_with_distilled_topic() {
    let mut driver = Driver::new(Workspace::new(Session::demo()), Options::default());
    for (width, height) in [(80, 24), (200, 60)] {
        driver
            .resize_terminal(width, height)
            .assert_screen_contains("Keywords")
            .assert_screen_contains("round 1")
            .assert_screen_contains("Concepts · ")
            .assert_screen_contains("● test");
        driver
            .assert_screen_contains(" match")
            .assert_screen_contains("threshold")
            .assert_screen_contains("? help  q quit")
            .assert_screen_excludes("unsaved");
    }
}

#[test]
fn labels_active_axes_relative_to_topic() {
    let mut driver = Driver::new(Workspace::new(Session::demo()), Options::default());
    let screen = driver.send_keys("os2<Tab><Tab>z").render_screen();
    let names = Vec::from_iter(screen.lines().filter_map(|line| line.split_once("  not ")));
    let contains_any = |name: &str, words: [&str; 2]| name.split(' ').any(|word| words.contains(&word));
    let on_topic = ["pipe", "drain"];
    let off_topic = ["bus", "passengers"];
    assert!(
        names.iter().any(|(positive, negative)| contains_any(positive, on_topic) && contains_any(negative, off_topic)),
        "{screen}"
    );
    assert!(
        !names.iter().any(|(positive, negative)| contains_any(positive, off_topic) || contains_any(negative, on_topic)),
        "{screen}"
    );
}

#[test]
fn sanitizes_control_characters_on_every_screen() {
    let escapes = r"\u001b[2J\u009b31m\u0007\u202e\u2066";
    let content = generate_corpus(true)
        .replace("\"cars", &format!("\"{escapes}cars"))
        .replace(" serial", &format!(" {escapes} serial"));
    let name = if cfg!(unix) { "\u{1b}]0;x\u{7}\u{202e}.jsonl" } else { "\u{202e}.jsonl" };
    let mut driver = TestDirectory::with_file(name, &content).open_workbench(name);
    driver
        .resize_terminal(200, 60)
        .send_keys("aengine, clutch<Enter>")
        .assert_screen_contains("\u{FFFD}[2J\u{FFFD}31m");
    for keys in SCREEN_KEYS {
        let screen = driver.send_keys(keys).render_screen();
        let is_control = |character: char| {
            character.is_control() && character != '\n' || matches!(character, '\u{202e}' | '\u{2066}')
        };
        assert!(!screen.contains(is_control), "after {keys}: {screen:?}");
    }
}

#[test]
fn displays_selection_without_color() {
    let directory = TestDirectory::with_corpus(true);
    let mut driver = Driver::new(
        open_workspace(&directory.get_path("corpus.jsonl")),
        Options { no_color: true, ..Options::default() },
    );
    let buffer = driver.send_keys("aengine, clutch<Enter>").render_buffer();
    assert_eq!([3, 4].map(|row| buffer[(3, row)].modifier.contains(Modifier::REVERSED)), [false, true]);
    for keys in SCREEN_KEYS {
        assert!(
            driver
                .send_keys(keys)
                .render_buffer()
                .content
                .iter()
                .all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset))
        );
    }
}

#[test]
fn renders_every_screen_at_any_size() {
    let mut driver = TestDirectory::with_corpus(true).open_with_car_topic();
    for keys in SCREEN_KEYS {
        driver.send_keys(keys);
        for (width, height) in [0, 1, 30, 31, 63, 64, 71, 120, 140, 400]
            .into_iter()
            .flat_map(|width| [0, 8, 9, 17, 18, 90].map(|height| (width, height)))
        {
            let screen = driver.resize_terminal(width, height).render_screen();
            assert_eq!(screen.contains("tdcs"), width >= 30 && height >= 8, "after {keys}:\n{screen}");
        }
    }
}

#[test]
fn displays_untruncated_help_at_80_columns() {
    let mut driver = TestDirectory::with_corpus(true).open_workbench("corpus.jsonl");
    driver.resize_terminal(80, 24).send_keys("?");
    let help: String = (0..10)
        .map(|_| [driver.render_screen(), driver.send_keys("<PageDown>").render_screen()].concat())
        .collect();
    let reference = format_key_reference();
    let rows = reference.split("## In a menu").next().unwrap().lines().filter(|line| line.starts_with("| `"));
    for action in rows.map(|row| row.rsplit(" | ").next().unwrap().trim_end_matches(" |").replace('\\', "")) {
        assert!(help.contains(&action), "{action}");
    }
}

/// `UPDATE_DOCS=1` rewrites the page.
#[test]
fn generates_key_reference_from_keymap() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/keys.md");
    let page = std::fs::read_to_string(path).unwrap();
    let expected = page.split("\n## ").next().unwrap().to_owned() + &format_key_reference();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, expected).unwrap();
    }
    assert!(page == expected, "docs/keys.md is out of date; run this test with UPDATE_DOCS=1");
}

#[test]
fn measures_latency_of_five_key_types() {
    let directory = TestDirectory::with_corpus(true);
    let latencies =
        measure_latency(open_workspace(&directory.get_path("corpus.jsonl")), Options::default(), 6).unwrap();
    assert_eq!(Vec::from_iter(latencies.keys().copied()), ["delta", "keyword", "lambda", "mark", "scroll"]);
    assert!(
        latencies
            .values()
            .all(|times| 0.0 < times.p50 && times.p50 <= times.p99 && times.p99 <= times.measured_p99)
    );
}
