//! Streams the corpus: texts go directly to the file, and their terms stay in memory.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::forward::{Batch, ForwardIndex};
use super::term_kinds::{UsageCounts, count_usage};
use super::units::{Unit, append_units};
use crate::corpus::{Corpus, Document, IdRegistry, Split};
use crate::error::ModelError;
use crate::model::format::{IDS, PASSAGE_ID_SEPARATOR, Section};
use crate::model::metadata::builder::MetadataBuilder;
use crate::model::writer::{ModelWriter, compute_offsets};
use crate::progress::Progress;
use crate::text::{
    Analyzer, DocumentLength, Lexicon, MAX_WORD_COUNT, PassageLength, TermCounts, Token, saturate_count,
};
use crate::{Error, Result};

/// One thread's vocabulary and buffers.
pub struct Worker<'a> {
    index: usize,
    pub lexicon: Lexicon<'a>,
    pub word_usage: Vec<UsageCounts>,
    tokens: Vec<Token>,
    term_counts: TermCounts,
}

impl Worker<'_> {
    fn analyze_batch(&mut self, texts: &[&str]) -> Batch {
        let mut batch = Batch { worker_index: self.index, ..Batch::default() };
        for text in texts {
            self.lexicon.tokenize_text(text, &mut self.tokens);
            count_usage(text, &self.tokens, &self.lexicon, &mut self.word_usage);
            self.term_counts.count_tokens(&self.lexicon, &self.tokens);
            let start = batch.terms.len();
            batch.terms.extend(self.term_counts.iter().map(|(term, _)| term));
            batch.counts.extend(self.term_counts.iter().map(|(_, count)| saturate_count(count)));
            batch.spans.push(start..batch.terms.len());
            batch.lengths.push(self.term_counts.get_length());
        }
        batch
    }
}

/// A batch of documents, and the terms of their units.
struct AnalyzedBatch {
    documents: Vec<Document>,
    units: Vec<Unit>,
    /// For each document, the end of its range of `units`.
    unit_ends: Vec<usize>,
    terms: Batch,
}

/// The units, in corpus order.
#[derive(Default)]
pub struct Scan {
    pub forward: ForwardIndex,
    pub splits: Vec<Split>,
    pub lengths: Vec<DocumentLength>,
    pub label_positions: BTreeMap<String, Vec<u32>>,
    unlabeled_positions: Vec<u32>,
    ids: Vec<String>,
    text_spans: Vec<[u64; 2]>,
    passage_length: Option<PassageLength>,
    text_size: u64,
    /// With passages: the number of passages and the text size of each document.
    passage_counts: Vec<usize>,
    source_text_sizes: Vec<usize>,
    has_dev_split: bool,
    /// Until a dev document is seen: the training documents whose texts hash to dev.
    fallback_dev_positions: Vec<usize>,
}

impl Scan {
    pub fn new(passage_length: Option<PassageLength>) -> Self {
        Self { passage_length, ..Self::default() }
    }

    pub fn read_corpus<'a>(
        &mut self,
        corpus: Corpus,
        analyzer: &'a Analyzer,
        writer: &mut ModelWriter,
        progress: Progress,
    ) -> Result<Vec<Worker<'a>>> {
        let corpus_name = corpus.get_name().to_owned();
        let mut id_registry = IdRegistry::new(&corpus_name);
        let read_progress = corpus.get_progress();
        let worker_count = AtomicUsize::new(0);
        let create_worker = || Worker {
            index: worker_count.fetch_add(1, Ordering::Relaxed),
            lexicon: Lexicon::new(analyzer),
            word_usage: Vec::new(),
            tokens: Vec::new(),
            term_counts: TermCounts::default(),
        };
        let passage_length = self.passage_length;
        let analyze_batch = |worker: &mut Worker, documents: Vec<Document>| {
            let mut units = Vec::with_capacity(documents.len());
            let mut texts = Vec::with_capacity(documents.len());
            let mut unit_ends = Vec::with_capacity(documents.len());
            for document in &documents {
                append_units(document, passage_length, &mut units);
                texts.extend(units[texts.len()..].iter().map(|unit| &document.text[unit.byte_range.clone()]));
                unit_ends.push(units.len());
            }
            let terms = worker.analyze_batch(&texts);
            validate_word_count(&corpus_name, worker.lexicon.words.len()).map(|()| AnalyzedBatch {
                documents,
                units,
                unit_ends,
                terms,
            })
        };
        let mut metadata = MetadataBuilder::default();
        let mut workers = corpus.process_batches(create_worker, analyze_batch, |batch| {
            let mut unit_start = 0;
            for (mut document, unit_end) in batch.documents.into_iter().zip(batch.unit_ends) {
                id_registry.register_id(&mut document)?;
                writer.append(Section::Texts, document.text.as_bytes())?;
                metadata.add_row(&document.fields);
                self.add_document(document, &batch.units[unit_start..unit_end]);
                unit_start = unit_end;
            }
            self.lengths.extend(&batch.terms.lengths);
            self.forward.append_batch(batch.terms);
            progress("Reading", read_progress.get_fraction().unwrap_or(0.0))
        })?;
        metadata.write_sections(writer)?;
        // A corpus with only train and test splits would leave nothing to tune on.
        if !self.has_dev_split {
            self.fallback_dev_positions.iter().for_each(|&position| self.splits[position] = Split::Dev);
        }
        workers.sort_by_key(|worker| worker.index);
        Ok(workers)
    }

    fn add_document(
        &mut self,
        Document { id, text, labels, has_empty_label_list, .. }: Document,
        units: &[Unit],
    ) {
        let positions = self.splits.len()..self.splits.len() + units.len();
        if labels.is_empty() && !has_empty_label_list {
            self.unlabeled_positions.extend(positions.clone().map(|position| position as u32));
        }
        for label in labels {
            self.label_positions
                .entry(label)
                .or_default()
                .extend(positions.clone().map(|position| position as u32));
        }
        self.has_dev_split |= units.iter().any(|unit| unit.split == Split::Dev);
        let is_train = units.iter().all(|unit| unit.split == Split::Train);
        if !self.has_dev_split && is_train && Split::from_text(&text) == Split::Dev {
            self.fallback_dev_positions.extend(positions);
        }
        for Unit { byte_range, split } in units {
            self.splits.push(*split);
            self.text_spans
                .push([byte_range.start, byte_range.end].map(|offset| self.text_size + offset as u64));
        }
        self.text_size += text.len() as u64;
        if self.passage_length.is_none() {
            return self.ids.push(id);
        }
        self.ids.extend((1..=units.len()).map(|number| format!("{id}{PASSAGE_ID_SEPARATOR}{number}")));
        self.passage_counts.push(units.len());
        self.source_text_sizes.push(text.len());
    }

    fn write_passages(&self, positions: &[u32], writer: &mut ModelWriter) -> Result<()> {
        let counts = self.passage_counts.iter().copied();
        let rows = Vec::from_iter(
            (0u32..).zip(counts.clone()).flat_map(|(row, count)| std::iter::repeat_n(row, count)),
        );
        writer.append(
            Section::PassageSources,
            &Vec::from_iter(positions.iter().map(|&position| rows[position as usize])),
        )?;
        writer.append(Section::PassageOffsets, &compute_offsets(counts))?;
        writer.append(Section::SourceTextOffsets, &compute_offsets(self.source_text_sizes.iter().copied()))
    }

    /// Writes the document sections in the order of `positions`.
    pub fn write(&self, positions: &[u32], writer: &mut ModelWriter) -> Result<()> {
        let ordered = positions.iter().map(|&position| position as usize);
        writer.append(Section::CorpusPositions, positions)?;
        writer.write_strings(IDS, ordered.clone().map(|position| self.ids[position].as_str()))?;
        let mut id_order = Vec::from_iter(0..positions.len() as u32);
        id_order.sort_unstable_by_key(|&document| &self.ids[positions[document as usize] as usize]);
        writer.append(Section::IdOrder, &id_order)?;

        let spans = Vec::from_iter(ordered.clone().map(|position| self.text_spans[position]));
        writer.append(Section::TextSpans, &spans)?;
        if self.passage_length.is_some() {
            self.write_passages(positions, writer)?;
        }

        let mut indices = vec![0u32; positions.len()];
        (0..).zip(ordered).for_each(|(document, position)| indices[position] = document);
        let find_documents = |members: &[u32]| {
            let mut documents = Vec::from_iter(members.iter().map(|&position| indices[position as usize]));
            documents.sort_unstable();
            documents.dedup();
            documents
        };
        // Where only one label occurs, as in a column of ticks, an empty cell is its negation.
        if self.label_positions.len() > 1 {
            writer.append(Section::UnlabeledDocuments, &find_documents(&self.unlabeled_positions))?;
        }
        let mut label_sizes = Vec::new();
        for members in self.label_positions.values() {
            let documents = find_documents(members);
            writer.append(Section::LabelDocuments, &documents)?;
            label_sizes.push(documents.len());
        }
        writer.append(Section::LabelOffsets, &compute_offsets(label_sizes.into_iter()))
    }
}

pub fn validate_word_count(corpus_name: &str, word_count: usize) -> Result<()> {
    if word_count > MAX_WORD_COUNT {
        return Err(Error::located(corpus_name, ModelError::TooManyWords { max_word_count: MAX_WORD_COUNT }));
    }
    Ok(())
}
