//! Flags that several commands share.

use std::path::{Path, PathBuf};

use clap::Args;
use tdcs::Result;
use tdcs::corpus::{Format, Input, ReadOptions};
use tdcs::metadata::DateOrder;
use tdcs::model::{ModelOptions, PassageChoice, Space, SpaceParams};
use tdcs::operations::ResolvedSource;
use tdcs::source::Source;
use tdcs::text::{Language, PassageLength, split_word_list};
use tdcs::topic::params::{DEFAULT_DELTA, DEFAULT_LAMBDA, PAPER_DEFAULT_LAMBDA};
use tdcs::topic::{Definition, Method};

/// The entries of the values of a repeatable flag that takes a list of words.
pub fn split_lists(lists: &[String]) -> impl Iterator<Item = String> {
    lists.iter().flat_map(|list| split_word_list(list)).map(String::from)
}

fn override_option<T: Clone>(setting: &mut Option<T>, flag: &Option<T>) {
    *setting = flag.clone().or(setting.take());
}
use super::streams::ensure_output_differs;

#[derive(Args)]
#[command(next_help_heading = "Reading the corpus")]
pub struct ReadFlags {
    /// The format, if it cannot be detected from the name and the content
    #[arg(long, value_name = "FORMAT", ignore_case = true, hide_short_help = true)]
    input_format: Option<Format>,
    /// The column with the text, or a nested key such as post.body; repeat it to join several
    #[arg(long, value_name = "NAME")]
    text_column: Vec<String>,
    /// The column with the ids; '' derives them from the texts
    #[arg(long, value_name = "NAME")]
    id_column: Option<String>,
    /// The column with the labels; '' for none
    #[arg(long, value_name = "NAME")]
    label_column: Option<String>,
    /// The column that says train, dev or test; '' splits by a hash of the text
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    split_column: Option<String>,
    /// The separator of labels in one cell; '' if a cell is always one label
    #[arg(long, value_name = "TEXT", hide_short_help = true)]
    label_separator: Option<String>,
    /// The character encoding, such as windows-1251
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    encoding: Option<String>,
    /// The sheet of a workbook, or the key of one of several JSON arrays
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    sheet: Option<String>,
    /// Read " as an ordinary character in CSV and TSV
    #[arg(long, hide_short_help = true)]
    no_quotes: bool,
    /// The delimiter of a CSV file: one character, or tab [default: detected]
    #[arg(long, value_name = "CHARACTER", hide_short_help = true)]
    delimiter: Option<String>,
    /// Read a table's first row as a document; the columns are then 1, 2, …
    #[arg(long, hide_short_help = true)]
    no_header: bool,
}

impl ReadFlags {
    pub fn apply_overrides(&self, options: &mut ReadOptions) {
        override_option(&mut options.format, &self.input_format);
        if !self.text_column.is_empty() {
            options.text.clone_from(&self.text_column);
        }
        override_option(&mut options.id, &self.id_column);
        override_option(&mut options.label, &self.label_column);
        override_option(&mut options.split, &self.split_column);
        override_option(&mut options.label_separator, &self.label_separator);
        override_option(&mut options.encoding, &self.encoding);
        override_option(&mut options.sheet, &self.sheet);
        override_option(&mut options.delimiter, &self.delimiter);
        options.no_header |= self.no_header;
        options.no_quotes |= self.no_quotes;
    }
}

#[derive(Args)]
#[command(next_help_heading = "The model")]
struct ModelFlags {
    /// How the concepts are found [default: smooth]
    #[arg(long, ignore_case = true)]
    space: Option<Space>,
    #[arg(long = "concepts", value_name = "K", help = format!(
        "The number of concepts [default: {}; {} for lsi; {} for topic-length; fewer for a small corpus]",
        SpaceParams::SMOOTH_CONCEPT_COUNT, SpaceParams::LSI_CONCEPT_COUNT, SpaceParams::TOPIC_LENGTH_CONCEPT_COUNT))]
    concept_count: Option<usize>,
    #[arg(long, value_name = "X", allow_negative_numbers = true, help = format!(
        "The topic-length space's penalty, from 0 (about K concepts) to {} (one); implies that space [default: {}]",
        ModelOptions::MAX_PENALTY, ModelOptions::DEFAULT_PENALTY))]
    penalty: Option<f32>,
    /// The language of stems and stop words, or none [default: detected]
    #[arg(long)]
    language: Option<Language>,
    /// Additional stop words, separated by commas
    #[arg(long, alias = "stop-word", value_name = "WORDS")]
    stop_words: Vec<String>,
    /// The order of day and month, where a column's dates do not settle it
    #[arg(long, value_name = "ORDER", ignore_case = true, hide_short_help = true)]
    date_order: Option<DateOrder>,
    #[arg(long = "passage-words", value_name = "N", help = format!(
        "Split documents into passages of about N words; none keeps them whole [default: auto, which is {} if they are long]",
        usize::from(PassageLength::DEFAULT)))]
    passages: Option<PassageChoice>,
    /// Use only a seeded sample of this many documents
    #[arg(long = "sample", value_name = "N")]
    sample_size: Option<usize>,
    /// Pretrained word vectors: auto, none, a Hugging Face name or a Model2Vec directory [default: auto]
    #[arg(long, value_name = "SOURCE")]
    embeddings: Option<String>,
}

impl ModelFlags {
    fn apply_overrides(&self, options: &mut ModelOptions) {
        options.space = self.space.or(self.penalty.map(|_| Space::TopicLength)).unwrap_or(options.space);
        options.penalty = self.penalty.or(options.penalty.filter(|_| options.space == Space::TopicLength));
        override_option(&mut options.concepts, &self.concept_count);
        override_option(&mut options.language, &self.language);
        override_option(&mut options.date_order, &self.date_order);
        override_option(&mut options.sample, &self.sample_size);
        if let Some(text) = &self.embeddings {
            options.embeddings = text.clone().into();
        }
        options.passages = self.passages.unwrap_or(options.passages);
        for word in split_lists(&self.stop_words) {
            if !options.stop_words.contains(&word) {
                options.stop_words.push(word);
            }
        }
    }
}

/// How to read a SOURCE and model it.
#[derive(Args)]
pub struct SourceFlags {
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    read: ReadFlags,
}

impl SourceFlags {
    /// The corpus, model or session at `path`. These flags override a session's options.
    pub fn resolve_source(&self, path: &Path) -> Result<ResolvedSource> {
        let mut resolved = ResolvedSource::from_path(path)?;
        ensure_output_differs(&Input::Path(path.to_owned()))?;
        ensure_output_differs(&resolved.source.input)?;
        self.apply_overrides(&mut resolved.source);
        Ok(resolved)
    }

    pub fn apply_overrides(&self, source: &mut Source) {
        self.read.apply_overrides(&mut source.read);
        self.model.apply_overrides(&mut source.options);
    }
}

#[derive(Args)]
#[command(next_help_heading = "The method")]
pub struct MethodFlags {
    /// How keywords become a ranking [default: tdcs]
    #[arg(long, ignore_case = true)]
    method: Option<Method>,
    #[arg(long, value_name = "X", allow_negative_numbers = true, help = format!(
        "Sparsity, from 0 (dense) to 1 (empty) [default: {DEFAULT_LAMBDA}; for paper, {PAPER_DEFAULT_LAMBDA}]"))]
    lambda: Option<f32>,
    #[arg(long, value_name = "N", allow_negative_numbers = true, help = format!(
        "Words added in each round; 0 turns feedback off [default: {DEFAULT_DELTA}; for paper, half the keywords]"))]
    delta: Option<usize>,
    /// Weigh words 0/1 instead of by tf-idf, in every method but tdcs
    #[arg(long, hide_short_help = true)]
    binary: bool,
}

impl MethodFlags {
    pub fn apply_overrides(&self, mut definition: Definition) -> Result<Definition> {
        definition.method = self.method.unwrap_or(definition.method);
        override_option(&mut definition.lambda, &self.lambda);
        override_option(&mut definition.delta, &self.delta);
        definition.binary |= self.binary;
        definition.validate_parameters().map(|()| definition)
    }
}

/// The arguments of every command that distills topics.
#[derive(Args)]
pub struct TopicArguments {
    /// A corpus, model or session
    pub source: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub method: MethodFlags,
    #[command(flatten)]
    pub flags: SourceFlags,
}
