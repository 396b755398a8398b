//! Corpus → model file: indexes the corpus, fits a space and projects every document.

use ndarray::{Array2, Axis, aview1, s};
use rayon::prelude::*;

use super::embed::{EmbeddingOutcome, embed_terms};
use super::format::{ModelHeader, Section};
use super::index::builder::CorpusIndex;
use super::index::term_kinds::TermKind;
use super::options::{ModelOptions, Space};
use super::postings::{Postings, TermCount};
use super::space::dictionary::Dictionary;
use super::space::fit::{TermDirections, fit_space};
use super::space::matrix::DocumentTermMatrix;
use super::space::pretrained::PretrainedView;
use super::space::projection::Projection;
use super::writer::ModelWriter;
use crate::Result;
use crate::corpus::Corpus;
use crate::ids::{DocumentIndex, TermId};
use crate::linalg::{dense, sparse};
use crate::progress::Progress;
use crate::text::{Analyzer, AverageDocumentLength, compute_tf_weight};

/// Raised whenever the same corpus and options would give another file, which invalidates cached models.
pub const METHOD_REVISION: u32 = 27;
/// The number of concepts transposed at a time.
const TRANSPOSE_BLOCK_SIZE: usize = 32;

/// Returns the corpus, reopened, if its language was mispredicted. The model is then incomplete.
pub fn write_model(
    mut corpus: Corpus,
    options: &ModelOptions,
    mut writer: ModelWriter,
    progress: Progress,
) -> Result<Option<Corpus>> {
    options.validate_ranges()?;
    if let Some(sample_size) = options.sample {
        progress("Sampling", 0.0)?;
        corpus = corpus.sample_documents(sample_size)?;
    }
    let prediction = corpus.predict_language(options.language)?;
    let language = prediction.language;
    let description = corpus.get_description().clone();
    let analyzer = Analyzer::new(language, &options.stop_words);

    let passage_length = options.passages.resolve_length(&mut corpus)?;
    let mut index = CorpusIndex::new(corpus, &analyzer, passage_length, &mut writer, progress)?;
    if let Some(corpus) = prediction.reopen_if_wrong()? {
        return Ok(Some(corpus));
    }
    let inverted = std::mem::take(&mut index.inverted);
    let lengths = index.lengths[..index.fit_document_count].to_vec();
    let average_length = AverageDocumentLength::from_lengths(&lengths);
    let outcome = embed_terms(&index, options, language, &mut writer, progress)?;
    let get_postings = |id: usize| match index.term_kinds[id] {
        TermKind::Identifier if options.space == Space::Smooth => Postings::default(),
        _ => inverted.get_postings(TermId::new(id)),
    };
    let postings = Vec::from_iter((0..index.content_words.len()).map(get_postings));
    let mut embeddings = None;
    let mut embedding_failure = None;
    let mut pretrained = None;
    match outcome {
        EmbeddingOutcome::Unused => {}
        EmbeddingOutcome::Unavailable(reason) => embedding_failure = Some(reason),
        EmbeddingOutcome::Embedded(record, vectors) => {
            pretrained = Some(PretrainedView::new(record.share, vectors, &postings, &lengths));
            embeddings = Some(record);
        }
    }
    let feature_postings = &postings[..index.feature_count];
    let (write_result, matrix) = rayon::join(
        || index.write_forward_index(average_length, &mut writer).and_then(|()| inverted.write(&mut writer)),
        || DocumentTermMatrix::new(&lengths, feature_postings),
    );
    write_result?;
    drop(postings);
    drop(inverted);

    let mut space = fit_space(&matrix, pretrained.as_ref(), options, progress)?;
    progress("Saving", 0.0)?;
    let TermDirections { directions, reliabilities } = TermDirections::new(&matrix, &space.document_vectors);
    write_by_concept(&mut writer, Section::TermDirections, &directions)?;
    writer.append(Section::Reliabilities, &reliabilities)?;
    drop(directions);
    let weight_rows = dense::par_rows_mut(&mut space.weights).zip(&matrix.idf);
    weight_rows.for_each(|(row, idf)| row.iter_mut().for_each(|weight| *weight *= idf));
    if let Some(view) = pretrained {
        merge_pretrained_weights(&mut space, view, &mut writer)?;
    }
    write_by_concept(&mut writer, Section::TermWeights, &space.weights)?;
    let folded_vectors = fold_in_documents(&index, &space);
    if options.space == Space::Smooth {
        let is_readable = |kind: &TermKind| matches!(kind, TermKind::Word | TermKind::Name);
        let is_readable = Vec::from_iter(index.term_kinds[..index.feature_count].iter().map(is_readable));
        let size = options.choose_dictionary_size(lengths.len());
        let dictionary =
            Dictionary::new(&matrix.x.rows, &is_readable, &space.document_vectors, &folded_vectors, size);
        writer.append(Section::Dictionary, &dictionary.centroids)?;
        writer.append(Section::ConceptTerms, &dictionary.terms)?;
        writer.append(Section::ConceptAssignments, &dictionary.assignments)?;
    }
    drop(matrix);
    let fit_blocks = space.document_vectors.axis_chunks_iter(Axis(1), TRANSPOSE_BLOCK_SIZE);
    for (block_index, fit_block) in fit_blocks.enumerate() {
        let start = block_index * TRANSPOSE_BLOCK_SIZE;
        let folded_block = folded_vectors.slice(s![.., start..start + fit_block.ncols()]);
        let fit_columns = dense::transpose_matrix(fit_block);
        let folded_columns = dense::transpose_matrix(folded_block);
        for part in fit_columns.rows().into_iter().zip(folded_columns.rows()).flat_map(<[_; 2]>::from) {
            writer.append(Section::DocumentVectors, part.as_slice().expect("rows are contiguous"))?;
        }
        progress("Saving", start as f32 / space.means.len() as f32)?;
    }

    writer.finish(&ModelHeader {
        corpus: description,
        options: options.clone(),
        analyzer,
        labels: index.labels,
        passage_length,
        split_ends: index.split_ends,
        fit_document_count: index.fit_document_count,
        average_length,
        min_document_frequency: index.min_document_frequency,
        feature_count: index.feature_count,
        std_devs: space.std_devs,
        means: space.means,
        topic_lengths: space.topic_lengths,
        embeddings,
        embedding_failure,
    })?;
    Ok(None)
}

/// Replaces the weights of the pretrained axes by their contribution to each term's weights.
fn merge_pretrained_weights(
    space: &mut Projection,
    view: PretrainedView,
    writer: &mut ModelWriter,
) -> Result<()> {
    let feature_count = space.weights.nrows() - view.axes.ncols();
    let (feature_weights, axis_weights) = space.weights.view().split_at(Axis(0), feature_count);
    let projection = dense::multiply_matrices(&view.axes, axis_weights);
    let mut weights = dense::multiply_matrices(&view.term_vectors, axis_weights);
    weights.slice_mut(s![..feature_count, ..]).scaled_add(1.0, &feature_weights);
    space
        .means
        .iter_mut()
        .zip(aview1(&view.mean).dot(&axis_weights))
        .for_each(|(mean, shift)| *mean += shift);
    space.weights = weights;
    writer.append(Section::PretrainedProjection, dense::as_slice(&projection))
}

/// The vectors of the documents that the space was not fitted on.
fn fold_in_documents(index: &CorpusIndex, space: &Projection) -> Array2<f32> {
    let start = index.fit_document_count;
    let mut vectors = dense::allocate_zeros(index.lengths.len() - start, space.means.len());
    dense::par_rows_mut(&mut vectors).enumerate().for_each(|(row, vector)| {
        let document = DocumentIndex::new(start + row);
        let length = index.lengths[document];
        let to_entry = |TermCount { term, count }| (term.to_usize() as u32, compute_tf_weight(count, length));
        let (terms, values): (Vec<_>, Vec<_>) =
            index.iter_term_counts(document, space.weights.nrows()).map(to_entry).unzip();
        sparse::combine_rows(vector, &terms, &values, dense::as_slice(&space.weights));
        vector.iter_mut().zip(&space.means).for_each(|(value, mean)| *value -= mean);
    });
    vectors
}

fn write_by_concept(writer: &mut ModelWriter, section: Section, matrix: &Array2<f32>) -> Result<()> {
    let mut blocks = matrix.axis_chunks_iter(Axis(1), TRANSPOSE_BLOCK_SIZE);
    blocks.try_for_each(|block| writer.append(section, dense::as_slice(&dense::transpose_matrix(block))))
}
