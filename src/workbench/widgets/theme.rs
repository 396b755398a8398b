//! Colors of medium luminance, legible on dark and light backgrounds. Color is never the only signal.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier, Style};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const MUTED: Style = Style::new().fg(Color::Indexed(244));
pub const ACCENT: Style = Style::new().fg(Color::Indexed(32));
pub const KEY: Style = ACCENT.bold();
pub const POSITIVE: Style = Style::new().fg(Color::Indexed(29));
pub const NEGATIVE: Style = Style::new().fg(Color::Indexed(167));
/// Distinct from `NEGATIVE`, because the sign of a concept is arbitrary.
pub const NEGATIVE_POLE: Style = Style::new().fg(Color::Indexed(134));
pub const WARNING: Style = Style::new().fg(Color::Indexed(166));

pub const SELECTED: Style = build_fill(25);
pub const STATUS: Style = build_fill(29);
pub const ALERT: Style = build_fill(130);
pub const SEARCH_HIT: Style = build_fill(91);
/// From the worst cell to the best.
pub const HEAT_MAP: [Style; 5] =
    [build_fill(240), build_fill(60), build_fill(24), build_fill(30), build_fill(28)];

/// White on `background`, so that the contrast is independent of the terminal's theme.
const fn build_fill(background: u8) -> Style {
    Style::new().fg(Color::Indexed(231)).bg(Color::Indexed(background))
}

pub fn get_sign_style(value: f32) -> Style {
    if value < 0.0 { NEGATIVE } else { POSITIVE }
}

/// The style of a term by its contribution to a score. Negative contributions are also underlined.
pub fn get_highlight_style(contribution: f32, max_contribution: f32) -> Style {
    let style = if contribution < 0.0 { NEGATIVE.underlined() } else { POSITIVE };
    match contribution.abs() / max_contribution {
        0.6.. => style.patch(build_fill(if contribution < 0.0 { 124 } else { 28 })).bold(),
        0.25.. => style.bold(),
        0.1.. => style,
        _ => PLAIN,
    }
}

/// Removes all color from a frame. Cells that had a background get reverse video.
pub fn strip_color(buffer: &mut Buffer) {
    for cell in &mut buffer.content {
        let is_heat_map =
            HEAT_MAP.iter().any(|style| style.bg == Some(cell.bg)) && !cell.modifier.contains(Modifier::BOLD);
        if cell.bg != Color::Reset && !is_heat_map {
            cell.modifier |= Modifier::REVERSED;
        } else if Some(cell.fg) == MUTED.fg {
            cell.modifier |= Modifier::DIM;
        }
        cell.set_fg(Color::Reset).set_bg(Color::Reset);
    }
}
