//! Random keys, pastes, clicks and sizes: nothing panics, and undoing everything restores the start.

use std::fs;
use std::path::Path;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEventKind};
use fastrand::Rng;
use ratatui::layout::Size;
use tdcs::workbench::Options;

use crate::support::{Driver, build_mouse_event, generate_corpus, open_workspace};

/// Every key but `q`, and `/`, which could write a file outside the working directory.
const CHARACTERS: &str = "aaabcdefghjjklmnnnoprstuwxyyyzBCDGILMNPRSTUX01234567[]{}<>+-=!*,.?;@ é漢";
const PASTES: [&str; 9] =
    ["engine", "sail, -oven:0.3", "tele*", "today week", "\u{1b}[2J\u{202e}", "0.5", "3", "👩‍👩‍👧\n\t", ""];

fn generate_event(rng: &mut Rng, Size { width, height }: Size) -> Event {
    use {KeyCode::*, MouseEventKind as Mouse};
    let named_keys = [
        Enter, Enter, Enter, Esc, Esc, Tab, Tab, BackTab, Up, Down, Left, Right, PageDown, PageUp, Home, End,
        Backspace, Delete,
    ];
    let kinds = [
        Mouse::Down(MouseButton::Left),
        Mouse::Down(MouseButton::Left),
        Mouse::Drag(MouseButton::Left),
        Mouse::ScrollDown,
        Mouse::ScrollUp,
    ];
    match rng.u8(..20) {
        0..9 => Event::Key(Char(rng.choice(Vec::from_iter(CHARACTERS.chars())).unwrap()).into()),
        9..15 => Event::Key(rng.choice(named_keys).unwrap().into()),
        15 => Event::Key(KeyEvent::new(
            Char(rng.choice(['r', 'u', 'w', 'f', 'a']).unwrap()),
            KeyModifiers::CONTROL,
        )),
        16 => Event::Paste(rng.choice(PASTES).unwrap().into()),
        // The footer's right end, with its "quit", is excluded.
        _ => {
            let row = rng.u16(..=height);
            let max_column = if row + 1 == height { width.saturating_sub(40) } else { width };
            build_mouse_event(rng.choice(kinds).unwrap(), rng.u16(..=max_column), row)
        }
    }
}

fn close_overlays(driver: &mut Driver) {
    driver.workbench.wait_until_idle();
    driver.send_keys(&"<Esc>".repeat(6));
}

/// `SEEDS=200` runs longer.
#[test]
fn undoes_random_input_without_panic() {
    // Random names are saved in the working directory. No other test depends on it.
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("random-use");
    _ = fs::remove_dir_all(&directory);
    fs::create_dir_all(&directory).unwrap();
    std::env::set_current_dir(&directory).unwrap();
    let tiny = "{\"text\": \"engine sail\"}\n{\"text\": \"\"}\n{\"text\": \"engine 漢字\"}\n";
    let corpora = [generate_corpus(true), generate_corpus(false), generate_corpus(true), tiny.to_owned()];

    for seed in 0..std::env::var("SEEDS").map_or(8, |seeds| seeds.parse().unwrap()) {
        let mut rng = Rng::with_seed(seed);
        let mut size = Size::new(120, 40);
        fs::write("corpus.jsonl", &corpora[seed as usize % corpora.len()]).unwrap();
        let mut driver = Driver::new(open_workspace(Path::new("corpus.jsonl")), Options::default());
        let start = driver.get_session().clone();
        driver.send_keys("aengine, sail<Enter>");
        for _ in 0..500 {
            match rng.u8(..100) {
                0..3 => size = Size::new(rng.u16(..=200), rng.u16(..=60)),
                3..9 => driver.workbench.wait_until_idle(),
                9 => {
                    close_overlays(&mut driver);
                    driver.send_keys("/");
                }
                _ => driver.workbench.handle_event(generate_event(&mut rng, size)),
            }
            driver.resize_terminal(size.width, size.height).render_buffer();
        }
        close_overlays(driver.resize_terminal(120, 40));
        let is_undone = (0..500).any(|_| {
            if driver.send_keys_without_waiting("u").render_screen().contains("Opening") {
                driver.workbench.wait_until_idle();
            }
            driver.render_screen().contains("Nothing to undo")
        });
        let end = driver.get_session();
        assert!(is_undone, "seed {seed}");
        assert_eq!(
            (&end.topics, &end.model_options, &end.corpus),
            (&start.topics, &start.model_options, &start.corpus),
            "seed {seed}"
        );
    }
}
