//! The bottom rows: the next step, the status message and the key hints.

use ratatui::layout::Margin;
use ratatui::widgets::{Clear, Widget};

use super::change::describe_change;
use crate::workbench::keymap::{Binding, get_active_scopes, get_bindings};
use crate::workbench::next_step::suggest_next_step;
use crate::workbench::overlay::Overlay;
use crate::workbench::state::StatusMessage;
use crate::workbench::views::{compare, topic};
use crate::workbench::widgets::prelude::*;

/// After a step of λ, δ or the round, shows its effect instead.
pub fn render_next_step(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    if let Some(change) = describe_change(context) {
        canvas.draw_line(area, change);
        return;
    }
    let Some(step) = suggest_next_step(context) else { return };
    let mut line = build_span(" Next: ", MUTED) + build_span(step.text, PLAIN);
    if step.action != Action::ShowPage(context.ui.page) {
        line.push_span(build_span("  press ", MUTED));
        line.push_span(build_span((canvas.get_key)(Action::TakeNextStep), KEY));
    }
    canvas.draw_button(area, line, Action::TakeNextStep);
}

/// Draws over the last rows of `area`.
pub fn render_status(status: &StatusMessage, canvas: &mut Canvas, area: Rect) {
    let text = format!("{}{}", if status.is_warning { "! " } else { "" }, status.text);
    let style = if status.is_warning { ALERT } else { STATUS };
    let height = wrap_text(&text, usize::from(area.width) - 2).len();
    let area = skip_rows(area, usize::from(area.height).saturating_sub(height));
    Clear.render(area, canvas.buffer);
    canvas.buffer.set_style(area, style);
    canvas.draw_paragraph(area.inner(Margin::new(1, 0)), &text, style);
}

/// The active keys, the most specific first. Hints on the right take precedence when space is short.
pub fn render_footer(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let page = context.ui.page;
    let get_action = |binding: &Binding| binding.keys[0].1;
    let mut scopes = get_active_scopes(context, context.ui.overlays.last());
    scopes.retain(|scope| match scope {
        Scope::Keywords => !context.get_topic().is_empty(),
        Scope::Topic => *page == topic::PAGE,
        Scope::Topics => *page == compare::PAGE,
        _ => true,
    });
    scopes.sort_by_key(|&scope| (scope == Scope::Topic, scope == Scope::Session));
    let mut bindings = Vec::from_iter(scopes.into_iter().flat_map(get_bindings));
    bindings.retain(|binding| !binding.hint.is_empty());
    bindings.retain(|binding| page.panes.len() > 1 || !matches!(get_action(binding), Action::CyclePane(_)));
    let is_in_menu = matches!(context.ui.overlays.last(), Some(Overlay::Menu(_)));
    bindings.retain(|binding| !is_in_menu || get_action(binding) != Action::Complete);
    bindings.sort_by_key(|binding| get_action(binding) != Action::OpenPrompt(PromptKind::Keywords));
    let right = Vec::from_iter(bindings.extract_if(.., |binding| match get_action(binding) {
        Action::Save { .. } => context.workspace.is_unsaved() && area.width >= 100,
        Action::OpenMenu(MenuKind::Commands) => true,
        action => matches!(action, Action::CyclePane(_) | Action::ShowHelp | Action::Quit | Action::Back),
    }));

    let left_width = usize::from(area.width).saturating_sub(right.iter().copied().map(measure_hint).sum());
    let mut rest = Rect { width: left_width as u16, ..area };
    for binding in bindings {
        if measure_hint(binding) <= rest.width.into() {
            rest = draw_hint(binding, canvas, rest);
        }
    }
    right.into_iter().fold(skip_columns(area, left_width), |rest, binding| draw_hint(binding, canvas, rest));
}

/// Shift-Tab is implied by Tab.
fn iter_hint_keys(binding: &Binding) -> impl Iterator<Item = (&'static str, Action)> {
    binding.get_primary_keys().filter(|(key, _)| !key.starts_with("Shift"))
}

fn measure_hint(binding: &Binding) -> usize {
    iter_hint_keys(binding).map(|(key, _)| 1 + measure_width(key)).sum::<usize>()
        + measure_width(binding.hint)
        + 2
}

fn draw_hint(binding: &Binding, canvas: &mut Canvas, mut area: Rect) -> Rect {
    for (index, (key, action)) in iter_hint_keys(binding).enumerate() {
        let separator = build_span(if index == 0 { " " } else { "/" }, MUTED);
        area = canvas.draw_button(area, separator + build_span(key, KEY), action);
    }
    canvas.draw_button(area, format!(" {} ", binding.hint), binding.keys[0].1)
}
