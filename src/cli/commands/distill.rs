//! `tdcs distill`

use std::fmt::Write;
use std::path::PathBuf;

use tdcs::operations::{
    ConceptReport, DistillReport, DistillRequest, ResolvedSource, RoundReport, distill_codebook,
    distill_topic,
};
use tdcs::screening::MarkSource;
use tdcs::session::SessionTopic;
use tdcs::topic::Definition;

use crate::cli::codebook::{format_codebook_report, open_codebook};
use crate::cli::error::Result;
use crate::cli::flags::{TopicArguments, split_lists};
use crate::cli::output::{print_json, print_text, run_operation};

/// Distill keywords into a topic
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tdcs distill reports.csv -k leak -k 'storm drain' -k 'flood*' -k=-rubbish --name water -o water.ron
  tdcs distill reports.csv -k leak,pipe:0.5 --label water --json
  tdcs distill reports.csv -k leak,pipe --marks marks.csv -o water.ron
  tdcs distill sessions/city.ron --name water -o water.ron
  tdcs distill reports.csv --codebook codes.xlsx --exclusive -o codes.ron")]
#[command(group(clap::ArgGroup::new("whole").conflicts_with_all(["keyword", "name", "label", "marks", "marks_column"])))]
pub struct Distill {
    /// Keywords, separated by commas: word, 'a phrase', =exact, wild*card, 'a AND b', -against, half:0.5
    #[arg(short, long, allow_hyphen_values = true)]
    keyword: Vec<String>,
    /// The topic's name [default: its first keyword]. Without -k, the session's topic to distill
    #[arg(long)]
    name: Option<String>,
    /// Distill every topic of a table (CSV, xlsx) with the columns name and keywords, or of a trials file
    #[arg(long, value_name = "FILE", group = "whole")]
    codebook: Option<PathBuf>,
    /// Distill every topic of the session
    #[arg(long, group = "whole")]
    all: bool,
    /// Let the topics compete, so that a document matches one of them or none
    #[arg(long, requires = "whole")]
    exclusive: bool,
    /// Measure held-out AUC against this label
    #[arg(long)]
    label: Option<String>,
    /// Words that feedback may not add and that carry no weight
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    ban: Vec<String>,
    /// Words or phrases that every match must have; 'a OR b' asks for either
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    require: Vec<String>,
    /// Words or phrases that no match may have
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    exclude: Vec<String>,
    /// Learn from a table with a column of ids and a column "relevant" of yes and no
    #[arg(long, value_name = "FILE")]
    marks: Option<PathBuf>,
    /// Learn from a column of yes and no, or from where a column has VALUE. Empty cells are no marks
    #[arg(long, value_name = "COLUMN[=VALUE]")]
    marks_column: Option<String>,
    /// The score from which a document matches [default: found from the scores]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    threshold: Option<f32>,
    /// A concept to switch off, named by its words as this command lists them
    #[arg(long = "disable-concept", value_name = "WORDS")]
    disabled_concepts: Vec<String>,
    /// How many of the strongest terms to list
    #[arg(long = "terms", value_name = "N", default_value_t = 50)]
    max_term_count: usize,
    /// Write the topic file, or the codebook file
    #[arg(short, long, value_name = "TOPIC.ron")]
    output: Option<PathBuf>,
    #[command(flatten)]
    common: TopicArguments,
}

impl Distill {
    fn apply_rules(&self, definition: &mut Definition) {
        definition.banned.extend(split_lists(&self.ban));
        definition.required.extend(split_lists(&self.require));
        definition.excluded.extend(split_lists(&self.exclude));
        definition.disabled_concepts.extend_from_slice(&self.disabled_concepts);
        definition.threshold = self.threshold.or(definition.threshold);
    }

    fn build_request(&self, source: &ResolvedSource) -> Result<DistillRequest> {
        let column = self.marks_column.clone().map(MarkSource::Column);
        let mark_sources =
            Vec::from_iter(column.into_iter().chain(self.marks.clone().map(MarkSource::Table)));
        let is_marks_only = !mark_sources.is_empty() && self.keyword.is_empty() && source.session.is_none();
        let SessionTopic { mut definition, label, .. } = match is_marks_only {
            true => SessionTopic::new_unnamed(),
            false => source.select_topic(&self.keyword, self.name.as_deref())?,
        };
        definition.name = self.name.clone().unwrap_or(definition.name);
        self.apply_rules(&mut definition);
        let definition = self.common.method.apply_overrides(definition)?;
        Ok(DistillRequest {
            definition,
            mark_sources,
            label: self.label.clone().or(label),
            max_term_count: self.max_term_count,
        })
    }

    fn run_codebook(&self) -> Result<()> {
        let mut opened = open_codebook(&self.common, self.codebook.as_deref(), self.exclusive)?;
        opened.codebook.definitions.iter_mut().for_each(|definition| self.apply_rules(definition));
        let report = run_operation(|context| distill_codebook(&opened.distiller, &opened.codebook, context))?;
        if let Some(path) = &self.output {
            report.coding.to_codebook()?.save(path)?;
        }
        if self.common.json { print_json(&report) } else { print_text(format_codebook_report(&report)) }
    }

    pub fn run(self) -> Result<()> {
        if self.all || self.codebook.is_some() {
            return self.run_codebook();
        }
        let mut source = self.common.flags.resolve_source(&self.common.source)?;
        // A bad request fails before the model is built.
        self.build_request(&source)?;
        let distiller = run_operation(|context| source.open_distiller(context))?;
        let request = self.build_request(&source)?;
        let report = run_operation(|context| distill_topic(&distiller, &request, context))?;
        if let Some(path) = &self.output {
            report.distillation.topic()?.save(path)?;
        }
        if self.common.json { print_json(&report) } else { print_text(format_report(&report)) }
    }
}

fn format_report(report: &DistillReport) -> String {
    let DistillReport { name, concept_count, match_count, threshold, length, length_from_uniform, .. } =
        report;
    let passages = report.passage_match_count.map_or_default(|count| format!("{count} passages in "));
    let mut text = format!(
        "{name}: {concept_count} concepts; {passages}{match_count} documents score {threshold:.2} or more\n\
         length of their word distribution: {length:.1} from the corpus's, {length_from_uniform:.1} from the uniform"
    );
    if let (Some(auc), Some(average_precision)) = (report.auc, report.average_precision) {
        _ = write!(text, "\ntest split: AUC {auc:.3}, average precision {average_precision:.3}");
    }
    if !report.active_concepts.is_empty() {
        text.push_str("\n\nweight  documents  concept");
    }
    for ConceptReport { name, weight, document_count } in &report.active_concepts {
        _ = write!(text, "\n{weight:6.2}  {document_count:9}  {name}");
    }
    text.push_str("\n\nround  concepts    AUC  then added");
    for (index, RoundReport { concept_count, added, auc }) in report.iterations.iter().enumerate() {
        let auc = auc.map_or("-".into(), |auc| format!("{auc:.3}"));
        let added = if added.is_empty() { format!("({})", report.stop_reason) } else { added.join(", ") };
        _ = write!(text, "\n{index:5}  {concept_count:8}  {auc:>5}  {added}");
    }
    let learned = report
        .learned_terms
        .iter()
        .flat_map(|terms| [("marks added", &terms.added), ("marks removed", &terms.removed)]);
    for (heading, terms) in
        [("for", &report.terms), ("against", &report.negative_terms)].into_iter().chain(learned)
    {
        let entries: Vec<_> = terms.iter().map(|term| format!("{} {:.2}", term.text, term.weight)).collect();
        if !entries.is_empty() {
            _ = write!(text, "\n\n{heading}: {}", entries.join(", "));
        }
    }
    text
}
