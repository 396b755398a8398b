//! A workbench on an off-screen terminal.

use std::path::Path;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use tdcs::session::{Session, Workspace};
use tdcs::topic::Distillation;
use tdcs::workbench::{Options, Workbench};
use tdcs::{Definition, Distiller, QUIET};

use crate::common::{HOBBY_CORPUS, TestDirectory};

/// 600 documents whose ids begin with their subject, as in `cars-12`.
pub fn generate_corpus(is_labeled: bool) -> String {
    HOBBY_CORPUS.generate_json_lines(600, is_labeled)
}

pub fn open_workspace(path: &Path) -> Workspace {
    Workspace::from_path(path).unwrap()
}

impl TestDirectory {
    pub fn with_file(name: &str, content: &str) -> Self {
        let directory = Self::new();
        directory.write_file(name, content);
        directory
    }

    pub fn with_corpus(is_labeled: bool) -> Self {
        Self::with_file("corpus.jsonl", &generate_corpus(is_labeled))
    }

    pub fn open_workbench(&self, name: &str) -> Driver {
        let options = Options { recovery_directory: Some(self.get_path("recovery")), ..Options::default() };
        Driver {
            _directory: Some(self.clone()),
            ..Driver::new(open_workspace(&self.get_path(name)), options)
        }
    }

    pub fn open_with_car_topic(&self) -> Driver {
        let mut driver = self.open_workbench("corpus.jsonl");
        driver.send_keys("aengine, clutch, gearbox<Enter>");
        driver
    }
}

pub struct Driver {
    pub workbench: Workbench,
    terminal: Terminal<TestBackend>,
    /// Dropped after `workbench`, which writes to it.
    _directory: Option<TestDirectory>,
}

impl Driver {
    pub fn new(workspace: Workspace, options: Options) -> Self {
        let mut workbench = Workbench::new(workspace, options);
        workbench.wait_until_idle();
        Self { workbench, terminal: Terminal::new(TestBackend::new(120, 40)).unwrap(), _directory: None }
    }

    /// Sends each of `keys` and waits until the workbench is idle. Named keys are written as in `<Enter>`.
    pub fn send_keys(&mut self, keys: &str) -> &mut Self {
        for key in parse_keys(keys) {
            self.send_event(Event::Key(key));
        }
        self
    }

    /// Goes to the page `name` through the command palette.
    pub fn show_page(&mut self, name: &str) -> &mut Self {
        self.send_keys(&format!(":Go to {name}<Enter>"))
    }

    pub fn send_keys_without_waiting(&mut self, keys: &str) -> &mut Self {
        parse_keys(keys).into_iter().for_each(|key| self.workbench.handle_event(Event::Key(key)));
        self
    }

    pub fn send_event(&mut self, event: Event) -> &mut Self {
        self.workbench.handle_event(event);
        self.workbench.wait_until_idle();
        self
    }

    /// Pastes `path` into the open prompt and accepts it.
    pub fn submit_path(&mut self, path: &Path) -> &mut Self {
        self.send_event(Event::Paste(path.display().to_string())).send_keys("<Enter>")
    }

    #[track_caller]
    pub fn click_text(&mut self, text: &str) -> &mut Self {
        let screen = self.assert_screen_contains(text).render_screen();
        let (line, row) = screen.lines().zip(0..).find(|(line, _)| line.contains(text)).unwrap();
        let column = line[..line.find(text).unwrap()].chars().count();
        self.send_event(build_mouse_event(MouseEventKind::Down(MouseButton::Left), column as u16, row))
    }

    pub fn resize_terminal(&mut self, width: u16, height: u16) -> &mut Self {
        self.terminal.backend_mut().resize(width, height);
        self
    }

    pub fn render_buffer(&mut self) -> Buffer {
        self.terminal.draw(|frame| self.workbench.draw(frame)).unwrap().buffer.clone()
    }

    pub fn render_screen(&mut self) -> String {
        let buffer = self.render_buffer();
        let rows = buffer.content.chunks(buffer.area.width.max(1).into());
        rows.map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>() + "\n").collect()
    }

    #[track_caller]
    pub fn assert_screen_contains(&mut self, text: &str) -> &mut Self {
        let screen = self.render_screen();
        assert!(screen.contains(text), "expected {text:?} in\n{screen}");
        self
    }

    #[track_caller]
    pub fn assert_screen_excludes(&mut self, text: &str) -> &mut Self {
        let screen = self.render_screen();
        assert!(!screen.contains(text), "unexpected {text:?} in\n{screen}");
        self
    }

    /// The word after the first occurrence of `text` on the screen.
    #[track_caller]
    pub fn get_word_after(&mut self, text: &str) -> String {
        let screen = self.assert_screen_contains(text).render_screen();
        screen.split_once(text).unwrap().1.split_whitespace().next().unwrap().to_owned()
    }

    pub fn get_session(&self) -> &Session {
        self.workbench.get_session()
    }

    pub fn get_definition(&self) -> &Definition {
        &self.get_session().get_topic().definition
    }

    pub fn list_keywords(&self) -> Vec<String> {
        self.get_definition().keywords.iter().map(ToString::to_string).collect()
    }

    /// Distills the current topic through the library, on a separately built model.
    pub fn distill_topic(&self) -> Distillation {
        let model = self.get_session().to_source().open_with(None, QUIET).unwrap().model;
        Distiller::new(model).distill(self.get_definition()).unwrap()
    }
}

pub fn build_mouse_event(kind: MouseEventKind, column: u16, row: u16) -> Event {
    Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE })
}

/// Formats a value from 0 to 1 as the workbench does.
pub fn format_metric(value: f64) -> String {
    if value < 0.9995 { format!("{value:.3}")[1..].to_owned() } else { "1.00".into() }
}

fn parse_keys(mut input: &str) -> Vec<KeyEvent> {
    use KeyCode::*;
    let codes = [Enter, Esc, Tab, BackTab, Left, Right, Up, Down, End, Home, PageDown, Backspace];
    let mut named_keys: Vec<_> = codes.iter().map(|&code| (format!("<{code:?}>"), code.into())).collect();
    for character in ['c', 'u'] {
        named_keys.push((format!("<C-{character}>"), KeyEvent::new(Char(character), KeyModifiers::CONTROL)));
    }
    let mut keys = Vec::new();
    while let Some(character) = input.chars().next() {
        let named_key = named_keys.iter().find(|(name, _)| input.starts_with(name));
        keys.push(named_key.map_or(Char(character).into(), |(_, key)| *key));
        input = &input[named_key.map_or(character.len_utf8(), |(name, _)| name.len())..];
    }
    keys
}
