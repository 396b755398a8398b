//! What `distill`, `eval`, `export` and `propose` do with a whole codebook.

use std::fmt::Write as _;
use std::io::{self, IsTerminal};
use std::path::Path;

use serde::Serialize;
use tdcs::Error;
use tdcs::codebook::{
    CodebookDefinition, CodebookEvaluation, Coding, ConfusedPair, evaluate_coding, measure_proposal_rate,
};
use tdcs::corpus::Split;
use tdcs::export::{TableFormat, format_codebook_table, save_codebook_table};
use tdcs::operations::{CodebookReport, read_codebook, remove_empty_topics, retain_topic};
use tdcs::topic::Distiller;

use super::error::{CliError, Result};
use super::flags::TopicArguments;
use super::output::{DataWriter, print_json, print_text, run_operation};
use super::streams::CsvWriter;

pub struct OpenedCodebook {
    pub distiller: Distiller,
    pub codebook: CodebookDefinition,
}

/// The topics of the file at `path`, or else those of the session that is the source, or else none.
pub fn open_codebook(
    arguments: &TopicArguments,
    path: Option<&Path>,
    is_exclusive: bool,
) -> Result<OpenedCodebook> {
    let mut source = arguments.flags.resolve_source(&arguments.source)?;
    let read_file = |path| {
        let mut codebook = read_codebook(path)?;
        run_operation(|context| remove_empty_topics(&mut codebook, path, context)).map(|()| codebook)
    };
    // A bad codebook fails before the model is built.
    let mut from_file = path.map(read_file).transpose()?;
    let distiller = run_operation(|context| source.open_distiller(context))?;
    from_file
        .iter_mut()
        .try_for_each(|codebook| codebook.import_marks(distiller.get_model().get_documents()))?;
    let mut codebook =
        from_file.or_else(|| Some(source.session?.to_codebook_definition())).unwrap_or_default();
    codebook.is_exclusive |= is_exclusive;
    let definitions = codebook.definitions.into_iter().filter(|definition| !definition.is_empty());
    codebook.definitions =
        definitions.map(|topic| arguments.method.apply_overrides(topic)).collect::<tdcs::Result<_>>()?;
    Ok(OpenedCodebook { distiller, codebook })
}

pub fn format_codebook_report(report: &CodebookReport) -> String {
    let CodebookReport { document_count, unmatched_count, topics, .. } = report;
    let kind = if report.is_exclusive { "exclusive" } else { "independent" };
    let mut text = format!(
        "{} {kind} topics; {unmatched_count} of {document_count} documents match none\n\nmatches  threshold  topic",
        topics.len()
    );
    for topic in topics {
        _ = write!(text, "\n{:7}  {:9.2}  {}", topic.match_count, topic.threshold, topic.name);
    }
    if !report.confused_pairs.is_empty() {
        text.push_str("\n\nconfused pairs, with the words that would separate them:");
    }
    for ConfusedPair { names, contested_count, match_count, separating_words, .. } in &report.confused_pairs {
        _ = write!(text, "\n{}: {contested_count} of {match_count} documents contested", names.join(" / "));
        for (name, words) in names.iter().zip(separating_words).filter(|(_, words)| !words.is_empty()) {
            _ = write!(text, "\n    {name}: {}", words.join(", "));
        }
    }
    text
}

#[derive(Serialize)]
struct JointEvaluation {
    #[serde(flatten)]
    evaluation: CodebookEvaluation,
    #[serde(skip_serializing_if = "Option::is_none")]
    proposal_rate: Option<f64>,
}

/// `eval --joint`
pub fn print_joint_evaluation(
    arguments: &TopicArguments,
    trials: &Path,
    split: Split,
    leave_one_out: bool,
) -> Result<()> {
    let OpenedCodebook { distiller, codebook } = open_codebook(arguments, Some(trials), true)?;
    let result = run_operation(|context| {
        let coding = Coding::new(&distiller, &codebook.definitions, codebook.is_exclusive, None)?;
        let evaluation = evaluate_coding(&coding, split)?;
        let proposal_rate =
            leave_one_out.then(|| measure_proposal_rate(&distiller, &coding, split, context.progress));
        Ok(JointEvaluation { evaluation, proposal_rate: proposal_rate.transpose()? })
    })?;
    if arguments.json {
        return print_json(&result);
    }
    let CodebookEvaluation { topic_count, labeled_count, accuracy, means, .. } = result.evaluation;
    let mut text = format!(
        "{topic_count} exclusive topics on the {} split: accuracy {accuracy:.4} on {labeled_count} documents, \
         AUC {:.4}, average precision {:.4}, F1 {:.3}\n{:.1}% of the documents match a topic, and {:.1}% have a label of the codebook",
        split.as_str(),
        means.auc,
        means.average_precision,
        means.f1,
        100.0 * result.evaluation.matched_fraction,
        100.0 * result.evaluation.labeled_fraction,
    );
    if let Some(rate) = result.proposal_rate {
        _ = write!(text, "\n{:.0}% of left-out labels are proposed", 100.0 * rate);
    }
    print_text(text)
}

/// Writes the topics of the file at `path`, or only the topic `name`.
pub fn export_table(
    path: &Path,
    name: Option<&str>,
    format: TableFormat,
    output: Option<&Path>,
) -> Result<()> {
    let mut codebook = read_codebook(path)?;
    name.map_or(Ok(()), |name| retain_topic(&mut codebook, name))?;
    let writer: &mut dyn io::Write = match (output, format) {
        (Some(path), _) if path.metadata().is_ok_and(|file| file.len() > 0) => {
            return Err(CliError::TableExists(path.into()));
        }
        (Some(path), _) => return Ok(save_codebook_table(&codebook.definitions, format, path)?),
        (None, TableFormat::Xlsx) if io::stdout().is_terminal() => return Err(CliError::WorkbookOnTerminal),
        (None, TableFormat::Csv) => &mut CsvWriter::default(),
        (None, _) => &mut DataWriter,
    };
    let bytes = format_codebook_table(&codebook.definitions, format)?;
    Ok(writer.write_all(&bytes).and_then(|()| writer.flush()).map_err(Error::from_io("standard output"))?)
}
