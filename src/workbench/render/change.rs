//! The line that says what the last step of λ, δ or the round changed.

use crate::workbench::context::TermOrigin;
use crate::workbench::widgets::prelude::*;

const MAX_LISTED_COUNT: usize = 4;
const NAME_WORD_COUNT: usize = 2;

/// `None` unless the last action was a step.
pub fn describe_change(context: ViewContext) -> Option<Line<'static>> {
    let result = context.get_ranked_result().filter(|_| context.ui.shows_change)?;
    let distiller = context.get_distiller()?;
    if context.ui.page.shows_rounds && context.is_on_feedback() {
        let rows = context.list_term_rows().into_iter();
        let added = rows.filter(|row| row.origin == TermOrigin::Round(result.round_index + 1));
        let words = Vec::from_iter(added.map(|row| row.term.word.as_str())).join(", ");
        return Some(build_span(" Feedback adds ", BOLD) + build_span(words, POSITIVE));
    }
    let previous = context.get_previous_state()?;
    let before = &previous.state;
    let after = &result.state;
    let cause = if before.lambda != after.lambda {
        format!(" λ {} → {}:", before.lambda, after.lambda)
    } else if before.delta != after.delta {
        format!(" δ {} → {}:", before.delta, after.delta)
    } else if before.round_index != after.round_index {
        format!(" Round {} → {}:", before.round_index, after.round_index)
    } else {
        " Changed:".into()
    };
    let mut line = Line::from(build_span(cause, BOLD));
    let directions = [(after, before), (before, after)];
    let name_concept =
        |concept| context.queries.concepts.format_short_name(distiller, result, concept, NAME_WORD_COUNT);
    let concepts = directions.map(|(first, second)| first.subtract_concepts(second));
    append_changes(&mut line, "concepts", concepts, name_concept);
    append_changes(
        &mut line,
        "terms",
        directions.map(|(first, second)| first.subtract_terms(second)),
        String::from,
    );
    if line.spans.len() == 1 {
        line.push_span(" the same concepts and terms ");
    }
    let [old_count, new_count] = [before, after]
        .map(|state| format_thousands(state.count_matches(context.get_definition().threshold)));
    line.push_span(build_span(" matches ", MUTED));
    line.push_span(format!("{old_count} → {new_count}"));
    // The Tune view must not show figures of the test split.
    if let Some((old_auc, new_auc)) =
        previous.auc.zip(context.get_test_auc()).filter(|_| context.ui.page.shows_rounds)
    {
        line.push_span(build_span("  AUC ", MUTED));
        line.push_span([old_auc, new_auc].map(|auc| format_fraction(auc, 3)).join(" → "));
    }
    Some(line)
}

/// `changes` holds the gained items, then the lost ones.
fn append_changes<T: Copy>(
    line: &mut Line,
    noun: &str,
    changes: [Vec<T>; 2],
    format_item: impl Fn(T) -> String,
) {
    if changes.iter().all(Vec::is_empty) {
        return;
    }
    line.push_span(build_span(format!(" {noun} "), MUTED));
    for (items, sign) in changes.iter().zip([1.0, -1.0]).filter(|(items, _)| !items.is_empty()) {
        let mut names = Vec::from_iter(items.iter().take(MAX_LISTED_COUNT).map(|&item| format_item(item)));
        names.extend((items.len() > names.len()).then(|| format!("{} more", items.len() - MAX_LISTED_COUNT)));
        line.push_span(build_span(
            format!("{}{} ", format_sign(sign), names.join(", ")),
            get_sign_style(sign),
        ));
    }
}
