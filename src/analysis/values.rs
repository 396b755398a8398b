//! Groups rows by the values of a column.

use std::borrow::Cow;

use foldhash::HashMap;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::grouping::{CodedRows, Grouping, NO_GROUP};
use super::params::PARAMS;
use super::periods::group_by_period;
use crate::Result;
use crate::metadata::{ColumnKind, format_thousands, round_step_up};
use crate::model::{ColumnValues, DocumentSet, MetadataColumn, Model};

/// A value, whichever codes spell it.
struct DistinctValue<'a> {
    label: Cow<'a, str>,
    row_count: usize,
    first_code: usize,
}

/// A group for each value that a selected row has. If there are more than `max_group_count`, dates are grouped
/// by period and numbers by range, and the least frequent categories share one group.
pub fn group_by_value(
    model: &Model,
    column: MetadataColumn,
    selection: &DocumentSet,
    max_group_count: usize,
) -> Result<Grouping> {
    let max_group_count = max_group_count.clamp(1, Grouping::MAX_GROUP_COUNT);
    let rows = CodedRows::new(column, selection)?;
    let kind = column.get_kind();
    let max_distinct_count = if kind == ColumnKind::Category { usize::MAX } else { max_group_count };
    let Some((values, code_values)) = merge_values(column.read_values()?, &rows, max_distinct_count) else {
        return match kind {
            ColumnKind::Date => group_by_period(model, column, selection, None),
            _ => Ok(group_by_range(model, &rows, column.read_numbers()?)),
        };
    };
    let mut order = Vec::from_iter(0..values.len());
    let get_rank = |&index: &usize| {
        let value: &DistinctValue = &values[index];
        (value.label.is_empty(), std::cmp::Reverse(value.row_count), &value.label)
    };
    if order.len() > max_group_count {
        order.select_nth_unstable_by_key(max_group_count - 1, get_rank);
        order.truncate(max_group_count - 1);
    }
    order.sort_unstable_by_key(get_rank);
    match kind {
        ColumnKind::Category => {}
        ColumnKind::Number => {
            let numbers = column.read_numbers()?;
            let get_number = |&index: &usize| numbers[values[index].first_code].unwrap_or(f64::INFINITY);
            order.sort_by(|a, b| get_number(a).total_cmp(&get_number(b)));
        }
        // Ambiguous dates are still distinct values.
        ColumnKind::Date => {
            if let Ok(series) = column.read_dates() {
                order.sort_by_key(|&index| series.times[values[index].first_code].ok_or(()));
            }
        }
    }
    let mut labels = Vec::from_iter(order.iter().map(|&index| values[index].label.to_string()));
    let mut value_groups = vec![order.len() as u16; values.len()];
    (0..).zip(&order).for_each(|(group, &index)| value_groups[index] = group);
    if values.len() > order.len() {
        labels.push(format!("({} other values)", format_thousands(values.len() - order.len())));
    }
    let get_group = |&index: &u32| value_groups.get(index as usize).copied().unwrap_or(NO_GROUP);
    Ok(Grouping::from_codes(model, &rows, labels, &Vec::from_iter(code_values.iter().map(get_group))))
}

/// The values that differ beyond outer spaces and Unicode composition, and the index among them of each code.
/// `None` if there are more than `max_count`.
fn merge_values<'a>(
    values: ColumnValues<'a>,
    rows: &CodedRows,
    max_count: usize,
) -> Option<(Vec<DistinctValue<'a>>, Vec<u32>)> {
    let mut distinct = Vec::new();
    let mut indices = HashMap::default();
    let mut code_values = vec![u32::MAX; rows.code_counts.len()];
    for (code, &row_count) in rows.code_counts.iter().enumerate().filter(|(_, count)| **count > 0) {
        let text = values.get_value(code as u32).trim();
        let label: Cow<str> =
            if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect() };
        let index = *indices.entry(label.clone()).or_insert_with(|| {
            distinct.push(DistinctValue { label, row_count: 0, first_code: code });
            distinct.len() as u32 - 1
        });
        distinct[index as usize].row_count += row_count;
        code_values[code] = index;
        if distinct.len() > max_count {
            return None;
        }
    }
    Some((distinct, code_values))
}

/// Ranges of one round width, without the empty ones, and then the rows that have no number.
fn group_by_range(model: &Model, rows: &CodedRows, numbers: &[Option<f64>]) -> Grouping {
    let selected = rows.iter_keys(numbers).map(|(number, _)| number);
    let min = selected.clone().reduce(f64::min).unwrap_or(0.0);
    let max = selected.reduce(f64::max).unwrap_or(0.0);
    let bin_count = PARAMS.number_bin_count as f64;
    let width = round_step_up((max / bin_count - min / bin_count).max(f64::EPSILON * max.abs().max(1.0)));
    let digit_count = (-width.log10().floor()).max(0.0) as usize;
    // The tolerance keeps 0.3 out of the range that ends at 3 × 0.1.
    let find_step = |number: f64| (number / width + 1e-9).floor();
    let blank_bin = 2 * PARAMS.number_bin_count;
    let find_bin = |number: &Option<f64>| {
        number.map_or(blank_bin, |number| ((find_step(number) - find_step(min)) as usize).min(blank_bin - 1))
    };
    let mut bin_groups = vec![NO_GROUP; blank_bin + 1];
    for (number, _) in numbers.iter().zip(&rows.code_counts).filter(|(_, count)| **count > 0) {
        bin_groups[find_bin(number)] = 0;
    }
    let mut labels = Vec::new();
    for (bin, group) in bin_groups.iter_mut().enumerate().filter(|(_, group)| **group != NO_GROUP) {
        *group = labels.len() as u16;
        let start = (find_step(min) + bin as f64) * width;
        let label = format!("{start:.digit_count$} to <{:.digit_count$}", start + width);
        labels.push(if bin == blank_bin { String::new() } else { label });
    }
    Grouping::from_codes(
        model,
        rows,
        labels,
        &Vec::from_iter(numbers.iter().map(|n| bin_groups[find_bin(n)])),
    )
}
