//! Parses numbers as spreadsheets write them, and formats counts and shares.

const THOUSANDS_GROUP_LENGTH: usize = 3;

/// The character before a number's fraction. The other one, or a space, separates its thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// The mark with which more of `values` are numbers.
    pub fn detect_mark<'a>(values: impl Iterator<Item = &'a str> + Clone) -> Self {
        let count_numbers = |mark: Self| values.clone().filter_map(|text| mark.parse_number(text)).count();
        if count_numbers(Self::Comma) > count_numbers(Self::Point) { Self::Comma } else { Self::Point }
    }

    /// Ignores a currency or percent sign. A leading zero marks a code, such as a postcode, and not a number.
    pub fn parse_number(self, text: &str) -> Option<f64> {
        let trim_units =
            |text| str::trim_matches(text, |unit: char| unit.is_whitespace() || "$€£¥%".contains(unit));
        let text = trim_units(text);
        let unsigned = text.strip_prefix(['-', '−']);
        let digits = trim_units(unsigned.unwrap_or(text));
        let mark = if self == Self::Point { '.' } else { ',' };
        let (integer, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
        let is_separator = |character| character != mark && ".,' \u{a0}\u{202f}".contains(character);
        let is_valid = integer.split(is_separator).skip(1).all(|group| group.len() == THOUSANDS_GROUP_LENGTH)
            && !matches!(integer.as_bytes(), [b'0', _, ..]);
        let magnitude: f64 = match self {
            _ if !is_valid => return None,
            Self::Point if !integer.contains(is_separator) => digits.parse().ok()?,
            _ => format!("{}.{fraction}", integer.replace(is_separator, "")).parse().ok()?,
        };
        magnitude.is_finite().then_some(if unsigned.is_some() { -magnitude } else { magnitude })
    }
}

/// The least of 1, 2 or 5 times a power of ten that reaches `step`, which must be positive.
pub fn round_step_up(step: f64) -> f64 {
    let power = 10f64.powf(step.log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= step).unwrap_or(10.0) * power
}

/// `14,640`.
pub fn format_thousands(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", format_thousands(number / 1000), number % 1000),
    }
}

/// `1 mark`, `2 marks`.
pub fn format_count(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", format_thousands(count), if count == 1 { "" } else { "s" })
}

/// `share`, from 0 to 1, as `4.2%` or `42%`. Only none is `0%`, and only all is `100%`.
pub fn format_percentage(share: f64) -> String {
    match 100.0 * share {
        0.0 => "0%".into(),
        ..0.05 => "<0.1%".into(),
        percentage @ ..9.95 => format!("{percentage:.1}%"),
        99.5..100.0 => ">99%".into(),
        percentage => format!("{percentage:.0}%"),
    }
}
