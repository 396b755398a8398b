//! λ, δ, the threshold, the selected round, the method and the label.

use super::prelude::*;
use crate::model::Space;
use crate::workbench::format::format_thousands;

const THRESHOLD_STEPS_PER_STD_DEV: f32 = 20.0;

/// The nearest of the ascending `stops` beyond `value` in the direction of `step`.
fn find_next_stop<T: Copy + PartialOrd>(stops: &[T], value: T, step: isize) -> Option<T> {
    match step {
        0 => None,
        1.. => stops.iter().copied().find(|stop| *stop > value),
        _ => stops.iter().copied().rfind(|stop| *stop < value),
    }
}

/// `None` leaves a parameter unchanged.
pub fn set_parameters(workspace: &mut Workspace, lambda: Option<f32>, delta: Option<usize>) -> Result<()> {
    let changes = [lambda.map(|lambda| format!("λ to {lambda}")), delta.map(|delta| format!("δ to {delta}"))];
    let name = format!("set {}", Vec::from_iter(changes.into_iter().flatten()).join(" and "));
    edit_definition(workspace, name, |definition| {
        definition.lambda = lambda.or(definition.lambda);
        definition.delta = delta.or(definition.delta);
    })
}

pub fn step_parameters(
    workspace: &mut Workspace,
    lambdas: &[f32],
    lambda_step: isize,
    deltas: &[usize],
    delta_step: isize,
) -> Result<()> {
    let lambda = find_next_stop(lambdas, get_definition(workspace).get_lambda(), lambda_step);
    let delta = find_next_stop(deltas, get_definition(workspace).get_delta(), delta_step);
    set_parameters(workspace, lambda, delta)
}

pub fn start_tuning(ui: &mut UiState) {
    ui.show_page(&views::sparsity::PAGE);
    ui.deferred_action = Some(DeferredAction::ApplyTunedParameters);
}

pub fn apply_tuned_parameters(workspace: &mut Workspace, queries: &QueryCache, ui: &mut UiState) {
    let Some(cell) = queries.grid.get_current_result().and_then(|result| result.grid.recommend_cell()) else {
        return ui.show_warning(
            "Tuning needs a label on the dev split, or three marks of each kind from the Review view.",
        );
    };
    match set_parameters(workspace, Some(cell.lambda), Some(cell.delta)) {
        Ok(()) => ui.show_status(format!(
            "Took λ {} and δ {}: {:.0} concepts, the fewest within noise of the best.",
            cell.lambda, cell.delta, cell.mean_concept_count
        )),
        Err(error) => ui.show_warning(error),
    }
}

pub fn set_threshold(workspace: &mut Workspace, ui: &mut UiState, threshold: Option<f32>) -> Result<()> {
    ui.deferred_action = ui.page.follows_threshold.then_some(DeferredAction::GoToThreshold);
    edit_definition(workspace, "move the threshold", |definition| definition.threshold = threshold)
}

pub fn align_threshold(workspace: &mut Workspace, queries: &QueryCache, ui: &mut UiState) -> Result<()> {
    match queries.checked_count.get_current_result() {
        Some(Some(count)) => {
            let total = format_thousands(count.total.count);
            ui.show_status(format!(
                "The threshold is now {:.2}, for about {total} matches.",
                count.matching_threshold
            ));
            return set_threshold(workspace, ui, Some(count.matching_threshold));
        }
        None if !workspace.get_session().get_topic().check.is_empty() => {
            ui.show_warning("The count is not ready yet.")
        }
        _ => ui.show_warning("There is no checked count yet. Judge some documents on the Check page."),
    }
    Ok(())
}

pub fn step_threshold(
    workspace: &mut Workspace,
    queries: &QueryCache,
    ui: &mut UiState,
    step: isize,
) -> Result<()> {
    let Some(threshold) = ViewContext { workspace, queries, ui }.get_threshold() else { return Ok(()) };
    let stop = (threshold * THRESHOLD_STEPS_PER_STD_DEV).round() + step as f32;
    set_threshold(workspace, ui, Some(stop / THRESHOLD_STEPS_PER_STD_DEV))
}

pub fn step_round(queries: &QueryCache, ui: &mut UiState, step: isize) {
    let Some(result) = queries.topic.get_latest_result() else { return };
    let last_half_step = 2 * result.distillation.get_last_round_index();
    let half_step = ui.half_step.unwrap_or(last_half_step).min(last_half_step).saturating_add_signed(step);
    ui.half_step = (half_step < last_half_step).then_some(half_step);
    // Centers the list on the terms that this half-step added.
    let rounds = result.distillation.rounds.iter().take(half_step.div_ceil(2));
    let added_counts = Vec::from_iter(rounds.map(|round| round.added.len()));
    let index = added_counts.iter().sum::<usize>() - added_counts.last().map_or(0, |count| count.div_ceil(2));
    ui.get_cursor_mut(Pane::Terms).center_on(index);
}

pub fn set_method(workspace: &mut Workspace, ui: &mut UiState, method: Method) -> Result<()> {
    ui.half_step = None;
    edit_definition(workspace, "switch the method", |definition| {
        // λ, δ and scores have a different scale in each method.
        if std::mem::replace(&mut definition.method, method) != method {
            definition.lambda = None;
            definition.delta = None;
            definition.threshold = None;
        }
    })
}

pub fn set_space(workspace: &mut Workspace, space: Space) -> Result<()> {
    edit_session(workspace, "set the space", |session| {
        let options = &mut session.model_options;
        options.penalty.take_if(|_| options.space != space);
        options.space = space;
    })
}

pub fn set_label(workspace: &mut Workspace, queries: &QueryCache, selection: LabelSelection) -> Result<()> {
    edit_session(workspace, "choose the label", |session| {
        let topic = session.get_topic_mut();
        topic.ignore_labels = selection == LabelSelection::None;
        topic.label = match (selection, queries.get_model()) {
            (LabelSelection::Label(id), Some(model)) => {
                model.get_documents().get_labels().get(id.to_usize()).cloned()
            }
            _ => None,
        };
    })
}
