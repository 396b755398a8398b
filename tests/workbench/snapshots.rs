//! Whole screens of the demo at two sizes. `UPDATE_SNAPSHOTS=1` rewrites them.

use std::fs;
use std::path::Path;

use ratatui::layout::Size;
use ratatui::style::{Color, Modifier};
use tdcs::session::{Session, Workspace};
use tdcs::workbench::Options;

use crate::support::Driver;

const SIZES: [Size; 2] = [Size::new(80, 24), Size::new(200, 50)];
const TAB_ROW: u16 = 1;

/// The last selected tab, which is the page's or, in a view with one page, the view's.
fn read_page_name(driver: &mut Driver) -> String {
    let buffer = driver.render_buffer();
    let cells = (0..buffer.area.width).map(|column| &buffer[(column, TAB_ROW)]);
    let selected = cells.filter(|cell| cell.bg != Color::Reset && cell.modifier.contains(Modifier::BOLD));
    let text: String = selected.map(|cell| cell.symbol()).collect();
    text.split_whitespace().last().unwrap().to_lowercase()
}

/// Returns a message for each size at which the screen differs from its snapshot.
fn compare_snapshots(driver: &mut Driver, name: &str) -> Vec<String> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/workbench/snapshots");
    let compare_snapshot = |Size { width, height }| {
        let path = directory.join(format!("{name}-{width}x{height}.txt"));
        let screen = driver.resize_terminal(width, height).render_screen();
        let actual = String::from_iter(screen.lines().map(|line| format!("{}\n", line.trim_end())));
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            fs::create_dir_all(&directory).unwrap();
            fs::write(&path, &actual).unwrap();
        }
        let expected = fs::read_to_string(&path).unwrap_or_default();
        (!expected.lines().eq(actual.lines())).then(|| format!("{} differs from\n{actual}", path.display()))
    };
    SIZES.into_iter().filter_map(compare_snapshot).collect()
}

#[test]
fn matches_snapshot_of_every_page() {
    let mut driver = Driver::new(Workspace::new(Session::demo()), Options::default());
    let mut names = Vec::new();
    let mut failures = Vec::new();
    for view_key in ["1", "2", "3", "4", "5"] {
        while let name = read_page_name(driver.send_keys(view_key))
            && !names.contains(&name)
        {
            failures.extend(compare_snapshots(&mut driver, &name));
            names.push(name);
        }
    }
    failures.extend(compare_snapshots(driver.send_keys("1<BackTab><Enter>"), "reader"));
    assert!(failures.is_empty(), "{}\nUPDATE_SNAPSHOTS=1 accepts the changes", failures.join("\n"));
}
