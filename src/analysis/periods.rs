//! Groups rows by calendar period.

use std::iter;
use std::ops::RangeInclusive;

use clap::ValueEnum;
use jiff::civil::DateTime;

use super::grouping::{CodedRows, Grouping, NO_GROUP};
use super::params::PARAMS;
use crate::Result;
use crate::error::MetadataError;
use crate::metadata::Period;
use crate::model::{DocumentSet, MetadataColumn, Model};

/// The number of rows from which the ends of a date range are estimated.
const RANGE_SAMPLE_SIZE: usize = 10_000;

/// A group for every period from the first date to the last, also for one without rows. Undated rows are in
/// no group. Without `period`, one is chosen that suits the range, and remote outliers get a group at each end.
pub fn group_by_period(
    model: &Model,
    column: MetadataColumn,
    selection: &DocumentSet,
    period: Option<Period>,
) -> Result<Grouping> {
    let series = column.read_dates()?;
    let rows = CodedRows::new(column, selection)?;
    let times = rows.iter_keys(&series.times).map(|(time, _)| time);
    let (Some(first), Some(last)) = (times.clone().min(), times.max()) else {
        let mut grouping =
            Grouping::from_codes(model, &rows, Vec::new(), &vec![NO_GROUP; series.times.len()]);
        grouping.period = period.or(Some(series.resolution));
        return Ok(grouping);
    };
    let range =
        if period.is_some() { first..=last } else { exclude_outliers(&rows, &series.times, first..=last) };
    let period =
        period.unwrap_or_else(|| choose_period(&range, series.resolution, count_units(model, selection)));
    let mut starts = Vec::from_iter(iter_starts(period, &range).take(Grouping::MAX_GROUP_COUNT + 1));
    if starts.len() > Grouping::MAX_GROUP_COUNT {
        let max_count = Grouping::MAX_GROUP_COUNT;
        return Err(column.locate_error(MetadataError::TooManyPeriods { period: period.as_str(), max_count }));
    }
    let mut labels = Vec::from_iter(starts.iter().map(|&start| period.format_label(start)));
    let end = period.find_next_start(*range.end());
    if last >= end {
        labels.push(format!("after {}", period.format_label(*range.end())));
        starts.push(end);
    }
    if first < starts[0] {
        labels.insert(0, format!("before {}", labels[0]));
        starts.insert(0, first);
    }
    let find_group = |time: DateTime| starts.partition_point(|&start| start <= time).saturating_sub(1) as u16;
    let code_groups = Vec::from_iter(series.times.iter().map(|time| time.map_or(NO_GROUP, find_group)));
    let mut grouping = Grouping::from_codes(model, &rows, labels, &code_groups);
    grouping.period = Some(period);
    Ok(grouping)
}

fn count_units(model: &Model, selection: &DocumentSet) -> usize {
    selection.get_row_count() * model.get_documents().len() / selection.get_row_flags().len()
}

fn iter_starts(period: Period, range: &RangeInclusive<DateTime>) -> impl Iterator<Item = DateTime> {
    let starts = iter::successors(Some(period.find_start(*range.start())), move |&start| {
        Some(period.find_next_start(start))
    });
    starts.take_while(|start| start <= range.end())
}

fn choose_period(range: &RangeInclusive<DateTime>, resolution: Period, unit_count: usize) -> Period {
    let count_periods = |period| iter_starts(period, range).take(PARAMS.max_period_count + 1).count();
    let is_suitable = |pair: &&[Period]| {
        let count = count_periods(pair[0]);
        let is_sparse = unit_count < count * PARAMS.min_rows_per_period;
        pair[0] >= resolution
            && count <= PARAMS.max_period_count
            && !(is_sparse && count_periods(pair[1]) >= PARAMS.min_period_count)
    };
    Period::value_variants().windows(2).find(is_suitable).map_or(Period::Century, |pair| pair[0])
}

fn exclude_outliers(
    rows: &CodedRows,
    times: &[Option<DateTime>],
    range: RangeInclusive<DateTime>,
) -> RangeInclusive<DateTime> {
    let selected = rows.codes.iter().zip(rows.selection.get_row_flags()).filter(|(_, flag)| **flag);
    let sampled = selected.step_by(rows.selection.get_row_count().div_ceil(RANGE_SAMPLE_SIZE));
    let mut sample = Vec::from_iter(sampled.filter_map(|(&code, _)| times[code as usize]));
    sample.sort_unstable();
    let outlier_count = (sample.len() as f64 * PARAMS.date_outlier_share) as usize;
    let [first, .., last] = sample[outlier_count..sample.len() - outlier_count] else { return range };
    let max_gap = last.duration_since(first).mul_f64(PARAMS.date_outlier_range_ratio);
    if first == last {
        return range;
    }
    // The range still extends to every date that is near the central ones.
    let is_near = |time: &DateTime| first.duration_since(*time).max(time.duration_since(last)) <= max_gap;
    if is_near(range.start()) && is_near(range.end()) {
        return range;
    }
    let near_times = rows.iter_keys(times).map(|(time, _)| time).filter(is_near);
    near_times.clone().min().unwrap_or(first)..=near_times.max().unwrap_or(last)
}
