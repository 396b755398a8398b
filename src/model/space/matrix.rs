//! The weighted document–term matrix X that every space is fitted on.

use std::iter::zip;

use ndarray::{Array1, Axis, aview1};

use crate::Result;
use crate::ids::DocumentRange;
use crate::linalg::count_matrix::{ScaledCountMatrix, scale_columns};
use crate::linalg::sparse::{self, CsrCscPair, SparseMatrix};
use crate::linalg::svd::{SvdParams, compute_truncated_svd};
use crate::linalg::{dense, vector};
use crate::model::postings::{Posting, Postings};
use crate::text::{DocumentLength, compute_idf, compute_tf_weight};

/// Fit documents × features. An entry is idf × saturated tf / √(the document's distinct terms).
pub struct DocumentTermMatrix {
    pub x: CsrCscPair<ScaledCountMatrix>,
    /// Scaled so that the rows of X have a mean squared norm of 1.
    pub idf: Vec<f32>,
    /// Over the documents that contain the term.
    pub mean_term_frequencies: Vec<f32>,
}

impl DocumentTermMatrix {
    /// From the fit documents' `lengths` and each feature's `postings`.
    pub fn new(lengths: &[DocumentLength], postings: &[Postings]) -> Self {
        let columns = postings.iter().map(|list| list.iter_range(DocumentRange::new(0..lengths.len())));
        let frequencies = Vec::from_iter(columns.clone().map(|column| column.len()));
        let idf = Vec::from_iter(frequencies.iter().map(|&frequency| compute_idf(lengths.len(), frequency)));
        let sum_counts = |counts: &[u8]| counts.iter().copied().map(u32::from).sum::<u32>() as f32;
        let means = zip(postings, &frequencies)
            .map(|(list, &df)| sum_counts(&list.counts[..df]).max(1.0) / df.max(1) as f32);
        let to_entry = |Posting { document, count }| (document.to_usize() as u32, count);
        let entries = columns.map(|column| column.map(to_entry));
        let columns = ScaledCountMatrix::new(
            sparse::build_csr(lengths.len(), frequencies.iter().sum(), entries),
            |count| compute_tf_weight(count, DocumentLength::default()),
            idf.clone(),
            lengths.iter().map(|&length| compute_tf_weight(1, length)).collect(),
        );
        let energy: f64 = columns.map_row_values(|row| f64::from(vector::dot(row, row))).iter().sum();
        let scale = (lengths.len() as f64 / energy).sqrt() as f32;
        let x =
            scale_columns(&CsrCscPair { rows: columns.to_transposed(), columns }, &vec![scale; idf.len()]);
        Self { x, idf: idf.iter().map(|idf| scale * idf).collect(), mean_term_frequencies: means.collect() }
    }

    /// ‖XV‖² for the stored term weights in `axes`, as a fraction of its maximum for that many axes.
    pub fn compute_energy_ratio(&self, axes: Vec<Vec<f32>>) -> Result<f64> {
        /// More iterations change the energy in the sixth digit.
        const CONVERGED: SvdParams = SvdParams { power_iterations: 20, oversampling: 120, tolerance: None };
        let sum_squares = |values: &[f32]| values.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>();
        let exact = compute_truncated_svd(&self.x, axes.len(), CONVERGED, &|_| Ok(()))?.singular_values;
        let energies = axes.into_iter().map(|weights| {
            // The stored weights include the idf, and so does X.
            let axis = (Array1::from(weights) / aview1(&self.idf)).insert_axis(Axis(1));
            let projection = sparse::multiply_matrices(&self.x.rows, &axis);
            sum_squares(dense::as_slice(&projection)) / sum_squares(dense::as_slice(&axis))
        });
        Ok(energies.sum::<f64>() / sum_squares(&exact))
    }
}
