//! How a CSV or TSV file separates its cells and rows.

/// This byte and the one before it never occur in UTF-8.
pub const UNUSED_BYTE: u8 = 0xff;

#[derive(Clone, Copy)]
pub struct Dialect {
    pub delimiter: u8,
    pub line_break: u8,
    pub has_quotes: bool,
    /// `None` if each row must show its own.
    pub escape: Option<QuoteEscape>,
}

/// How a quote is written inside a quoted cell.
#[derive(Clone, Copy, PartialEq)]
pub enum QuoteEscape {
    /// `""`, as in RFC 4180.
    Doubled,
    /// `\"`, as Spark writes by default.
    Backslash,
}
