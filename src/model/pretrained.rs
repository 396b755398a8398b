//! The view of a model's pretrained vectors. The model holds its own copy, so it needs no download.

use super::format::{EmbeddingRecord, Section};
use super::reader::ModelReader;
use super::space::pretrained::compute_vector_weight;
use super::vocabulary::Vocabulary;
use crate::Result;
use crate::embeddings::Segmenter;
use crate::ids::TermId;
use crate::linalg::quantized::{Quantization, compute_cosines};
use crate::linalg::vector;

/// A vector for each weighted term, followed by one for each frequent token of the pretrained model.
#[derive(Clone, Copy)]
pub struct PretrainedVectors<'a> {
    pub(super) reader: &'a ModelReader,
    pub(super) record: &'a EmbeddingRecord,
}

/// A word that the vectors know and the corpus lacks.
pub(crate) struct AbsentWord<'a> {
    pub word: &'a str,
    pub cosine: f32,
    pub vector: Vec<f32>,
}

impl<'a> PretrainedVectors<'a> {
    /// The name, fingerprint and share of the vectors.
    pub fn get_record(self) -> &'a EmbeddingRecord {
        self.record
    }

    pub(crate) fn get_dimension_count(self) -> usize {
        self.record.dimension_count
    }

    /// The vector of `term`. Zero for a stop word, an identifier, or a term beyond the weighted ones.
    pub(crate) fn read_term_vector(self, term: TermId) -> Result<Vec<f32>> {
        if term.to_usize() < self.record.term_count {
            self.read_row(term.to_usize())
        } else {
            Ok(vec![0.0; self.record.dimension_count])
        }
    }

    /// The vector of a normalized `word`, whether or not the corpus has it.
    pub(crate) fn embed_word(self, word: &str) -> Result<Vec<f32>> {
        let stem = self.reader.header.analyzer.derive_term(word);
        let mut sum = vec![0.0; self.record.dimension_count];
        if self.reader.header.analyzer.is_stop_term(&stem) {
            return Ok(sum);
        }
        let token_ids = self.load_segmenter()?.segment_word(word);
        // The model stores the frequent tokens only, so a term's vector is better than a sum of pieces.
        if let Some(term) = Vocabulary(self.reader).find_term(&stem).filter(|_| token_ids.len() != 1) {
            return self.read_term_vector(term);
        }
        for token_id in token_ids {
            vector::add_scaled_vector(&mut sum, 1.0, &self.read_row(self.record.term_count + token_id)?);
        }
        Ok(sum)
    }

    /// The cosine of `query` with each weighted term.
    pub(crate) fn compute_term_cosines(self, query: &[f32]) -> Result<Vec<f32>> {
        self.compute_row_cosines(0..self.record.term_count, query)
    }

    /// The words nearest to `query` among those of the `max_count` nearest tokens that the corpus lacks.
    pub(crate) fn find_absent_words(self, query: &[f32], max_count: usize) -> Result<Vec<AbsentWord<'a>>> {
        let tokens = &self.load_segmenter()?.vocabulary;
        let analyzer = &self.reader.header.analyzer;
        let start = self.record.term_count;
        let cosines = self.compute_row_cosines(start..start + tokens.len(), query)?;
        let mut stems = foldhash::HashSet::default();
        let mut words = Vec::new();
        for token_id in vector::select_top_k(&cosines, max_count, 0.0) {
            if let Some(word) = tokens.get_word(token_id).filter(|word| analyzer.split_words(word) == [*word])
                && let stem = analyzer.derive_term(word)
                && !analyzer.is_stop_term(&stem)
                && Vocabulary(self.reader).find_term(&stem).is_none()
                && stems.insert(stem)
            {
                words.push(AbsentWord {
                    word,
                    cosine: cosines[token_id],
                    vector: self.read_row(start + token_id)?,
                });
            }
        }
        Ok(words)
    }

    /// The vector whose dot product with an absent word's is that word's weight in the topic `direction`.
    pub(crate) fn project_direction(self, direction: &[f32]) -> Vec<f32> {
        let weight = compute_vector_weight(self.reader.header.fit_document_count, 0);
        let rows = self.reader.get_array::<f32>(Section::PretrainedProjection).chunks(direction.len().max(1));
        let mut projected = Vec::from_iter(rows.map(|row| weight * vector::dot(row, direction)));
        projected.resize(self.record.dimension_count, 0.0);
        projected
    }

    fn compute_row_cosines(self, rows: std::ops::Range<usize>, query: &[f32]) -> Result<Vec<f32>> {
        let width = self.record.dimension_count;
        let matrix =
            self.reader.read_verified(Section::PretrainedVectors, rows.start * width..rows.end * width)?;
        Ok(compute_cosines(matrix, self.reader.read_verified(Section::PretrainedScales, rows)?, query))
    }

    fn read_row(self, row: usize) -> Result<Vec<f32>> {
        let width = self.record.dimension_count;
        let Quantization { unit_scale, norm } =
            self.reader.read_verified(Section::PretrainedScales, row..row + 1)?[0];
        let components: &[i8] =
            self.reader.read_verified(Section::PretrainedVectors, row * width..(row + 1) * width)?;
        Ok(components.iter().map(|&value| f32::from(value) * unit_scale * norm).collect())
    }

    fn load_segmenter(self) -> Result<&'a Segmenter> {
        let parse = || {
            serde_json::from_slice(self.reader.get_array(Section::PretrainedTokens)).ok().map(Segmenter::new)
        };
        self.reader.segmenter.get_or_init(parse).as_ref().ok_or_else(|| self.reader.report_corruption())
    }
}
