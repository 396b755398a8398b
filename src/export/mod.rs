//! Topics and their results in formats that other programs read.

mod codebook;
mod csv;
mod dictionary;
mod lucene;
mod lucene_pattern;
mod results;

pub(crate) use self::csv::CsvRow;
pub use self::csv::escape_formula;
pub use codebook::{TableFormat, format_codebook_table, save_codebook_table};
pub use dictionary::format_dictionary;
pub use lucene::{LuceneOptions, build_lucene_query, list_inexact_patterns};
pub use results::{TableSummary, write_judgements, write_matches};
