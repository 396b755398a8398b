//! The topic's active concepts with their weights and sizes, and those that are switched off.

use super::common::*;
use crate::topic::{ConceptWeight, Method};

/// The first words of a theme are its name, and the others are muted.
const NAME_WORD_COUNT: usize = 3;
const MAX_WORD_COUNT: usize = 8;
const SIZE_WIDTH: usize = 6;

pub fn render_concepts(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let pane = PaneBox::new(context, Pane::Concepts, area);
    let Some((result, distiller)) = context.get_ranked_result().zip(context.get_distiller()) else {
        let inner = pane.draw_border(canvas, "Concepts", "");
        return canvas.draw_note(inner, "None is active until a keyword matches a document.");
    };
    let method = result.distillation.definition.method;
    let alpha = &result.distillation.rounds[result.round_index].alpha;
    let active = context.list_active_concepts();
    let mut detail =
        if alpha.is_empty() { "none".into() } else { format!("{} of {}", active.len(), alpha.len()) };
    if method != Method::Tdcs {
        detail += &format!(" · method {}", format_value_name(method));
    }
    let mut rest = pane.draw_border(canvas, "Concepts", &detail);
    let row_count = context.count_rows(Pane::Concepts);
    if row_count == 0 {
        let note = if alpha.is_empty() {
            "This method uses no concepts."
        } else {
            "None is active. A lower λ lets more in."
        };
        canvas.draw_note(rest, note);
        return mark_if_stale(canvas, area, &context.queries.topic);
    }
    if rest.height >= 10 {
        render_spectrum(alpha, canvas, Rect { height: 2, ..rest });
        rest = skip_rows(rest, 3);
    }

    let catalog = &context.queries.concepts;
    let previous = context.get_previous_state().map(|previous| &previous.state);
    let gained = previous.map_or_default(|previous| result.state.subtract_concepts(previous));
    // A narrow pane gives the room of the bars to the names.
    let bar_width = if rest.width < 40 { 0 } else { usize::from(rest.width / 9).min(10) };
    let prefix_width = bar_width + if bar_width > 0 { 6 } else { 5 };
    let size_width = if result.has_themes() { SIZE_WIDTH } else { 0 };
    let name_width = usize::from(rest.width).saturating_sub(prefix_width + size_width);
    let build_row = |concept: ConceptWeight, prefix: Span<'static>, style: Style| {
        let name = catalog.describe_in_topic(
            distiller,
            result,
            concept,
            if result.has_themes() { MAX_WORD_COUNT } else { 5 },
        );
        let text = match (name.on_topic.is_empty(), name.off_topic.is_empty()) {
            (_, true) => name.on_topic.clone(),
            (true, false) => format!("not {}", name.off_topic),
            (false, false) => format!("{}  not {}", name.on_topic, name.off_topic),
        };
        let text = fit_text(&text, name_width);
        let name_end =
            text.match_indices(' ').nth(NAME_WORD_COUNT - 1).map_or(text.len(), |(offset, _)| offset);
        let size = result.has_themes().then(|| catalog.get_sizes(result.get_model())[concept.concept]);
        prefix
            + build_span(&text[..name_end], style)
            + build_span(&text[name_end..], MUTED)
            + build_span(size.map_or_default(|size| format!("{:>SIZE_WIDTH$}", format_compact(size))), MUTED)
    };
    let format_tag = |tag: &str| fit_text(tag, prefix_width - 1) + " ";
    pane.draw_rows(canvas, rest, |index| {
        let Some(&concept) = active.get(index) else {
            let name = &context.get_definition().disabled_concepts[index - active.len()];
            return build_span(format_tag("off"), WARNING) + build_span(name, MUTED.crossed_out());
        };
        let bar = format_bar(concept.weight.abs() / active[0].weight.abs(), bar_width);
        let weight = format_weight(concept.weight);
        if gained.contains(&concept) {
            let tag = if bar_width > 0 { format!("{weight} new") } else { "new".into() };
            return build_row(concept, build_span(format_tag(&tag), POSITIVE), POSITIVE.bold());
        }
        let tag = if bar_width > 0 { format!("{weight} {bar}") } else { weight };
        build_row(concept, build_span(format_tag(&tag), get_pole_style(concept.weight)), PLAIN)
    });
    let lost = previous.map_or_default(|previous| previous.subtract_concepts(&result.state));
    let lost_rows = lost.into_iter().take(rest.height.into());
    canvas.draw_lines(
        skip_rows(rest, row_count),
        lost_rows.map(|concept| build_row(concept, build_span(format_tag("gone"), NEGATIVE), MUTED)),
    );
    let legend =
        if result.has_themes() { "weight · theme · documents" } else { "± is the end of the axis" };
    canvas.draw_footnote(area, legend, MUTED);
    mark_if_stale(canvas, area, &context.queries.topic);
}

fn get_pole_style(weight: f32) -> Style {
    if weight < 0.0 { NEGATIVE_POLE } else { ACCENT }
}

/// A bar chart of all K weights. Where K exceeds the width, each column shows the largest magnitude of its bin.
fn render_spectrum(alpha: &[f32], canvas: &mut Canvas, area: Rect) {
    let max_weight = alpha.iter().fold(f32::MIN_POSITIVE, |max, weight| weight.abs().max(max));
    let bin_count = usize::from(area.width).min(alpha.len());
    let build_cell = |level: u16, bin: usize| {
        let weights = &alpha[bin * alpha.len() / bin_count..(bin + 1) * alpha.len() / bin_count];
        let weight = weights.iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0);
        let height = weight.abs() / max_weight * f32::from(area.height) - f32::from(level);
        match weight {
            0.0 if level == 0 => build_span("·", MUTED),
            _ => build_span(format_bar_cell(height), get_pole_style(weight)),
        }
    };
    let build_line = |level| (0..bin_count).map(|bin| build_cell(level, bin)).collect();
    canvas.draw_lines(area, (0..area.height).rev().map(build_line));
}
