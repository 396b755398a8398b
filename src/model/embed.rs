//! Chooses and loads pretrained vectors for a build, and copies those that it needs into the model.

use ndarray::Array2;
use rayon::prelude::*;

use super::format::{EmbeddingRecord, Section};
use super::index::builder::CorpusIndex;
use super::index::term_kinds::TermKind;
use super::options::{ModelOptions, Space};
use super::space::params::PretrainedParams;
use super::space::pretrained::{choose_pretrained_share, is_language_covered};
use super::writer::ModelWriter;
use crate::embeddings::{EmbeddingChoice, EmbeddingTable, load_table};
use crate::linalg::dense;
use crate::linalg::quantized::{Quantization, quantize_vector};
use crate::progress::Progress;
use crate::text::Language;
use crate::{Error, Result};

pub enum EmbeddingOutcome {
    Unused,
    /// `Auto` needed the vectors, and loading them failed for this reason.
    Unavailable(String),
    /// With a row for each weighted term.
    Embedded(EmbeddingRecord, Array2<f32>),
}

pub fn embed_terms(
    index: &CorpusIndex,
    options: &ModelOptions,
    language: Language,
    writer: &mut ModelWriter,
    progress: Progress,
) -> Result<EmbeddingOutcome> {
    let choice = &options.embeddings;
    let is_auto = *choice == EmbeddingChoice::Auto;
    let share = choose_pretrained_share(choice, language, &index.lengths[..index.fit_document_count]);
    if share == 0.0 || options.space != Space::Smooth {
        return Ok(EmbeddingOutcome::Unused);
    }
    let words = Vec::from_iter(index.content_words.iter());
    let table = match load_table(choice, progress) {
        Ok(Some(table)) if !is_auto || is_language_covered(&table, &words) => table,
        Ok(_) => return Ok(EmbeddingOutcome::Unused),
        Err(error) if is_auto && !matches!(error, Error::Cancelled) => {
            return Ok(EmbeddingOutcome::Unavailable(error.to_string()));
        }
        Err(error) => return Err(error),
    };
    progress("Embedding words", 0.0)?;
    let mut vectors = dense::allocate_zeros(words.len(), table.dimension_count);
    let rows = dense::par_rows_mut(&mut vectors).zip(&words).zip(&index.term_kinds);
    rows.filter(|(_, kind)| **kind != TermKind::Identifier)
        .for_each(|((row, word), _)| table.add_word_vector(word, row));
    write_vectors(&table, &vectors, writer)?;
    let record = EmbeddingRecord {
        name: choice.get_name().unwrap_or_default().to_owned(),
        fingerprint: table.fingerprint,
        share,
        dimension_count: table.dimension_count,
        term_count: words.len(),
    };
    Ok(EmbeddingOutcome::Embedded(record, vectors))
}

fn write_vectors(table: &EmbeddingTable, term_vectors: &Array2<f32>, writer: &mut ModelWriter) -> Result<()> {
    let tokens = table.segmenter.vocabulary.take_prefix(PretrainedParams::DEFAULT.max_stored_tokens);
    let width = table.dimension_count;
    let mut components = vec![0; (term_vectors.nrows() + tokens.len()) * width];
    let quantize_row = |scratch: &mut Vec<f32>, (row, output): (usize, &mut [i8])| {
        let Some(token_id) = row.checked_sub(term_vectors.nrows()) else {
            return quantize_vector(&dense::as_slice(term_vectors)[row * width..][..width], output);
        };
        scratch.fill(0.0);
        table.add_token_vector(token_id, scratch);
        quantize_vector(scratch, output)
    };
    let rows = components.par_chunks_mut(width).enumerate();
    let scales: Vec<Quantization> = rows.map_init(|| vec![0.0; width], quantize_row).collect();
    writer.append(Section::PretrainedVectors, &components)?;
    writer.append(Section::PretrainedScales, &scales)?;
    writer.append(Section::PretrainedTokens, &serde_json::to_vec(&tokens).expect("the keys are strings"))
}
