//! Markdown tables.

use std::fmt::{self, Display};

/// A table whose rows are a name and then cells.
pub struct Table(String);

impl Table {
    pub fn new(first_heading: &str, headings: impl IntoIterator<Item: Display>) -> Self {
        let headings: Vec<_> = headings.into_iter().collect();
        let mut table = Self(String::new());
        table.add_row(first_heading, &headings);
        table.0 += &format!("|{}\n", "---|".repeat(headings.len() + 1));
        table
    }

    pub fn add_row(&mut self, name: impl Display, cells: impl IntoIterator<Item: Display>) {
        let cells: String = cells.into_iter().map(|cell| format!(" {cell} |")).collect();
        self.0 += &format!("| {name} |{cells}\n");
    }
}

impl Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// An AUC, with the paper's in brackets if it has one.
pub fn format_auc(auc: f64, published: Option<f64>) -> String {
    published.map_or_else(|| format!("{auc:.3}"), |published| format!("{auc:.3} ({published:.3})"))
}
