//! The view of a model's space. A topic is a sparse vector `alpha` over concepts, which gives a `direction` in
//! the space's K dimensions. Without a dictionary, the concepts are those dimensions and the two are equal.

use std::ops::Range;

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use super::documents::Documents;
use super::format::Section;
use super::postings::WeightedDocument;
use super::reader::ModelReader;
use super::space::dictionary::CONCEPT_TERM_COUNT;
use super::space::params::TermRankingParams;
use crate::Result;
use crate::ids::{ConceptId, DocumentIndex, DocumentRange, TermId};
use crate::linalg::dense;
use crate::linalg::vector::{self, WeightedColumn};

/// More documents would not change a centroid measurably.
const MAX_CENTROID_DOCUMENTS: usize = 4000;
/// Fewer rows are not worth another thread.
const ROWS_PER_TASK: usize = 1 << 15;

/// One end of a concept's axis. A dictionary's concepts have only the positive one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum ConceptPole {
    Positive,
    Negative,
}

impl ConceptPole {
    /// 1 or −1.
    pub fn get_sign(self) -> f32 {
        if self == Self::Positive { 1.0 } else { -1.0 }
    }
}

/// The concepts of a model.
#[derive(Clone, Copy)]
pub struct Concepts<'a>(pub(super) &'a ModelReader);

impl<'a> Concepts<'a> {
    /// The number of concepts.
    pub fn len(self) -> usize {
        self.get_dictionary().map_or(self.get_dimension_count(), |dictionary| dictionary.nrows())
    }

    /// K.
    pub fn get_dimension_count(self) -> usize {
        self.get_std_devs().len()
    }

    /// Whether each concept is a theme with its own documents, and not a signed axis.
    pub fn has_dictionary(self) -> bool {
        self.get_dictionary().is_some()
    }

    /// A unit row for each concept.
    pub(crate) fn get_dictionary(self) -> Option<ArrayView2<'a, f32>> {
        let values: &[f32] = self.0.get_array(Section::Dictionary);
        let concept_count =
            values.len().checked_div(self.get_dimension_count()).filter(|&count| count > 0)?;
        ArrayView2::from_shape((concept_count, self.get_dimension_count()), values).ok()
    }

    /// The dictionary's Gram matrix.
    pub(crate) fn get_cosines(self) -> Option<&'a Array2<f32>> {
        let dictionary = self.get_dictionary()?;
        Some(self.0.concept_cosines.get_or_init(|| {
            let mut cosines = dense::allocate_zeros(dictionary.nrows(), dictionary.nrows());
            dense::multiply_into(cosines.view_mut(), dictionary, dictionary.t());
            cosines
        }))
    }

    /// The direction of the topic with the concept weights `alpha`.
    pub fn compute_direction(self, alpha: &[f32]) -> Vec<f32> {
        let Some(dictionary) = self.get_dictionary() else { return alpha.to_vec() };
        let mut direction = ndarray::Array1::zeros(dictionary.ncols());
        let active = dictionary.rows().into_iter().zip(alpha).filter(|(_, weight)| **weight != 0.0);
        active.for_each(|(row, &weight)| direction.scaled_add(weight, &row));
        direction.to_vec()
    }

    /// The nearest narrow concept of every document. Empty without a dictionary.
    pub fn iter_assignments(self) -> impl ExactSizeIterator<Item = ConceptId> + Clone + 'a {
        self.iter_level_assignments(ConceptId::new(0))
    }

    /// The nearest concept of every document, among those as narrow or broad as `concept`.
    pub fn iter_level_assignments(
        self,
        concept: ConceptId,
    ) -> impl ExactSizeIterator<Item = ConceptId> + Clone + 'a {
        let mut levels = self.0.get_array::<u16>(Section::ConceptAssignments).chunks(Documents(self.0).len());
        let level = levels.find(|level| level.iter().any(|&id| usize::from(id) >= concept.to_usize()));
        level.unwrap_or_default().iter().map(|&id| ConceptId::new(id.into()))
    }

    /// For each concept, the number of its own documents. All 0 without a dictionary.
    pub fn count_documents(self) -> Vec<usize> {
        let mut counts = vec![0; self.len()];
        self.0
            .get_array::<u16>(Section::ConceptAssignments)
            .iter()
            .for_each(|&id| counts[usize::from(id)] += 1);
        counts
    }

    /// Whether there is no concept, as when all documents are equal.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Each dimension's standard deviation over the fit documents.
    pub fn get_std_devs(self) -> &'a [f32] {
        &self.0.header.std_devs
    }

    /// In the topic-length space, the singular values of Θ, in descending order.
    pub fn get_topic_lengths(self) -> Option<&'a [f32]> {
        self.0.header.topic_lengths.as_deref()
    }

    /// The `k` terms that best describe one pole of `concept`, best first.
    pub fn select_top_terms(self, concept: ConceptId, pole: ConceptPole, k: usize) -> Result<Vec<TermId>> {
        if let Some(terms) =
            self.0.get_array::<[u32; CONCEPT_TERM_COUNT]>(Section::ConceptTerms).get(concept.to_usize())
        {
            let terms = terms.iter().take(k).take_while(|&&term| term != u32::MAX);
            return Ok(terms.map(|&term| TermId::new(term as usize)).collect());
        }
        let mut scores =
            self.read_column(Section::TermDirections, concept.to_usize(), self.get_feature_range())?.to_vec();
        for (rank, (score, reliability)) in scores.iter_mut().zip(self.get_reliabilities()).enumerate() {
            // Of terms with equal loadings, the more frequent describes the concept better.
            let prior = 1.0 / (rank as f32 + TermRankingParams::DEFAULT.rank_offset).sqrt().sqrt().sqrt();
            *score = pole.get_sign() * *score * reliability * prior;
        }
        Ok(vector::select_top_k(&scores, k, 0.0).into_iter().map(TermId::new).collect())
    }

    /// The dot product of `direction` with each document's vector. Its mean over the fit documents is 0.
    pub fn project_documents(self, direction: &[f32], documents: DocumentRange) -> Result<Vec<f32>> {
        self.combine_columns(Section::DocumentVectors, direction, documents.to_range())
    }

    /// W · `direction`: the weight of each weighted term.
    pub fn compute_term_weights(self, direction: &[f32]) -> Result<Vec<f32>> {
        self.combine_columns(Section::TermWeights, direction, 0..self.0.header.get_weighted_term_count())
    }

    /// Of the projection over the fit documents, given that the dimensions are uncorrelated.
    pub(crate) fn compute_std_dev(self, direction: &[f32]) -> f32 {
        let std_devs = direction.iter().zip(self.get_std_devs()).map(|(weight, std_dev)| weight * std_dev);
        std_devs.map(|std_dev| std_dev.powi(2)).sum::<f32>().sqrt()
    }

    /// Each feature's mean BM25 tf over the fit documents.
    pub(crate) fn get_mean_bm25_values(self) -> &'a [f32] {
        self.0.get_array(Section::MeanBm25Values)
    }

    /// The dot product of `direction` with each feature's direction.
    pub(crate) fn compute_similarities(self, direction: &[f32]) -> Result<Vec<f32>> {
        self.combine_columns(Section::TermDirections, direction, self.get_feature_range())
    }

    pub(crate) fn get_reliabilities(self) -> &'a [f32] {
        self.0.get_array(Section::Reliabilities)
    }

    /// A feature's normalized covariance with the concepts.
    pub(crate) fn read_term_direction(self, term: TermId) -> Result<Vec<f32>> {
        self.read_row(Section::TermDirections, term.to_usize())
    }

    /// The weighted mean vector of `documents`, which are in ascending order.
    pub(crate) fn compute_centroid(self, documents: &[WeightedDocument]) -> Result<Vec<f32>> {
        let sample = &documents[..documents.len().min(MAX_CENTROID_DOCUMENTS)];
        let total_weight = sample.iter().map(|entry| entry.weight).sum::<f32>().max(f32::MIN_POSITIVE);
        let end = sample.last().map_or(0, |entry| entry.document.to_usize() + 1);
        let compute_mean = |dimension| {
            let column = self.read_column(Section::DocumentVectors, dimension, 0..end)?;
            Ok(sample.iter().map(|entry| entry.weight * column[entry.document]).sum::<f32>() / total_weight)
        };
        (0..self.get_dimension_count()).map(compute_mean).collect()
    }

    /// The coordinates of `document` in the space.
    pub fn read_document_vector(self, document: DocumentIndex) -> Result<Vec<f32>> {
        self.read_row(Section::DocumentVectors, document.to_usize())
    }

    /// The coordinates of `documents`, a row for each.
    pub(crate) fn read_document_vectors(self, documents: DocumentRange) -> Result<Array2<f32>> {
        let mut columns = dense::allocate_zeros(self.get_dimension_count(), documents.len());
        dense::par_rows_mut(&mut columns).enumerate().try_for_each(|(dimension, column)| {
            let values = self.read_column(Section::DocumentVectors, dimension, documents.to_range());
            values.map(|values| column.copy_from_slice(values))
        })?;
        Ok(dense::transpose_matrix(columns.view()))
    }

    fn get_feature_range(self) -> Range<usize> {
        0..self.0.header.feature_count
    }

    fn read_row(self, matrix: Section, row: usize) -> Result<Vec<f32>> {
        (0..self.get_dimension_count())
            .map(|dimension| Ok(self.read_column(matrix, dimension, row..row + 1)?[0]))
            .collect()
    }

    fn read_column(self, matrix: Section, dimension: usize, rows: Range<usize>) -> Result<&'a [f32]> {
        let row_count = match matrix {
            Section::DocumentVectors => Documents(self.0).len(),
            Section::TermWeights => self.0.header.get_weighted_term_count(),
            _ => self.0.header.feature_count,
        };
        self.0.read_verified(matrix, dimension * row_count + rows.start..dimension * row_count + rows.end)
    }

    fn combine_columns(self, matrix: Section, direction: &[f32], rows: Range<usize>) -> Result<Vec<f32>> {
        let mut sums = vec![0.0; rows.len()];
        sums.par_chunks_mut(ROWS_PER_TASK).enumerate().try_for_each(|(task, sums)| {
            let start = rows.start + task * ROWS_PER_TASK;
            let nonzero = direction.iter().enumerate().filter(|(_, weight)| **weight != 0.0);
            let columns = nonzero.map(|(dimension, &weight)| {
                let values = self.read_column(matrix, dimension, start..start + sums.len())?;
                Ok(WeightedColumn { weight, values })
            });
            columns.collect::<Result<Vec<_>>>().map(|columns| vector::add_columns(sums, &columns))
        })?;
        Ok(sums)
    }
}
