//! What to write for a scored corpus.

/// How rows are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum OutputFormat {
    /// One JSON object a line
    #[default]
    Jsonl,
    /// A table with a column for each topic
    Csv,
}

/// The input columns that are copied to the output.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum ColumnSelection {
    /// Only the id.
    #[default]
    None,
    /// All of them, the text included.
    All,
    /// These, in this order.
    Named(Vec<String>),
}

/// What [`write_scores`](super::write_scores) writes. The default is every document's id, scores and matches.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ScoreOptions {
    /// JSON Lines or CSV.
    pub format: OutputFormat,
    /// Whether to omit documents that match no topic.
    pub only_matches: bool,
    /// Keeps only this many documents: those with the highest score under any topic, highest first.
    pub top_count: Option<usize>,
    /// Whether to name the matching topic with the highest score, or none.
    pub include_best: bool,
    /// Whether to give each topic's probability.
    pub include_probability: bool,
    /// The number of words to list for each topic, by magnitude of contribution.
    pub explained_word_count: Option<usize>,
    /// Whether to write a row for each passage, at the first passage length among the topics or else the default.
    pub by_passage: bool,
    /// The input columns to copy.
    pub passthrough: ColumnSelection,
    /// Whether CSV cells stay unchanged even if a spreadsheet would evaluate them as formulas.
    pub raw_values: bool,
}

/// What [`write_scores`](super::write_scores) reports besides the rows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ScoreSummary {
    /// The columns that were selected by name and that no document had.
    pub missing_columns: Vec<String>,
    /// The number of ids that were written with an apostrophe in front.
    pub changed_id_count: usize,
}
