//! A weighted sparse matrix of small counts, in five bytes per entry instead of eight.

use std::sync::Arc;

use prefetch_index::prefetch_index;

use super::sparse::{self, Csr, CsrCscPair, SparseMatrix, SparseRow};

pub type CountCsr = Csr<u8>;
type MatrixPair = CsrCscPair<ScaledCountMatrix>;

/// An entry is its count's weight × its row's scale × its column's scale.
#[derive(Clone)]
pub struct ScaledCountMatrix {
    counts: Arc<CountCsr>,
    count_weights: [f32; 256],
    row_scales: Vec<f32>,
    column_scales: Vec<f32>,
}

impl ScaledCountMatrix {
    pub fn new(
        counts: CountCsr,
        weigh_count: impl Fn(u8) -> f32,
        row_scales: Vec<f32>,
        column_scales: Vec<f32>,
    ) -> Self {
        let count_weights = std::array::from_fn(|count| weigh_count(count as u8));
        Self { counts: counts.into(), count_weights, row_scales, column_scales }
    }

    pub fn to_transposed(&self) -> Self {
        Self {
            counts: self.counts.transpose_view().to_other_storage().into(),
            count_weights: self.count_weights,
            row_scales: self.column_scales.clone(),
            column_scales: self.row_scales.clone(),
        }
    }

    pub fn get_entry_count(&self) -> usize {
        self.counts.nnz()
    }

    #[inline]
    pub fn get_counts(&self, row: usize) -> SparseRow<'_, u8> {
        sparse::get_row(&self.counts, row)
    }

    /// The dot product of `row` with each of `other_rows`. `scratch` is a zero row, before and after.
    pub fn compute_row_dots(&self, row: usize, other_rows: &[u32], scratch: &mut [f32]) -> Vec<f32> {
        const PREFETCH_DISTANCE: usize = 3;
        const MAX_PREFETCH_ENTRIES: usize = 256;
        let weigh_count = |count: u8| self.count_weights[count as usize];
        let SparseRow { columns, values } = self.get_counts(row);
        for (&column, &count) in columns.iter().zip(values) {
            scratch[column as usize] =
                self.row_scales[row] * weigh_count(count) * self.column_scales[column as usize].powi(2);
        }
        let load_row = |&other: &u32| (self.get_counts(other as usize), self.row_scales[other as usize]);
        let rows = Vec::from_iter(other_rows.iter().map(load_row));
        let dots = Vec::from_iter(rows.iter().enumerate().map(|(index, &(counts, scale))| {
            // The rows are scattered in memory. Each step is one cache line.
            if let Some((next, _)) = rows.get(index + PREFETCH_DISTANCE) {
                let entries = 0..next.columns.len().min(MAX_PREFETCH_ENTRIES);
                entries.clone().step_by(16).for_each(|entry| prefetch_index(next.columns, entry));
                entries.step_by(64).for_each(|entry| prefetch_index(next.values, entry));
            }
            scale * sparse::dot_with(counts, weigh_count, scratch)
        }));
        columns.iter().for_each(|&column| scratch[column as usize] = 0.0);
        dots
    }
}

impl SparseMatrix for ScaledCountMatrix {
    fn get_row_count(&self) -> usize {
        self.counts.rows()
    }

    fn get_column_count(&self) -> usize {
        self.counts.cols()
    }

    #[inline]
    fn read_row<'a>(&'a self, row: usize, scratch: &'a mut Vec<f32>) -> SparseRow<'a> {
        let SparseRow { columns, values } = self.get_counts(row);
        let row_scale = self.row_scales[row];
        scratch.clear();
        scratch.extend(columns.iter().zip(values).map(|(&column, &count)| {
            row_scale * self.count_weights[count as usize] * self.column_scales[column as usize]
        }));
        SparseRow { columns, values: scratch }
    }
}

/// `matrix` with each column multiplied by its scale. The counts are shared.
pub fn scale_columns(matrix: &MatrixPair, scales: &[f32]) -> MatrixPair {
    let mut scaled = CsrCscPair { rows: matrix.rows.clone(), columns: matrix.columns.clone() };
    scaled.rows.column_scales.iter_mut().zip(scales).for_each(|(current, scale)| *current *= scale);
    scaled.columns.row_scales.clone_from(&scaled.rows.column_scales);
    scaled
}
