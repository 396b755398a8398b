//! The TDCS paper's representation: tf-idf or binary weights, and a plain SVD.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use ndarray::Array2;

use crate::Result;
use crate::ids::{ConceptId, DocumentRange, TermId};
use crate::linalg::dense;
use crate::linalg::sparse::{self, Csr, CsrCscPair};
use crate::linalg::svd::{SvdParams, compute_truncated_svd};
use crate::linalg::vector::{WeightedColumn, add_columns, select_top_k};
use crate::model::{ConceptPole, Model, ModelOptions, Postings, Space};
use crate::topic::params::PAPER;
use crate::topic::query::keyword_stats::KeywordStats;
use crate::topic::ranking::function::ScoreFunction;

/// The document–term matrix X as the paper weights it: unit rows over the model's features.
pub struct BaselineIndex {
    is_binary: bool,
    pub fit_range: DocumentRange,
    /// Of each document's row before normalization.
    norms: Vec<f32>,
    pub rows: Csr,
    /// Over the fit documents.
    pub mean_row: Vec<f32>,
    space: OnceLock<LsiSpace>,
}

struct LsiSpace {
    /// Vᵀ.
    terms: Array2<f32>,
    /// The transpose of XV with unit rows.
    documents: Array2<f32>,
    /// XV / Σ² for the fit documents, which folds in a column that X lacks.
    fold_in: Array2<f32>,
}

impl BaselineIndex {
    pub fn new(model: &Model, is_binary: bool) -> Result<Self> {
        let document_count = model.get_documents().len();
        let fit_range = model.get_documents().get_fit_range();
        let terms = model.get_vocabulary().iter_features();
        let postings = terms.map(|term| model.get_postings(term)).collect::<Result<Vec<_>>>()?;
        let entry_count = postings.iter().map(|postings| postings.documents.len()).sum();
        let norms = vec![1.0; document_count];
        let rows = Csr::zero((0, 0));
        let mut index =
            Self { is_binary, fit_range, norms, rows, mean_row: Vec::new(), space: OnceLock::new() };
        let mut squares = vec![0.0f32; document_count];
        for (row, value) in postings.iter().flat_map(|postings| index.iter_column(postings)) {
            squares[row as usize] += value * value;
        }
        index.norms = squares.into_iter().map(|sum| if sum > 0.0 { sum.sqrt() } else { 1.0 }).collect();
        let columns = postings.iter().map(|postings| index.iter_column(postings));
        let columns = sparse::build_csr(document_count, entry_count, columns);
        for column in columns.outer_iterator() {
            let fit_entries = column.iter().take_while(|(row, _)| *row < fit_range.len());
            index.mean_row.push(fit_entries.map(|(_, value)| value).sum::<f32>() / fit_range.len() as f32);
        }
        index.rows = columns.transpose_view().to_other_storage();
        Ok(index)
    }

    /// The entries of the column that a term has in X, or that a phrase would have. Uses the paper's
    /// unsmoothed idf, ln(n / df).
    pub fn iter_column(&self, postings: &Postings) -> impl Iterator<Item = (u32, f32)> {
        let idf =
            (self.fit_range.len() as f32 / postings.iter_range(self.fit_range).len().max(1) as f32).ln();
        postings.documents.iter().zip(postings.counts.iter()).map(move |(&document, &count)| {
            let weight = if self.is_binary { 1.0 } else { f32::from(count) * idf };
            (document.to_usize() as u32, weight / self.norms[document])
        })
    }

    pub fn prepare_space(&self, model: &Model) -> Result<()> {
        if self.space.get().is_some() {
            return Ok(());
        }
        let fit_count = self.fit_range.len();
        let matrix = CsrCscPair::from_first_rows(&self.rows, fit_count);
        let options = ModelOptions { space: Space::Lsi, ..model.get_options().clone() };
        let params = SvdParams { power_iterations: PAPER.svd_power_iterations, ..SvdParams::ACCURATE };
        let svd =
            compute_truncated_svd(&matrix, options.choose_dimension_count(fit_count), params, &|_| Ok(()))?;
        let mut documents = sparse::multiply_matrices(&self.rows, &svd.right_vectors);
        let fold_in = Array2::from_shape_fn((fit_count, svd.singular_values.len()), |(row, concept)| {
            documents[[row, concept]] / svd.singular_values[concept].powi(2)
        });
        dense::normalize_rows(&mut documents);
        let terms = dense::transpose_matrix(svd.right_vectors.view());
        let documents = dense::transpose_matrix(documents.view());
        self.space.get_or_init(|| LsiSpace { terms, documents, fold_in });
        Ok(())
    }

    fn get_space(&self) -> &LsiSpace {
        self.space.get().expect("the distiller prepares the space for the methods that use it")
    }

    pub fn get_concept_count(&self) -> usize {
        self.get_space().terms.nrows()
    }

    /// A term's row of V.
    pub fn read_term_row(&self, term: TermId) -> Vec<f32> {
        self.get_space().terms.column(term.to_usize()).to_vec()
    }

    /// Vα.
    pub fn compute_term_weights(&self, alpha: &[f32]) -> Vec<f32> {
        combine_concepts(&self.get_space().terms, alpha, 0..self.rows.cols())
    }

    /// A keyword's row of V.
    pub fn compute_keyword_row(&self, stats: &KeywordStats) -> Vec<f32> {
        stats.feature.map(|term| self.read_term_row(term)).unwrap_or_else(|| {
            let entries = self.iter_column(&stats.postings);
            let (rows, values): (Vec<_>, Vec<_>) = entries.take(stats.fit_document_count).unzip();
            let mut row = vec![0.0; self.get_concept_count()];
            sparse::combine_rows(&mut row, &rows, &values, dense::as_slice(&self.get_space().fold_in));
            row
        })
    }

    pub fn select_top_terms(&self, concept: ConceptId, pole: ConceptPole, max_count: usize) -> Vec<TermId> {
        let loadings = self.get_space().terms.row(concept.to_usize()).mapv(|value| pole.get_sign() * value);
        select_top_k(&loadings.to_vec(), max_count, 0.0).into_iter().map(TermId::new).collect()
    }
}

/// A direction in the LSI space of `index`.
pub struct LsiDirection {
    pub index: Arc<BaselineIndex>,
    pub alpha: Vec<f32>,
}

impl ScoreFunction for LsiDirection {
    fn compute_scores(&self, _: &Model, range: DocumentRange) -> Result<Vec<f32>> {
        Ok(combine_concepts(&self.index.get_space().documents, &self.alpha, range.to_range()))
    }
}

/// The `columns` of αᵀ · `matrix`, which has a row for each concept.
fn combine_concepts(matrix: &Array2<f32>, alpha: &[f32], columns: Range<usize>) -> Vec<f32> {
    let rows = alpha.iter().zip(dense::as_slice(matrix).chunks(matrix.ncols().max(1)));
    let active: Vec<_> = rows
        .filter(|(weight, _)| **weight != 0.0)
        .map(|(&weight, row)| WeightedColumn { weight, values: &row[columns.clone()] })
        .collect();
    let mut sums = vec![0.0; columns.len()];
    add_columns(&mut sums, &active);
    sums
}
