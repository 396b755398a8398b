//! Measures the time from a key press to the finished frame.

use std::collections::BTreeMap;
use std::time::Instant;

use crossterm::event::{Event, KeyCode};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use serde::Serialize;

use super::app::{Options, Workbench};
use super::page::Pane;
use super::state::ExitReason;
use crate::Result;
use crate::error::WorkbenchError;
use crate::ids::TermId;
use crate::session::Workspace;

const SCREEN_WIDTH: u16 = 200;
const SCREEN_HEIGHT: u16 = 60;

/// Milliseconds from a key press to a frame of 200 × 60, drawn off screen.
#[derive(Debug, Serialize)]
pub struct Latency {
    /// The median time to the frame with the new keywords, terms, concepts and documents.
    pub p50: f64,
    /// Its 99th percentile.
    pub p99: f64,
    /// The median time to the frame that also has the AUC of every round.
    pub measured_p50: f64,
    /// Its 99th percentile.
    pub measured_p99: f64,
}

/// Presses five kinds of key, `press_count` times each, on the workspace's topic. An empty topic starts from the
/// model's first concept. Each added keyword is new, so none of its statistics are cached.
pub fn measure_latency(
    workspace: Workspace,
    options: Options,
    press_count: usize,
) -> Result<BTreeMap<&'static str, Latency>> {
    use KeyCode::{Char, Enter, PageDown};
    let press_count = press_count.max(1);
    let workbench = &mut Workbench::new(workspace, options);
    workbench.wait_until_idle();
    if let Some(ExitReason::Failed(error)) = workbench.state.terminal.exit_reason.take() {
        return Err(error);
    }
    let model = workbench.state.queries.get_model().filter(|_| workbench.state.ui.overlays.is_empty());
    let model = model.cloned().ok_or(WorkbenchError::InputRequired)?;
    if workbench.get_session().get_topic().is_empty() {
        send_keys(workbench, "5\n");
    }
    let vocabulary = model.get_vocabulary();
    let keyword_latency = time_keys(workbench, press_count, |workbench, index| {
        if index % 2 == 1 {
            return Char('u');
        }
        // Terms are numbered by descending frequency, so this goes from common words to rare ones.
        let term = TermId::new(index * index * vocabulary.get_feature_count() / press_count.pow(2));
        send_keys(workbench, &format!("a{}", vocabulary.get_surface_form(term)));
        Enter
    });
    let mut latencies = BTreeMap::from([("keyword", keyword_latency)]);
    for (name, keys) in [("lambda", [']', '[']), ("delta", ['}', '{'])] {
        // Sweeps the slider up and down, six steps each way.
        let latency = time_keys(workbench, press_count, |_, index| Char(keys[(index + 3) / 6 % 2]));
        latencies.insert(name, latency);
    }
    send_keys(workbench, "[[}}");
    workbench.state.ui.focus = Pane::Documents;
    latencies
        .insert("scroll", time_keys(workbench, press_count, |_, index| [Char('j'), PageDown][index % 2]));
    send_keys(workbench, "T");
    latencies.insert("mark", time_keys(workbench, press_count, |_, index| Char(['y', 'n'][index % 2])));
    send_keys(workbench, "qn");
    Ok(latencies)
}

/// `prepare_key` gets the index of the press, and is not timed.
fn time_keys(
    workbench: &mut Workbench,
    press_count: usize,
    prepare_key: impl Fn(&mut Workbench, usize) -> KeyCode,
) -> Latency {
    let Ok(mut terminal) = Terminal::new(TestBackend::new(SCREEN_WIDTH, SCREEN_HEIGHT));
    let mut primary_times = Vec::new();
    let mut metrics_times = Vec::new();
    for index in 0..press_count {
        let key = prepare_key(workbench, index);
        let start = Instant::now();
        workbench.handle_event(Event::Key(key.into()));
        workbench.wait_until(|queries| !queries.is_primary_result_pending());
        let Ok(_) = terminal.draw(|frame| workbench.draw(frame));
        primary_times.push(start.elapsed().as_secs_f64() * 1e3);
        if workbench.state.queries.label_metrics.is_pending() {
            workbench.wait_until(|queries| !queries.label_metrics.is_pending());
            let Ok(_) = terminal.draw(|frame| workbench.draw(frame));
        }
        metrics_times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    Latency {
        p50: compute_percentile(&mut primary_times, 50),
        p99: compute_percentile(&mut primary_times, 99),
        measured_p50: compute_percentile(&mut metrics_times, 50),
        measured_p99: compute_percentile(&mut metrics_times, 99),
    }
}

fn send_keys(workbench: &mut Workbench, keys: &str) {
    for key in keys.chars() {
        workbench
            .handle_event(Event::Key(if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) }.into()));
        workbench.wait_until(|queries| {
            !queries.is_primary_result_pending() && !queries.label_metrics.is_pending()
        });
    }
}

/// By nearest rank, rounded to two decimals.
fn compute_percentile(times: &mut [f64], percent: usize) -> f64 {
    times.sort_by(f64::total_cmp);
    (times[(times.len() * percent).div_ceil(100) - 1] * 100.0).round() / 100.0
}
