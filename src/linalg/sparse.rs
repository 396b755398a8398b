//! Sparse × dense products, which dominate the time of a model build.

use multiversion::multiversion;
use ndarray::Array2;
use rayon::prelude::*;
use sprs::CsMatI;

use super::dense;

pub type Csr<T = f32> = CsMatI<T, u32, usize>;

#[derive(Clone, Copy)]
pub struct SparseRow<'a, T = f32> {
    pub columns: &'a [u32],
    pub values: &'a [T],
}

pub trait SparseMatrix: Sync {
    fn get_row_count(&self) -> usize;
    fn get_column_count(&self) -> usize;
    /// Values that are not stored as `f32` are decoded into `scratch`.
    fn read_row<'a>(&'a self, row: usize, scratch: &'a mut Vec<f32>) -> SparseRow<'a>;

    fn map_row_values<T: Send>(&self, reduce: impl Fn(&[f32]) -> T + Sync) -> Vec<T> {
        let rows = (0..self.get_row_count()).into_par_iter();
        rows.map_init(Vec::new, |scratch, row| reduce(self.read_row(row, scratch).values)).collect()
    }
}

impl SparseMatrix for Csr {
    fn get_row_count(&self) -> usize {
        self.rows()
    }

    fn get_column_count(&self) -> usize {
        self.cols()
    }

    fn read_row<'a>(&'a self, row: usize, _: &'a mut Vec<f32>) -> SparseRow<'a> {
        get_row(self, row)
    }
}

/// A matrix, `rows`, and its transpose, `columns`, so that products with either write their rows in parallel.
pub struct CsrCscPair<M = Csr> {
    pub rows: M,
    pub columns: M,
}

impl CsrCscPair {
    pub fn from_columns(columns: Csr) -> Self {
        Self { rows: columns.transpose_view().to_other_storage(), columns }
    }

    pub fn from_first_rows(matrix: &impl SparseMatrix, row_count: usize) -> Self {
        let mut scratch = Vec::new();
        let read_entries = |row| {
            let SparseRow { columns, values } = matrix.read_row(row, &mut scratch);
            Vec::from_iter(columns.iter().copied().zip(values.iter().copied()))
        };
        let rows = build_csr(matrix.get_column_count(), 0, (0..row_count).map(read_entries));
        Self { columns: rows.transpose_view().to_other_storage(), rows }
    }
}

/// Each of `rows` lists (column, value) in ascending order of column. `entry_count` is a capacity hint.
pub fn build_csr<T, R: IntoIterator<Item = (u32, T)>>(
    column_count: usize,
    entry_count: usize,
    rows: impl IntoIterator<Item = R>,
) -> Csr<T> {
    let mut offsets = vec![0];
    let mut entries = (Vec::with_capacity(entry_count), Vec::with_capacity(entry_count));
    for row in rows {
        entries.extend(row);
        offsets.push(entries.0.len());
    }
    Csr::new((offsets.len() - 1, column_count), offsets, entries.0, entries.1)
}

#[inline]
pub fn get_row<T>(matrix: &Csr<T>, row: usize) -> SparseRow<'_, T> {
    let range = matrix.indptr().outer_inds_sz(row);
    SparseRow { columns: &matrix.indices()[range.clone()], values: &matrix.data()[range] }
}

#[inline]
pub fn dot(row: SparseRow, dense: &[f32]) -> f32 {
    dot_with(row, |value| value, dense)
}

#[inline]
pub(super) fn dot_with<T: Copy>(row: SparseRow<T>, decode: impl Fn(T) -> f32, dense: &[f32]) -> f32 {
    // Four independent accumulators hide the latency of addition.
    let mut sums = [0.0; 4];
    let (column_chunks, column_remainder) = row.columns.as_chunks::<4>();
    let (value_chunks, value_remainder) = row.values.as_chunks::<4>();
    for (columns, values) in column_chunks.iter().zip(value_chunks) {
        (0..4).for_each(|lane| sums[lane] += decode(values[lane]) * dense[columns[lane] as usize]);
    }
    for (&column, &value) in column_remainder.iter().zip(value_remainder) {
        sums[0] += decode(value) * dense[column as usize];
    }
    sums.iter().sum()
}

pub fn multiply_matrices(sparse: &impl SparseMatrix, dense: &Array2<f32>) -> Array2<f32> {
    let mut output = dense::allocate_zeros(sparse.get_row_count(), dense.ncols());
    multiply_into(&mut output, sparse, dense);
    output
}

pub(super) fn multiply_into(output: &mut Array2<f32>, sparse: &impl SparseMatrix, dense: &Array2<f32>) {
    multiply_with(output, sparse, dense, |_, output, product| output.copy_from_slice(product));
}

/// Calls `write_row(index, row of output, row of sparse · dense)` for every row, while the row is in cache.
pub fn multiply_with(
    output: &mut Array2<f32>,
    sparse: &impl SparseMatrix,
    dense: &Array2<f32>,
    write_row: impl Fn(usize, &mut [f32], &[f32]) + Sync,
) {
    const BLOCK_ROW_COUNT: usize = 16;
    let width = dense.ncols().max(1);
    let dense_values = dense::as_slice(dense);
    let output = &mut dense::as_slice_mut(output)[..sparse.get_row_count() * dense.ncols()];
    let blocks = output.par_chunks_mut(BLOCK_ROW_COUNT * width).with_max_len(4);
    blocks.enumerate().for_each_init(
        || (vec![0.0; width], Vec::new()),
        |(product, scratch), (block_index, block)| {
            for (index, output) in (block_index * BLOCK_ROW_COUNT..).zip(block.chunks_mut(width)) {
                let row = sparse.read_row(index, scratch);
                combine_rows(product, row.columns, row.values, dense_values);
                write_row(index, output, product);
            }
        },
    );
}

/// output = Σ weight · (row of `matrix`), where rows are as long as `output`.
#[multiversion(targets = "simd")]
pub fn combine_rows(output: &mut [f32], rows: &[u32], weights: &[f32], matrix: &[f32]) {
    /// Sums `N` columns at a time in registers, from column `start`, while that many remain.
    #[inline(always)]
    fn sum_panels<const N: usize>(start: &mut usize, output: &mut [f32], row: SparseRow, matrix: &[f32]) {
        let width = output.len();
        while width - *start >= N {
            let mut sums = [0.0; N];
            for (&index, &weight) in row.columns.iter().zip(row.values) {
                let values = &matrix[index as usize * width + *start..][..N];
                for lane in 0..N {
                    sums[lane] += weight * values[lane];
                }
            }
            output[*start..][..N].copy_from_slice(&sums);
            *start += N;
        }
    }
    let row = SparseRow { columns: rows, values: weights };
    let start = &mut 0;
    if multiversion::target::target_cfg_f!(target_feature = "avx512f") {
        sum_panels::<224>(start, output, row, matrix);
        sum_panels::<200>(start, output, row, matrix);
    }
    sum_panels::<112>(start, output, row, matrix);
    sum_panels::<64>(start, output, row, matrix);
    sum_panels::<32>(start, output, row, matrix);
    sum_panels::<16>(start, output, row, matrix);
    sum_panels::<12>(start, output, row, matrix);
    sum_panels::<8>(start, output, row, matrix);
    sum_panels::<1>(start, output, row, matrix);
}
