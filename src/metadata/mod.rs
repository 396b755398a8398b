//! The types of column values: categories, and numbers and dates as people write them.

mod dates;
mod kind;
mod numbers;
mod period;

pub(crate) use dates::SERIAL_EPOCH;
pub use dates::{DateOrder, DateSeries, WrittenDate};
pub use kind::ColumnKind;
pub(crate) use kind::is_missing_value;
pub(crate) use numbers::round_step_up;
pub use numbers::{DecimalMark, format_count, format_percentage, format_thousands};
pub use period::Period;
