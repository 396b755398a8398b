//! The scoring pipelines.

use std::io::Write;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::csv::CsvFormatter;
use super::document_scores::DocumentScores;
use super::formatter::RowFormatter;
use super::json::JsonFormatter;
use super::options::{ColumnSelection, OutputFormat, ScoreOptions, ScoreSummary};
use super::passages::iter_passages;
use super::passthrough::PassthroughColumns;
use super::writer::{RowBatch, RowWriter};
use crate::Result;
use crate::corpus::{Corpus, Document};
use crate::error::EvaluationError;
use crate::text::PassageLength;
use crate::topic::{Scorer, ScorerContext, Topic};

/// Calls `visit` with each document and its score under each of `topics`, in input order.
pub fn for_each_score(
    corpus: Corpus,
    topics: &[Topic],
    mut visit: impl FnMut(Document, &[f32]) -> Result<()> + Send,
) -> Result<()> {
    let scorer = Scorer::new(topics);
    let score_batch = |context: &mut ScorerContext, documents: Vec<Document>| {
        let mut scores = Vec::with_capacity(documents.len() * topics.len());
        documents.iter().for_each(|document| scores.extend_from_slice(context.score(&document.text)));
        Ok((documents, scores))
    };
    let visit_batch = |(documents, scores): (Vec<Document>, Vec<f32>)| {
        let mut rows = documents.into_iter().enumerate();
        rows.try_for_each(|(index, document)| {
            visit(document, &scores[index * topics.len()..][..topics.len()])
        })
    };
    corpus.process_batches(|| scorer.start(), score_batch, visit_batch).map(drop)
}

struct WorkerState<'a> {
    context: ScorerContext<'a>,
    unseen_columns: Vec<String>,
}

/// Writes a row of scores for each document, flushing `output` after every batch. To pass columns through,
/// open the corpus with [`keep_columns`](crate::corpus::ReadOptions::keep_columns).
pub fn write_scores(
    mut corpus: Corpus,
    topics: &[Topic],
    options: &ScoreOptions,
    output: impl Write + Send,
) -> Result<ScoreSummary> {
    let topic_names = &Vec::from_iter(topics.iter().map(|topic| topic.definition.name.as_str()));
    let mut seen_names = foldhash::HashSet::default();
    if let Some(&name) = topic_names.iter().find(|&name| !seen_names.insert(name)) {
        return Err(EvaluationError::DuplicateTopicName { name: name.into() }.into());
    }
    let passthrough = &PassthroughColumns::new(&mut corpus, options)?;
    let passage_length = topics.iter().find_map(|topic| topic.passage_length);
    let has_best_passages = passage_length.is_some() && !options.by_passage;
    let formatter: &dyn RowFormatter = match options.format {
        OutputFormat::Jsonl => &JsonFormatter::new(topic_names, has_best_passages, options, passthrough),
        OutputFormat::Csv => &CsvFormatter { topic_names, has_best_passages, options, passthrough },
    };
    let requested = if let ColumnSelection::Named(names) = &options.passthrough { &names[..] } else { &[] };
    let scorer = Scorer::new(topics);
    let mut writer = RowWriter::new(output, formatter.format_header(), options.top_count);
    // Lets the workers skip explaining and formatting rows that can no longer reach the top.
    let min_key_bits = AtomicU32::new(writer.min_key.to_bits());
    let start_worker =
        || WorkerState { context: scorer.start().with_max_span_count(1), unseen_columns: requested.to_vec() };
    let format_batch = |state: &mut WorkerState, documents: Vec<Document>| {
        let mut batch = RowBatch::default();
        let mut scores = DocumentScores::default();
        for document in &documents {
            state.unseen_columns.retain(|name| document.find_value(name).is_none());
            let min_key = f32::from_bits(min_key_bits.load(Relaxed));
            if !options.by_passage {
                if scores.score_text(&mut state.context, &document.id, &document.text, options, min_key) {
                    batch.push_row(formatter, document, &scores);
                }
                continue;
            }
            for passage in iter_passages(&document.text, passage_length.unwrap_or(PassageLength::DEFAULT)) {
                let text = scores.passage.insert(passage).text;
                if scores.score_text(&mut state.context, &document.id, text, options, min_key) {
                    batch.push_row(formatter, document, &scores);
                }
            }
        }
        Ok(batch)
    };
    let write_batch =
        |batch| writer.write_batch(batch).map(|()| min_key_bits.store(writer.min_key.to_bits(), Relaxed));
    let states = corpus.process_batches(start_worker, format_batch, write_batch)?;
    let changed_id_count = writer.finish()?;
    let is_unseen = |name: &&String| states.iter().all(|state| state.unseen_columns.contains(name));
    Ok(ScoreSummary {
        missing_columns: requested.iter().filter(is_unseen).cloned().collect(),
        changed_id_count,
    })
}
