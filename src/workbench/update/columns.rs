//! The filter, the columns of groups, trends and lists, and the report.

use std::path::Path;

use super::prelude::*;
use crate::corpus::FieldRole;
use crate::error::OperationError;
use crate::metadata::{ColumnKind, DateOrder};
use crate::model::{Filter, Metadata, MetadataColumn};
use crate::report::{ReportOptions, write_report};
use crate::topic::Distiller;
use crate::workbench::action::ColumnAction;
use crate::workbench::overlay::Suggestion;
use crate::workbench::queries::{CodingCache, MAX_SUGGESTION_COUNT, score_session};

const NO_COLUMNS: &str = "The corpus has no column besides its ids and texts.";
/// The number of a column's first values that completion searches.
const MAX_SEARCHED_VALUE_COUNT: usize = 5000;

pub fn perform_column_action(state: &mut AppState, action: ColumnAction) -> Result<()> {
    let AppState { workspace, queries, ui, .. } = state;
    let Some(metadata) = queries.get_model().map(|model| model.get_metadata()) else { return Ok(()) };
    match action {
        ColumnAction::GroupBy(index) => {
            ui.columns.report.group_columns =
                Vec::from_iter(metadata.iter_columns().nth(index).map(get_name));
            ui.get_cursor_mut(Pane::Groups).set_index(0);
        }
        ColumnAction::TrendOver(index) if let Some(column) = metadata.iter_columns().nth(index) => {
            column.read_dates()?;
            ui.columns.report.date_column = Some(get_name(column));
        }
        ColumnAction::ToggleShown(index)
            if let Some(name) = metadata.iter_columns().nth(index).map(get_name) =>
        {
            let names = &mut ui.columns.shown_names;
            match names.iter().position(|shown| *shown == name) {
                Some(position) => _ = names.remove(position),
                None => names.push(name),
            }
        }
        ColumnAction::SetDateOrder(order) => {
            edit_session(workspace, "set the date order", |session| {
                session.model_options.date_order = Some(order)
            })?;
        }
        ColumnAction::FilterToGroup => {
            let index = ViewContext { workspace, queries, ui }.get_selected_index(Pane::Groups);
            let findings = queries.findings.get_current_result();
            let Some(grouping) = findings.and_then(|findings| Some(&findings.breakdowns.first()?.grouping))
            else {
                return Ok(());
            };
            let Some(group) = grouping.groups.get(index) else { return Ok(()) };
            let condition = format!("{}={}", grouping.column_name, group.label).parse()?;
            set_filter(metadata, ui, [ui.columns.report.filter.clone(), condition].into_iter().collect())?;
            ui.show_page(&views::topic::PAGE);
        }
        ColumnAction::TrendOver(_) | ColumnAction::ToggleShown(_) => {}
    }
    Ok(())
}

fn get_name(column: MetadataColumn) -> String {
    column.get_name().to_owned()
}

pub fn set_filter(metadata: Metadata, ui: &mut UiState, filter: Filter) -> Result<()> {
    let count = format_count(filter.select_documents(metadata)?.get_row_count(), "document");
    ui.show_status(match filter.is_empty() {
        true => format!("No filter: {count}."),
        false => format!("{count} where {filter}. F changes the filter."),
    });
    ui.columns.report.filter = filter;
    ui.get_cursor_mut(Pane::Documents).set_index(0);
    Ok(())
}

/// The columns whose names contain `condition` or, once it has an operator, the values that complete it.
pub fn suggest_conditions(metadata: Metadata, condition: &str) -> Vec<Suggestion> {
    let contains = |text: &str, fragment: &str| text.to_lowercase().contains(&fragment.trim().to_lowercase());
    let Some(end) = condition.rfind(['=', '|']).map(|index| index + 1) else {
        let columns = metadata.iter_columns().filter(|column| contains(column.get_name(), condition));
        let suggest_column = |column: MetadataColumn| {
            let operator = if column.get_kind() == ColumnKind::Category { "=" } else { ">=" };
            Suggestion::new(get_name(column) + operator, describe_column(column))
        };
        return columns.take(MAX_SUGGESTION_COUNT).map(suggest_column).collect();
    };
    let name = condition.split(['!', '<', '>', '=']).next().unwrap_or_default();
    let column =
        metadata.find_column(name.trim()).ok().filter(|column| column.get_kind() == ColumnKind::Category);
    let values = column
        .and_then(|column| column.read_values().ok())
        .into_iter()
        .flat_map(|values| values.iter_values());
    let values =
        values.skip(1).take(MAX_SEARCHED_VALUE_COUNT).filter(|value| contains(value, &condition[end..]));
    let mut values = Vec::from_iter(values);
    let prefix = condition[end..].trim().to_lowercase();
    values.sort_by_cached_key(|value| !value.to_lowercase().starts_with(&prefix));
    values
        .into_iter()
        .take(MAX_SUGGESTION_COUNT)
        .map(|value| Suggestion::new([&condition[..end], value].concat(), ""))
        .collect()
}

fn describe_column(column: MetadataColumn) -> String {
    match column.get_kind() {
        ColumnKind::Category => format_count(column.get_value_count(), "value"),
        ColumnKind::Number => "numbers".into(),
        ColumnKind::Date => "dates".into(),
    }
}

/// The error says why there is no menu.
pub fn build_column_menu(context: ViewContext, kind: MenuKind) -> Result<Menu, &'static str> {
    let metadata = context.get_model().ok_or(NO_COLUMNS)?.get_metadata();
    let columns =
        metadata.iter_columns().enumerate().filter(|(_, column)| column.get_role() != FieldRole::Split);
    let build_item = |column: MetadataColumn, action| {
        MenuItem::new(None, column.get_name(), describe_column(column), Action::Columns(action))
    };
    let menu = match kind {
        MenuKind::GroupColumn => Menu::new(
            "Count by",
            "",
            columns.map(|(index, column)| build_item(column, ColumnAction::GroupBy(index))),
        ),
        MenuKind::DateColumn => {
            let columns = columns.filter(|(_, column)| column.get_kind() != ColumnKind::Category);
            let orders = [
                ("Day first", "03/04 is 3 April", DateOrder::DayFirst),
                ("Month first", "03/04 is March 4", DateOrder::MonthFirst),
            ];
            let is_ambiguous = metadata.find_date_column().is_some_and(|column| column.read_dates().is_err());
            let has_order = is_ambiguous || context.get_session().model_options.date_order.is_some();
            let orders = orders.into_iter().filter(|_| has_order).map(|(name, example, order)| {
                MenuItem::new(None, name, example, Action::Columns(ColumnAction::SetDateOrder(order)))
            });
            let items = orders
                .chain(columns.map(|(index, column)| build_item(column, ColumnAction::TrendOver(index))));
            return Some(Menu::new("Count over time by", "", items))
                .filter(|menu| !menu.items.is_empty())
                .ok_or("The corpus has no column of dates or years.");
        }
        _ => {
            let items = columns.map(|(index, column)| {
                let item = build_item(column, ColumnAction::ToggleShown(index));
                let is_shown = context.ui.columns.shown_names.contains(&item.name);
                MenuItem { detail: if is_shown { "✓ shown".into() } else { item.detail }, ..item }
            });
            Menu::new("Show or hide a column", "In the lists and the reader.", items)
        }
    };
    if menu.items.is_empty() { Err(NO_COLUMNS) } else { Ok(menu) }
}

/// Returns what was written, for the status line.
pub fn export_report(
    distiller: &Distiller,
    codings: &CodingCache,
    session: &Session,
    options: &ReportOptions,
    path: &Path,
) -> Result<String> {
    let subject = score_session(distiller, codings, session)?;
    if subject.topics.is_empty() {
        return Err(OperationError::EmptySession.into());
    }
    let written = write_report(&subject, options, path)?;
    let note = match written.truncated_cell_count {
        0 => String::new(),
        count => format!(", with {} cut to Excel's limit,", format_count(count, "long cell")),
    };
    Ok(format!("a report of {}{note}", format_count(subject.topics.len(), "topic")))
}
