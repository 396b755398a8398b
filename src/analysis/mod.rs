//! The matches of several topics, counted in total, by group and over time.

mod distinctive;
mod grouping;
mod matches;
mod overlap;
mod params;
mod periods;
mod tally;
mod values;

pub use distinctive::find_distinctive_words;
pub use grouping::{Group, Grouping, Size};
pub use matches::TopicMatches;
pub use overlap::{Coverage, TopicPair, compute_coverage};
pub use periods::group_by_period;
pub use tally::{Breakdown, Tally, list_trend_shares};
pub use values::group_by_value;
