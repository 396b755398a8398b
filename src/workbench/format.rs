//! Formatting of numbers, bars, paths and times.

use std::path::Path;
use std::time::SystemTime;

pub use crate::metadata::{format_count, format_thousands};
use crate::topic::Score;

/// A count in at most five columns.
pub fn format_compact(count: usize) -> String {
    if count < 10_000 { format_thousands(count) } else { format!("{}k", count / 1000) }
}

/// A value from 0 to 1 in `digit_count` + 1 columns: `.982`, `1.00`.
pub fn format_fraction(value: impl Into<f64>, digit_count: usize) -> String {
    let value = value.into();
    let text = format!("{value:.digit_count$}");
    text.strip_prefix('0').map_or_else(|| format!("{value:.*}", digit_count - 1), String::from)
}

/// A metric such as AUC, or a dash if it is undefined.
pub fn format_metric(value: Option<f64>) -> String {
    value.map_or("   –".into(), |value| format_fraction(value, 3))
}

/// A weight from −1 to 1 in four columns.
pub fn format_weight(value: f32) -> String {
    format!("{}{}", format_sign(value), format_fraction(value.abs(), 2))
}

pub fn format_sign(value: f32) -> char {
    if value < 0.0 { '−' } else { '+' }
}

/// In five columns.
pub fn format_score(Score { value, is_filtered_out }: Score) -> String {
    let digit_count = if value.abs() < 9.995 { 2 } else { 1 };
    if is_filtered_out { "  out".into() } else { format!("{value:5.digit_count$}") }
}

/// `fraction` of `width` columns at half-column resolution, padded. The glyph is thin to separate adjacent rows.
pub fn format_bar(fraction: f32, width: usize) -> String {
    let half_count = (fraction.clamp(0.0, 1.0) * width as f32 * 2.0).ceil() as usize;
    format!("{:width$}", "━".repeat(half_count / 2) + ["", "╸"][half_count % 2])
}

/// One cell of a vertical bar that extends `height` cells up from the bottom of this cell.
pub fn format_bar_cell(height: f32) -> &'static str {
    [" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"][(height.clamp(0.0, 1.0) * 8.0).ceil() as usize]
}

/// The name of `value` on the command line.
pub fn format_value_name(value: impl clap::ValueEnum) -> String {
    value.to_possible_value().map_or(String::new(), |value| value.get_name().to_owned())
}

/// Relative to the working directory, if `path` is inside it.
pub fn format_path(path: &Path) -> String {
    let relative = std::env::current_dir().ok().and_then(|directory| path.strip_prefix(directory).ok());
    relative.unwrap_or(path).display().to_string()
}

pub fn format_size(byte_count: u64) -> String {
    match byte_count as f64 {
        size @ ..1e6 => format!("{:.0} KB", (size / 1e3).ceil()),
        size @ ..1e9 => format!("{:.1} MB", size / 1e6),
        size => format!("{:.1} GB", size / 1e9),
    }
}

pub fn format_elapsed(time: SystemTime) -> String {
    let minutes = time.elapsed().unwrap_or_default().as_secs() as usize / 60;
    match minutes {
        0 => "just now".into(),
        1..120 => format_count(minutes, "minute") + " ago",
        120..2880 => format_count(minutes / 60, "hour") + " ago",
        _ => format_count(minutes / 1440, "day") + " ago",
    }
}
