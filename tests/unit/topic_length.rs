//! The Topic Length Model's solver, against dense references.

use faer::{Col, Mat};

use super::*;
use crate::ids::DocumentIndex;
use crate::model::Space;
use crate::{Corpus, Document, Model, ModelOptions, QUIET};

#[track_caller]
fn assert_close(actual: impl Into<f64>, expected: f64, tolerance: f64) {
    let actual = actual.into();
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

fn fit_model(counts: &Mat<f64>, penalty: f32, max_rank: usize) -> TopicLengthModel {
    let iter_column =
        |j| (0..).zip(counts.col(j).iter().map(|&count| count as f32)).filter(|&(_, count)| count > 0.0);
    let columns = sparse::build_csr(counts.nrows(), 0, (0..counts.ncols()).map(iter_column));
    TopicLengthModel::fit(&CsrCscPair::from_columns(columns), penalty, max_rank, &|_| Ok(())).unwrap()
}

fn to_faer(matrix: &Array2<f32>) -> Mat<f64> {
    Mat::from_fn(matrix.nrows(), matrix.ncols(), |i, j| matrix[[i, j]].into())
}

/// Two topics: cosine waves over the terms, which are orthonormal and sum to zero.
fn build_planted_directions(term_count: usize) -> Mat<f64> {
    let compute_wave = |j, k| (std::f64::consts::TAU * ((k + 1) * j) as f64 / term_count as f64).cos();
    Mat::from_fn(term_count, 2, |j, k| compute_wave(j, k) * (2.0 / term_count as f64).sqrt())
}

/// Counts sampled from the model itself, with the first topic 1.5 times as long as the second.
fn sample_counts(document_count: usize, term_count: usize, max_length: usize) -> Mat<f64> {
    let mut rng = fastrand::Rng::with_seed(3);
    let directions = build_planted_directions(term_count);
    let mut counts = Mat::zeros(document_count, term_count);
    for document in 0..document_count {
        let mixture = Col::from_fn(2, |k| (rng.f64() - 0.5) * (term_count as f64).sqrt() * [2.4, 1.6][k]);
        let rates: Vec<f64> = (&directions * mixture).iter().map(|theta| theta.exp()).collect();
        for _ in 0..rng.usize(max_length / 2..=max_length) {
            let mut remainder = rng.f64() * rates.iter().sum::<f64>();
            let term = rates.iter().position(|rate| {
                remainder -= rate;
                remainder <= 0.0
            });
            counts[(document, term.unwrap_or(0))] += 1.0;
        }
    }
    counts
}

/// The gradient of the negative log likelihood with respect to Θ.
fn compute_gradient(counts: &Mat<f64>, theta: &Mat<f64>) -> Mat<f64> {
    let totals: Vec<f64> = counts.col_iter().map(|column| column.sum()).collect();
    let odds = Mat::from_fn(counts.nrows(), counts.ncols(), |i, j| totals[j] * theta[(i, j)].exp());
    let compute_expected = |i, j| counts.row(i).sum() * odds[(i, j)] / odds.row(i).sum();
    Mat::from_fn(counts.nrows(), counts.ncols(), compute_expected) - counts
}

#[test]
fn reaches_optimum_of_proximal_solver_with_exact_svds() {
    let counts = sample_counts(30, 12, 20);
    let sigma = compute_gradient(&counts, &Mat::zeros(30, 12)).singular_values().unwrap();
    for (penalty, max_rank) in [(0.45, 12), (0.7, 12), (0.9, 12), (0.1, 6)] {
        let min_lambda = sigma.get(max_rank).unwrap_or(&0.0).max(0.05 * sigma[0]);
        let lambda = min_lambda.powf(1.0 - penalty) * sigma[0].powf(penalty);
        // The Hessian of a document of n words is below n/2.
        let step_size = 2.0 / 20.0;
        let mut theta = Mat::zeros(30, 12);
        let mut lengths = Col::zeros(0);
        for _ in 0..1000 {
            let svd = (&theta - step_size * compute_gradient(&counts, &theta)).thin_svd().unwrap();
            lengths = Col::from_fn(12, |k| (svd.S()[k] - step_size * lambda).max(0.0));
            theta = svd.U() * lengths.as_diagonal() * svd.V().transpose();
        }

        let TopicLengthModel { svd, lambda: actual_lambda } = fit_model(&counts, penalty as f32, max_rank);
        assert_close(actual_lambda, lambda, 1e-3 * lambda);
        assert_eq!(svd.values.len(), lengths.iter().filter(|&&length| length > 0.0).count());
        for (actual, expected) in svd.values.iter().zip(lengths.iter()) {
            assert_close(*actual, *expected, 2e-3 * lengths[0]);
        }
        let actual_theta = to_faer(&(&svd.left * &aview1(&svd.values)).dot(&svd.right.t()));
        assert_close((actual_theta - &theta).norm_l2(), 0.0, 5e-3 * theta.norm_l2());
    }
}

#[test]
fn lowers_rank_as_penalty_grows() {
    let counts = sample_counts(80, 40, 30);
    let ranks = [0.0, 0.15, 0.3, 0.6, 0.99].map(|penalty| fit_model(&counts, penalty, 20).svd.values.len());
    assert!(ranks.is_sorted_by(|a, b| a > b), "{ranks:?}");
    assert!((17..=20).contains(&ranks[0]) && ranks[4] == 1, "{ranks:?}");
}

/// With enough documents for several blocks.
#[test]
fn recovers_planted_topics_in_order_of_length() {
    let svd = fit_model(&sample_counts(700, 50, 80), 0.5, 20).svd;
    assert_eq!(svd.values.len(), 2);
    let cosines = to_faer(&svd.right).transpose() * build_planted_directions(50);
    assert!(cosines[(0, 0)].abs() > 0.97 && cosines[(1, 1)].abs() > 0.97, "{cosines:?}");
}

#[test]
fn finds_no_topics_if_documents_share_one_distribution() {
    for counts in [Mat::from_fn(9, 5, |i, j| ((i + 1) * (j + 1)) as f64), Mat::zeros(4, 3), Mat::zeros(4, 0)]
    {
        assert_eq!(fit_model(&counts, 0.2, 10).svd.values.len(), 0);
    }
}

/// Two thirds of a document's words are from its own subject.
fn generate_corpus(document_count: usize) -> Corpus {
    const SUBJECTS: [&str; 3] = [
        "gear bumper mazda sedan clutch dealer engine wheel",
        "teacher staff professor director career lecture tenure campus",
        "talent laugh oscar award touch worth plot actor",
    ];
    let mut rng = fastrand::Rng::with_seed(7);
    let documents = (0..document_count).map(|index| {
        let words = (0..rng.usize(8..20)).map(|_| {
            let subject = if rng.bool() { index % 3 } else { rng.usize(..3) };
            SUBJECTS[subject].split(' ').nth(rng.usize(..8)).unwrap()
        });
        let text = Vec::from_iter(words).join(" ");
        Document { labels: vec![(index % 3).to_string()], ..Document::new(index.to_string(), text) }
    });
    Corpus::from_documents("planted", Vec::from_iter(documents))
}

#[test]
fn stores_each_topic_as_concept_with_its_length() {
    let default_options = ModelOptions::default();
    let default_model = Model::build(generate_corpus(90), &default_options, QUIET).unwrap();
    assert_eq!(default_model.get_concepts().get_topic_lengths(), None);

    let options =
        ModelOptions { space: Space::TopicLength, concepts: Some(8), penalty: Some(0.6), ..default_options };
    let model = Model::build(generate_corpus(400), &options, QUIET).unwrap();
    let document_count = model.get_documents().get_fit_range().len();
    let postings =
        Vec::from_iter(model.get_vocabulary().iter_features().map(|term| model.get_postings(term).unwrap()));
    let presence = Mat::from_fn(document_count, postings.len(), |i, j| {
        postings[j].contains(DocumentIndex::new(i)).into()
    });
    let expected = fit_model(&presence, 0.6, 8).svd;

    let concepts = model.get_concepts();
    let lengths = concepts.get_topic_lengths().unwrap();
    assert_eq!([concepts.len(), lengths.len()], [expected.values.len(); 2]);
    for (k, length) in lengths.iter().enumerate() {
        assert_close(*length, expected.values[k].into(), 1e-2);
        let stored = Col::<f32>::from_fn(document_count, |i| {
            concepts.read_document_vector(DocumentIndex::new(i)).unwrap()[k]
        });
        let loadings = Col::from_fn(document_count, |i| expected.left[[i, k]]);
        assert!((stored.transpose() * loadings).abs() > 0.9 * stored.norm_l2(), "concept {k}");
    }
}
