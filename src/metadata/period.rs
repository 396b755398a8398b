//! Calendar periods.

use jiff::Span;
use jiff::civil::{DateTime, date};
use serde::Serialize;

/// The length of a calendar period, from the shortest. A week starts on Monday.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Period {
    Hour,
    Day,
    Week,
    Month,
    Quarter,
    Year,
    Decade,
    Century,
}

impl Period {
    /// The lowercase name.
    pub fn as_str(self) -> &'static str {
        ["hour", "day", "week", "month", "quarter", "year", "decade", "century"][self as usize]
    }

    /// The start of the period that contains `time`, whose year must be positive.
    pub fn find_start(self, time: DateTime) -> DateTime {
        let year = time.year();
        let day = match self {
            Self::Hour => return time.date().at(time.hour(), 0, 0, 0),
            Self::Day => time.date(),
            Self::Week => {
                time.date().saturating_sub(Span::new().days(time.weekday().to_monday_zero_offset()))
            }
            Self::Month => time.date().first_of_month(),
            Self::Quarter => date(year, time.month() - (time.month() - 1) % 3, 1),
            Self::Year => date(year, 1, 1),
            Self::Decade => date(year - year % 10, 1, 1),
            Self::Century => date(year - year % 100, 1, 1),
        };
        day.at(0, 0, 0, 0)
    }

    /// The start of the period after the one that contains `time`, or the greatest time if there is none.
    pub fn find_next_start(self, time: DateTime) -> DateTime {
        let span = Span::new();
        self.find_start(time).saturating_add(match self {
            Self::Hour => span.hours(1),
            Self::Day => span.days(1),
            Self::Week => span.days(7),
            Self::Month => span.months(1),
            Self::Quarter => span.months(3),
            Self::Year => span.years(1),
            Self::Decade => span.years(10),
            Self::Century => span.years(100),
        })
    }

    /// The name of the period that contains `time`. A week is named by its Monday.
    pub fn format_label(self, time: DateTime) -> String {
        let start = self.find_start(time);
        match self {
            Self::Hour => start.strftime("%Y-%m-%d %H:00").to_string(),
            Self::Day | Self::Week => start.date().to_string(),
            Self::Month => start.strftime("%Y-%m").to_string(),
            Self::Quarter => format!("{}-Q{}", start.year(), start.month() / 3 + 1),
            Self::Year => start.year().to_string(),
            Self::Decade | Self::Century => format!("{}s", start.year()),
        }
    }
}
