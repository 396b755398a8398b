//! `tdcs export`

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use tdcs::Error;
use tdcs::corpus::Input;
use tdcs::export::{
    LuceneOptions, TableFormat, build_lucene_query, format_dictionary, list_inexact_patterns,
};
use tdcs::operations::{is_codebook_file, load_topic};

use crate::cli::codebook::export_table;
use crate::cli::error::{CliError, Result};
use crate::cli::output::{DataWriter, print_message, run_operation};
use crate::cli::streams::{CsvWriter, ensure_output_differs};

/// Write a topic as a search query or a dictionary, or a codebook as a table
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tdcs export water.ron --to lucene --field body > water.query
  tdcs export water.ron --to csv --terms 200 > water.csv
  tdcs export sessions/city.ron --name water --to lucene
  tdcs export codes.ron --to xlsx -o codes.xlsx")]
pub struct Export {
    /// A topic file, a codebook file or a session
    #[arg(value_name = "TOPIC.ron")]
    topic: PathBuf,
    /// What to write
    #[arg(long, value_name = "FORM", ignore_case = true)]
    to: ExportFormat,
    #[arg(long = "terms", value_name = "N", help = format!(
        "Keep only the N strongest terms [default: for lucene, what fits {} clauses; for csv, all]",
        LuceneOptions::MAX_CLAUSE_COUNT))]
    max_term_count: Option<NonZeroUsize>,
    /// The field that the query searches [default: the engine's default field]
    #[arg(long, value_name = "NAME")]
    field: Option<String>,
    /// Which topic of a session or codebook
    #[arg(long)]
    name: Option<String>,
    /// Write a codebook's table to this new file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ExportFormat {
    /// A boosted query string for Elasticsearch, OpenSearch and Solr
    Lucene,
    /// A table of words and weights; for a whole codebook file, the same as table
    Csv,
    /// CSV with the name and the keywords of every topic
    Table,
    /// The same as an Excel workbook
    Xlsx,
    /// The same as JSON Lines
    Trials,
}

impl Export {
    fn get_table_format(&self) -> Option<TableFormat> {
        match self.to {
            ExportFormat::Csv if self.name.is_none() && is_codebook_file(&self.topic) => {
                Some(TableFormat::Csv)
            }
            ExportFormat::Lucene | ExportFormat::Csv => None,
            ExportFormat::Table => Some(TableFormat::Csv),
            ExportFormat::Xlsx => Some(TableFormat::Xlsx),
            ExportFormat::Trials => Some(TableFormat::Trials),
        }
    }

    pub fn run(self) -> Result<()> {
        ensure_output_differs(&Input::Path(self.topic.clone()))?;
        if let Some(format) = self.get_table_format() {
            return export_table(&self.topic, self.name.as_deref(), format, self.output.as_deref());
        } else if self.output.is_some() {
            return Err(CliError::OutputWithoutTable);
        }
        let topic = run_operation(|context| load_topic(&self.topic, self.name.as_deref(), context))?;
        if topic.exclusive_group.is_some() {
            print_message(
                "the export has only this topic's words, and cannot apply the codebook's exclusivity",
            );
        }
        let max_term_count = self.max_term_count.map(NonZeroUsize::get);
        let text = match self.to {
            ExportFormat::Lucene => {
                for text in list_inexact_patterns(&topic) {
                    print_message(format!(
                        "a query cannot demand the exact form or the capitals of {text:?}; the field's analyzer decides"
                    ));
                }
                build_lucene_query(&topic, &LuceneOptions { field: self.field, max_term_count })? + "\n"
            }
            _ => {
                if !topic.definition.required.is_empty() || !topic.definition.excluded.is_empty() {
                    print_message("a dictionary cannot represent the topic's required and excluded words");
                }
                format_dictionary(&topic, max_term_count)
            }
        };
        let output: &mut dyn Write = match self.to {
            ExportFormat::Lucene => &mut DataWriter,
            _ => &mut CsvWriter::default(),
        };
        Ok(output.write_all(text.as_bytes()).map_err(Error::from_io("standard output"))?)
    }
}
