//! Parses dates as people write them. A time is the clock time as written, so a time zone is ignored.

use std::ops::{Range, RangeInclusive};

use jiff::civil::{DateTime, date};
use jiff::{SignedDuration, Span};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::period::Period;
use crate::error::MetadataError;

const MAX_DATE_BYTES: usize = 64;
const YEARS: RangeInclusive<u32> = 1000..=2999;
/// A two-digit year from this one on is in the 1900s.
const CENTURY_PIVOT: u32 = 40;
/// Days since [`SERIAL_EPOCH`], from 1927 to 2118.
const SERIAL_DAYS: Range<f64> = 10_000.0..80_000.0;
/// Day 0 of a spreadsheet, for dates from March 1900.
pub const SERIAL_EPOCH: DateTime = date(1899, 12, 30).at(0, 0, 0, 0);
/// From 1973 to 2128.
const UNIX_SECONDS: Range<f64> = 1e8..5e9;
const UNIX_EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);
const SECONDS_PER_DAY: f64 = 86_400.0;
/// In English, German, French, Spanish, Italian, Portuguese and Dutch.
const MONTH_NAMES: [&str; 12] = [
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février fevrier febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre decembre diciembre dicembre dezembro",
];
const WEEKDAY_NAMES: &str = "monday tuesday wednesday thursday friday saturday sunday";
const MIN_ABBREVIATION_LENGTH: usize = 3;
const FILLER_WORDS: [&str; 14] =
    ["t", "at", "of", "de", "st", "nd", "rd", "th", "er", "年", "月", "日", "z", "uhr"];
/// Up to `AEDT`.
const MAX_ZONE_LENGTH: usize = 4;

/// How to read a date such as `03/04/2015`, in a column in which no other date settles it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum DateOrder {
    /// 03/04 is 3 April
    #[value(name = "dmy", alias = "day-first")]
    DayFirst,
    /// 03/04 is March 4
    #[value(name = "mdy", alias = "month-first")]
    MonthFirst,
}

/// A date or time, with the precision in which it was written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WrittenDate {
    /// Its earliest instant.
    pub start: DateTime,
    /// `None` if it has a time of day.
    pub period: Option<Period>,
}

impl WrittenDate {
    /// `None` if `text` is not a date when day and month are read in `order`.
    pub fn parse_text(text: &str, order: DateOrder) -> Option<Self> {
        parse_readings(text)[order as usize]
    }

    /// The instants that it denotes: all of 2015 for `2015`.
    pub fn to_range(self) -> Range<DateTime> {
        let resolution = SignedDuration::from_secs(if self.start.second() == 0 { 60 } else { 1 });
        let end = self.period.map(|period| period.find_next_start(self.start));
        self.start..end.unwrap_or_else(|| self.start.saturating_add(resolution))
    }
}

/// The values of one column as dates.
#[derive(Clone, Debug)]
pub struct DateSeries {
    /// One for each value; `None` where it is not a date.
    pub times: Vec<Option<DateTime>>,
    /// The shortest period that the values distinguish.
    pub resolution: Period,
    /// The order in which day and month were read.
    pub order: DateOrder,
}

impl DateSeries {
    /// Takes the order of day and month from the values that have only one reading, or else `default_order`.
    pub fn parse_values(values: &[&str], default_order: Option<DateOrder>) -> Result<Self, MetadataError> {
        let parse_times = |text: &&str| parse_readings(text).map(|reading| Some(reading?.start));
        let readings: Vec<_> = values.par_iter().map(parse_times).collect();
        let is_only_day_first = readings.iter().any(|reading| matches!(reading, [Some(_), None]));
        let is_only_month_first = readings.iter().any(|reading| matches!(reading, [None, Some(_)]));
        let ambiguous_index =
            readings.iter().position(|reading| matches!(reading, [Some(a), Some(b)] if a != b));
        let order = match (is_only_day_first, is_only_month_first, ambiguous_index) {
            (false, true, _) => DateOrder::MonthFirst,
            (true, false, _) | (_, _, None) => DateOrder::DayFirst,
            (_, _, Some(index)) => default_order
                .ok_or_else(|| MetadataError::AmbiguousDates { example: values[index].into() })?,
        };
        let times = Vec::from_iter(
            readings.iter().map(|reading| reading[order as usize].or(reading[0]).or(reading[1])),
        );
        let is_aligned =
            |period: &Period| times.iter().flatten().all(|&time| period.find_start(time) == time);
        let resolution =
            [Period::Year, Period::Quarter, Period::Month, Period::Day].into_iter().find(is_aligned);
        Ok(Self { times, resolution: resolution.unwrap_or(Period::Hour), order })
    }
}

/// Indexed by [`DateOrder`]. The two are equal unless `text` starts with two numbers that are not years.
pub(super) fn parse_readings(text: &str) -> [Option<WrittenDate>; 2] {
    let text = text.trim();
    if let Ok(number) = text.parse() {
        return [convert_number(number); 2];
    }
    let Some(parts) = DateParts::split_text(text) else { return [None; 2] };
    let build_day = |year, month, day| parts.build_date(year, month, day, Period::Day);
    let is_year = |number: u32| number > 31;
    let reading = match (parts.month, &parts.numbers[..parts.number_count]) {
        (None, &[year, month, day]) if is_year(year) => build_day(year, month, day),
        (None, &[first, second, year]) => {
            return [build_day(year, second, first), build_day(year, first, second)];
        }
        (None, &[year, month] | &[month, year]) if YEARS.contains(&year) => {
            parts.build_date(year, month, 1, Period::Month)
        }
        (None, &[year]) if YEARS.contains(&year) => parts.build_date(year, 1, 1, Period::Year),
        (Some(month), &[year]) => {
            parts.build_date(year, month, 1, if parts.is_quarter { Period::Quarter } else { Period::Month })
        }
        (Some(month), &[year, day]) if is_year(year) => build_day(year, month, day),
        (Some(month), &[day, year]) => build_day(year, month, day),
        _ => None,
    };
    [reading; 2]
}

/// A year, `20150224`, a spreadsheet's serial day, or Unix seconds or milliseconds.
fn convert_number(number: f64) -> Option<WrittenDate> {
    let integer = if number.fract() == 0.0 { number as u32 } else { 0 };
    let parts = DateParts::default();
    let add_seconds = |epoch: DateTime, seconds: f64| {
        let period = (seconds % SECONDS_PER_DAY == 0.0).then_some(Period::Day);
        Some(WrittenDate {
            start: epoch.saturating_add(SignedDuration::from_secs(seconds.round() as i64)),
            period,
        })
    };
    if YEARS.contains(&integer) {
        parts.build_date(integer, 1, 1, Period::Year)
    } else if YEARS.contains(&(integer / 10_000)) {
        parts.build_date(integer / 10_000, integer / 100 % 100, integer % 100, Period::Day)
    } else if SERIAL_DAYS.contains(&number) {
        add_seconds(SERIAL_EPOCH, number * SECONDS_PER_DAY)
    } else {
        add_seconds(
            UNIX_EPOCH,
            [number, number / 1000.0].into_iter().find(|value| UNIX_SECONDS.contains(value))?,
        )
    }
}

/// The components of a text, before year, month and day are assigned.
#[derive(Default)]
struct DateParts {
    numbers: [u32; 3],
    number_count: usize,
    /// From a month's name or a quarter.
    month: Option<u32>,
    is_quarter: bool,
    /// Hour, minute and second.
    time: Option<[u32; 3]>,
}

impl DateParts {
    fn split_text(text: &str) -> Option<Self> {
        let mut parts = Self::default();
        let mut rest = Some(text).filter(|text| text.len() <= MAX_DATE_BYTES)?;
        while let Some(first) = rest.chars().next() {
            if first.is_ascii_digit() {
                parts.take_number(&mut rest)?;
            } else if first.is_alphabetic() {
                parts.take_word(&mut rest)?;
            } else if parts.time.is_some() && matches!(first, '+' | '-') && parts.is_before_offset(rest) {
                rest = rest[1..].trim_start_matches(|digit: char| digit.is_ascii_digit() || digit == ':');
            } else {
                rest = rest.strip_prefix(|mark: char| mark.is_whitespace() || "-/.,'()".contains(mark))?;
            }
        }
        Some(parts)
    }

    /// After a time, a hyphen starts a UTC offset unless the date is still to come, as in `11:35 24-02-2015`.
    fn is_before_offset(&self, rest: &str) -> bool {
        rest.starts_with('+') || self.month.is_some() || self.number_count == self.numbers.len()
    }

    fn take_number(&mut self, rest: &mut &str) -> Option<()> {
        let number = take_digits(rest)?;
        if !rest.starts_with(':') || self.time.is_some() {
            *self.numbers.get_mut(self.number_count)? = number;
            self.number_count += 1;
            return Some(());
        }
        let time = self.time.insert([number, 0, 0]);
        for component in &mut time[1..] {
            if let Some(digits) = rest.strip_prefix(':') {
                *rest = digits;
                *component = take_digits(rest)?;
            }
        }
        if let Some(fraction) = rest.strip_prefix(['.', ',']) {
            *rest = fraction.trim_start_matches(|digit: char| digit.is_ascii_digit());
        }
        Some(())
    }

    fn take_word(&mut self, rest: &mut &str) -> Option<()> {
        let (word, suffix) =
            rest.split_at(rest.find(|letter: char| !letter.is_alphabetic()).unwrap_or(rest.len()));
        *rest = suffix;
        let is_one_of = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
        if is_one_of(&FILLER_WORDS) {
            return Some(());
        }
        if is_one_of(&["am", "pm", "a", "p"]) {
            let hour = &mut self.time.as_mut()?[0];
            *hour = *hour % 12 + if word.starts_with(['p', 'P']) { 12 } else { 0 };
            return Some(());
        }
        if is_one_of(&["q"]) {
            self.month = Some(take_digits(rest).filter(|quarter| (1..=4).contains(quarter))? * 3 - 2);
            self.is_quarter = true;
            return Some(());
        }
        let lowercase = word.to_lowercase();
        let is_abbreviation = |names: &str| {
            word.len() >= MIN_ABBREVIATION_LENGTH && names.split(' ').any(|name| name.starts_with(&lowercase))
        };
        if let Some(index) = MONTH_NAMES.into_iter().position(is_abbreviation) {
            // The first of a range, as in `2003 Jan-Feb`.
            self.month.get_or_insert(index as u32 + 1);
            return Some(());
        }
        (is_abbreviation(WEEKDAY_NAMES) || (self.time.is_some() && word.len() <= MAX_ZONE_LENGTH))
            .then_some(())
    }

    fn build_date(&self, year: u32, month: u32, day: u32, period: Period) -> Option<WrittenDate> {
        let year = match year {
            0..CENTURY_PIVOT => year + 2000,
            CENTURY_PIVOT..100 => year + 1900,
            _ => Some(year).filter(|year| YEARS.contains(year))?,
        };
        let [hour, minute, second] = self.time.unwrap_or_default();
        let [month, day, hour, minute, second] =
            [month, day, hour, minute, second].map(|component| i8::try_from(component).unwrap_or(-1));
        // ISO 8601 allows 24:00 for the end of a day.
        let start = match (hour, minute, second) {
            (24, 0, 0) => {
                DateTime::new(year as i16, month, day, 0, 0, 0, 0).ok()?.saturating_add(Span::new().days(1))
            }
            _ => DateTime::new(year as i16, month, day, hour, minute, second, 0).ok()?,
        };
        Some(WrittenDate { start, period: self.time.is_none().then_some(period) })
    }
}

fn take_digits(rest: &mut &str) -> Option<u32> {
    let (digits, suffix) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    *rest = suffix;
    digits.parse().ok()
}
