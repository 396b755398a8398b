//! Fragments that several sections share.

use maud::{Markup, html};

use crate::analysis::Tally;
use crate::metadata::{format_percentage, format_thousands};
use crate::text::is_control_character;

/// Text from the corpus or the user. It cannot change the direction of the text around it.
pub fn render_text(text: &str) -> Markup {
    html! { bdi { (replace_controls(text)) } }
}

pub fn replace_controls(text: &str) -> String {
    text.replace(is_control_character, " ")
}

/// `words` as a comma-separated list.
pub fn render_words(words: &[String]) -> Markup {
    render_text(&words.join(", "))
}

/// `120 of 1,000`.
pub fn format_ratio(tally: &Tally) -> String {
    format!("{} of {}", format_thousands(tally.matches.unit_count), format_thousands(tally.total.unit_count))
}

/// The estimated share with its interval.
pub fn render_estimated_share(tally: &Tally) -> Markup {
    html! {
        @if let Some(estimate) = tally.estimate {
            @let [share, low, high] = [estimate.count, estimate.low, estimate.high].map(|count| format_percentage(tally.to_share(count)));
            strong { (share) } " " span.note { (low) " to " (high) }
        }
    }
}

/// `a`, `a and b`, `a, b and c`.
pub fn join_phrases(phrases: &[String]) -> String {
    match phrases {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => phrases.concat(),
    }
}
