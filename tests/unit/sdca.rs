use super::*;
use crate::linalg::logistic::{Example, fit_logistic_regression};

const COLUMNS: [[u32; 2]; 4] = [[0, 1], [0, 3], [1, 2], [2, 3]];

#[test]
fn agrees_with_gradient_descent() {
    for seed in 0..20 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let examples = Vec::from_iter((0..40).map(|index| SparseExample {
            columns: &COLUMNS[index % COLUMNS.len()],
            values: vec![4.0 * rng.f32(), 4.0 * rng.f32()],
            dense: vec![1.0, 6.0 * rng.f32() - 3.0],
            offset: 10.0 * rng.f32() - 5.0,
            is_positive: rng.bool(),
        }));
        let dense_examples = Vec::from_iter(examples.iter().map(|example| {
            let mut features = vec![0.0; 4];
            for (&column, &value) in example.columns.iter().zip(&example.values) {
                features[column as usize] = value;
            }
            features.extend(&example.dense);
            let positive_count = f32::from(example.is_positive);
            Example { features, offset: example.offset, positive_count, negative_count: 1.0 - positive_count }
        }));
        let expected = fit_logistic_regression(6, &dense_examples, 5000);
        let actual = fit_sparse_logistic_regression(&examples);
        for (actual, expected) in actual.sparse.iter().chain(&actual.dense).zip(expected) {
            assert!((actual - expected).abs() < 0.02, "seed {seed}: {actual} against {expected}");
        }
    }
}

#[test]
fn solves_coordinate_for_extreme_targets() {
    assert_eq!(solve_probability(1e4, 500.0), 1.0);
    assert_eq!(solve_probability(-1e4, 500.0), 0.0);
    assert!((solve_probability(250.0, 500.0) - 0.5).abs() < 1e-4);
}
