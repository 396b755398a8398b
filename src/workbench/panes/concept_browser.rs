//! The top terms of every concept, and the top documents of the selected one.

use super::common::*;
use super::documents::build_example_row;
use crate::workbench::queries::{SignedConcept, TopicResult};

const BAR_WIDTH: usize = 6;

pub fn render_concepts(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let Some(distiller) = context.get_distiller() else { return };
    let model = distiller.get_model();
    let concepts = model.get_concepts();
    let catalog = &context.queries.concepts;
    let pane = PaneBox::new(context, Pane::ConceptBrowser, area);
    let detail =
        if concepts.has_dictionary() { "themes, the largest first" } else { "axes, each with two ends" };
    let inner = pane.draw_border(canvas, "Concepts of the corpus", &format!("{} {detail}", concepts.len()));
    let poles = context.list_poles();
    let std_devs = concepts.get_std_devs();
    let max_std_dev = std_devs.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let build_theme_prefix = |pole: SignedConcept| {
        let sizes = catalog.get_sizes(model);
        let is_active = context.list_active_concepts().iter().any(|active| active.concept == pole.concept);
        let is_in_topic = is_active && context.get_ranked_result().is_some_and(TopicResult::has_themes);
        build_span(format!("{:>5} ", format_compact(sizes[pole.concept])), MUTED)
            + build_span(
                format_bar(sizes[pole.concept] as f32 / sizes[poles[0].concept] as f32, BAR_WIDTH),
                ACCENT,
            )
            + build_span(if is_in_topic { " ● " } else { "   " }, POSITIVE)
    };
    let build_axis_prefix = |pole: SignedConcept| {
        let number = if pole.is_positive { (pole.concept.to_usize() + 1).to_string() } else { String::new() };
        let size = match concepts.get_topic_lengths() {
            _ if !pole.is_positive => String::new(),
            Some(lengths) => format!("{:BAR_WIDTH$.1}", lengths[pole.concept]),
            None => format_bar(std_devs[pole.concept] / max_std_dev, BAR_WIDTH),
        };
        build_span(format!("{number:>4} "), MUTED)
            + build_span(format!("{size:BAR_WIDTH$}"), ACCENT)
            + build_span(if pole.is_positive { " + " } else { " − " }, MUTED)
    };
    pane.draw_rows(canvas, inner, |index| {
        let pole = poles[index];
        let prefix =
            if concepts.has_dictionary() { build_theme_prefix(pole) } else { build_axis_prefix(pole) };
        prefix + build_span(catalog.describe_pole(distiller, pole), PLAIN)
    });
    let legend = match concepts.get_topic_lengths() {
        _ if concepts.has_dictionary() => "documents · ● in this topic · words",
        Some(_) => "number · length · words",
        None => "number · standard deviation · words",
    };
    canvas.draw_footnote(area, legend, MUTED);
}

pub fn render_examples(context: ViewContext, canvas: &mut Canvas, area: Rect) {
    let pane = PaneBox::new(context, Pane::ConceptExamples, area);
    let inner = pane.draw_border(canvas, "Its documents", "the most typical first");
    let Some((distiller, pole)) = context.get_distiller().zip(context.get_selected_concept()) else { return };
    if let Some(examples) = context.queries.concept_examples.get_latest_result() {
        let name = context.queries.concepts.describe_pole(distiller, pole);
        let words = Vec::from_iter(name.split(' '));
        pane.draw_rows(canvas, inner, |index| {
            build_example_row(context, examples[index], &words, inner.width.into())
        });
    }
    mark_if_stale(canvas, area, &context.queries.concept_examples);
}
