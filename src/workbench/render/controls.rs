//! The row of controls: λ, δ, the round and the threshold, each after the keys that change it.

use std::cmp::Ordering;

use crate::topic::Method;
use crate::workbench::action::{DELTA_STOPS, LAMBDA_STOPS};
use crate::workbench::keymap::get_primary_key;
use crate::workbench::widgets::prelude::*;

pub fn render_controls(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let definition = context.get_definition();
    let lambda = definition.get_lambda();
    let delta = definition.get_delta();
    let (track_width, gap) = match area.width {
        130.. => (18, 4),
        100.. => (9, 3),
        _ => (5, 2),
    };
    let mut rest = draw_control(Action::StepLambda, build_span("λ ", BOLD), canvas, skip_columns(area, 1));
    let set_lambda = |stop| Action::SetParameters { lambda: Some(stop), delta: None };
    rest = draw_slider(&LAMBDA_STOPS, lambda, set_lambda, track_width, canvas, rest);
    rest = canvas.draw_line(rest, format!(" {lambda:<4}"));
    rest = draw_control(Action::StepDelta, build_span("δ ", BOLD), canvas, skip_columns(rest, gap));
    let set_delta = |stop| Action::SetParameters { lambda: None, delta: Some(stop) };
    rest = draw_slider(&DELTA_STOPS, delta, set_delta, track_width.min(DELTA_STOPS.len()), canvas, rest);
    rest = canvas.draw_line(rest, format!(" {delta:<2}"));

    let Some(result) = context.get_ranked_result() else { return };
    let style = if context.queries.topic.get_current_result().is_some() { PLAIN } else { MUTED };
    if context.ui.page.shows_rounds {
        let last_index = result.distillation.get_last_round_index();
        let phase = if context.is_on_feedback() { "feedback" } else { "solve" };
        let style = if result.round_index == last_index { style } else { WARNING.bold() };
        let label = build_span(format!("{phase} {} of {last_index}", result.round_index), style);
        rest = draw_control(Action::StepRound, label, canvas, skip_columns(rest, gap - 1));
    }
    if let Some(threshold) = context.get_threshold() {
        let label = build_span(format!("threshold {threshold:.2}"), style);
        rest = draw_control(Action::StepThreshold, label, canvas, skip_columns(rest, gap));
    }
    if definition.method != Method::Tdcs && rest.width > 14 {
        let label = build_span(format!("method {}", format_value_name(definition.method)), WARNING);
        canvas.draw_button(skip_columns(rest, gap), label, Action::OpenMenu(MenuKind::Method));
    }
}

/// Draws the keys that decrement and increment a value, and then `label`.
fn draw_control(step: fn(isize) -> Action, label: Span, canvas: &mut Canvas, area: Rect) -> Rect {
    let rest = canvas.draw_button(area, build_span(get_primary_key(step(-1)), KEY), step(-1));
    let increment = build_span("/", MUTED) + build_span(get_primary_key(step(1)), KEY) + Span::raw(" ");
    let rest = canvas.draw_button(rest, increment, step(1));
    canvas.draw_line(rest, label)
}

fn draw_slider<T: Copy + PartialOrd>(
    stops: &[T],
    value: T,
    get_action: fn(T) -> Action,
    width: usize,
    canvas: &mut Canvas,
    area: Rect,
) -> Rect {
    let rescale = |index: usize, from: usize, to: usize| (index * (to - 1) + (from - 1) / 2) / (from - 1);
    let knob = rescale(stops.iter().rposition(|stop| *stop <= value).unwrap_or(0), stops.len(), width);
    (0..width).fold(area, |rest, cell| {
        let symbol = match cell.cmp(&knob) {
            Ordering::Less => build_span("━", ACCENT),
            Ordering::Equal => build_span("●", ACCENT),
            Ordering::Greater => build_span("─", MUTED),
        };
        canvas.draw_button(rest, symbol, get_action(stops[rescale(cell, width, stops.len())]))
    })
}
