//! The grid, the λ path and `tdcs tune`.

use std::assert_matches;
use std::process::{Command, Output};

use serde_json::Value;
use tdcs::corpus::Split;
use tdcs::eval::tune::{Cell, Grid, Target, compute_lambda_path, search_grid, search_grid_for_trials};
use tdcs::eval::{Trial, distill_with_simulated_marks, evaluate_ranker, run_trials};
use tdcs::ids::{ConceptId, DocumentIndex, DocumentRange, LabelId};
use tdcs::progress::Progress;
use tdcs::session::Session;
use tdcs::stats::RankingMetrics;
use tdcs::{Definition, Error, QUIET, Source};

use crate::common::{SAMPLE_DISTILLER, TestDirectory, assert_close, build_ranker, define_topic};

fn find_cars_label() -> LabelId {
    SAMPLE_DISTILLER.get_model().get_documents().find_label("cars").unwrap()
}

fn compute_auc(definition: &Definition, split: Split) -> f64 {
    evaluate_ranker(&build_ranker(&SAMPLE_DISTILLER, definition), find_cars_label(), split)
        .unwrap()
        .unwrap()
        .auc
}

fn search_cars_grid(definition: &Definition) -> Grid {
    search_grid(&SAMPLE_DISTILLER, definition, Target::Label(find_cars_label()), QUIET).unwrap()
}

#[test]
fn recommends_sparsest_cell_near_best_dev_auc() {
    let definition = Definition { lambda: Some(0.33), delta: Some(3), ..define_topic("sedan,engine") };
    let grid = search_cars_grid(&definition);
    assert_eq!(grid.get_cell(grid.find_position(0.33, 3).unwrap()).apply_to(&definition), definition);
    let best_auc = grid.find_best_cell().unwrap().auc.unwrap();
    let recommended = grid.recommend_cell().unwrap();
    for cell in &grid.cells {
        let auc = compute_auc(&cell.apply_to(&definition), Split::Dev);
        assert_close(cell.auc.unwrap(), auc, 1e-9);
        assert!(auc <= best_auc + 1e-9);
        if cell.is_near_best {
            assert!(best_auc - auc <= 0.005 && cell.mean_concept_count >= recommended.mean_concept_count);
        } else {
            assert!(cell.auc < recommended.auc);
        }
    }
    assert!(recommended.is_near_best && grid.cells.iter().any(|cell| !cell.is_near_best));
}

#[test]
fn matches_jackknife_standard_error() {
    let definition = define_topic("sedan,engine");
    let documents = SAMPLE_DISTILLER.get_model().get_documents();
    let dev = documents.get_split_range(Split::Dev);
    let labels = documents.compute_relevance_labels(find_cars_label(), dev);
    let grid = search_cars_grid(&definition);
    let cell = grid.cells.last().unwrap();
    let score_cell = |cell: &Cell| {
        build_ranker(&SAMPLE_DISTILLER, &cell.apply_to(&definition)).score_documents(dev).unwrap()
    };
    let best_scores = score_cell(grid.find_best_cell().unwrap());
    let cell_scores = score_cell(cell);
    let compute_difference = |omitted: Option<usize>| {
        let offsets = (0..dev.len()).filter(|&offset| Some(offset) != omitted);
        let labels = Vec::from_iter(offsets.clone().map(|offset| labels[offset]));
        let compute_subset_auc = |keys: &[f32]| {
            RankingMetrics::new(&Vec::from_iter(offsets.clone().map(|offset| keys[offset])), &labels)
                .unwrap()
                .compute_auc()
        };
        compute_subset_auc(best_scores.get_ranking_keys())
            - compute_subset_auc(cell_scores.get_ranking_keys())
    };
    let variance: f64 = (0..dev.len())
        .map(|offset| (compute_difference(Some(offset)) - compute_difference(None)).powi(2))
        .sum();
    assert!(cell.standard_error > 0.0);
    assert_close(variance.sqrt(), cell.standard_error, 0.1 * cell.standard_error);
}

#[test]
fn tunes_on_marks_by_cross_validation() {
    // Random marks can be memorized, but not predicted.
    let documents = SAMPLE_DISTILLER.get_model().get_documents();
    let mut rng = fastrand::Rng::with_seed(2);
    let search_with_marks = |marks: Vec<bool>| {
        let ids = (0..).map(|index| documents.get_id(DocumentIndex::new(index)).to_owned());
        let definition = Definition { marks: ids.zip(marks).collect(), ..define_topic("sedan") };
        search_grid(&SAMPLE_DISTILLER, &definition, Target::new(None, &definition), QUIET).unwrap()
    };
    assert!(search_with_marks((0..90).map(|_| rng.bool()).collect()).cells[0].auc.unwrap() < 0.68);
    let true_marks = documents.compute_relevance_labels(find_cars_label(), DocumentRange::new(0..90));
    assert!(search_with_marks(true_marks).cells[0].auc.unwrap() > 0.75);
    for too_few_marks in [vec![], vec![true, true, false, false, false]] {
        let grid = search_with_marks(too_few_marks);
        assert!(grid.recommend_cell().is_none() && grid.cells[0].mean_concept_count > 0.0);
    }
}

#[test]
fn enters_each_concept_once_on_lambda_path() {
    let path = compute_lambda_path(&SAMPLE_DISTILLER, &define_topic("soup,oven"), QUIET).unwrap();
    assert!(path.is_sorted_by(|a, b| a.lambda > b.lambda));
    assert_eq!(path[0].entering_concepts, path[0].active_concepts);
    let mut entered =
        Vec::from_iter(path.iter().flat_map(|step| &step.entering_concepts).map(|entry| entry.concept));
    entered.sort_unstable();
    assert_eq!(
        entered,
        Vec::from_iter((0..SAMPLE_DISTILLER.get_model().get_concepts().len()).map(ConceptId::new))
    );
}

#[test]
fn propagates_cancellation_from_progress() {
    let cancel: Progress = &|_, _| Err(Error::Cancelled);
    let definition = define_topic("sedan");
    let trials = [Trial { label: "cars".into(), keywords: definition.keywords.clone() }];
    let distiller = &*SAMPLE_DISTILLER;
    assert_matches!(search_grid(distiller, &definition, Target::Sparsity, cancel), Err(Error::Cancelled));
    assert_matches!(search_grid_for_trials(distiller, &trials, &definition, cancel), Err(Error::Cancelled));
    assert_matches!(compute_lambda_path(distiller, &definition, cancel), Err(Error::Cancelled));
    assert_matches!(
        run_trials(distiller, &trials, &definition, 0, Split::Dev, cancel),
        Err(Error::Cancelled)
    );
}

/// Runs `tdcs tune` in a directory with a model, two trials, and a session whose topic has marks.
fn run_tune(arguments: &str) -> Output {
    let directory = TestDirectory::new();
    SAMPLE_DISTILLER.get_model().save(directory.get_path("model")).unwrap();
    directory.write_file(
        "trials",
        r#"{"label": "cars", "keywords": ["sedan"]} {"label": "cars", "keywords": ["wagon"]}"#,
    );
    let marked =
        distill_with_simulated_marks(&SAMPLE_DISTILLER, define_topic("sedan"), find_cars_label(), 24);
    let mut session = Session::new(&Source::at(directory.get_path("model")).unwrap()).unwrap();
    session.topics[0].definition = marked.unwrap().definition;
    session.save(directory.get_path("session.ron")).unwrap();
    Command::new(env!("CARGO_BIN_EXE_tdcs"))
        .arg("tune")
        .args(arguments.split(' '))
        .current_dir(directory.get_root())
        .env("XDG_CACHE_HOME", directory.get_root())
        .output()
        .unwrap()
}

fn run_tune_json(arguments: &str) -> Value {
    let output = run_tune(&format!("{arguments} --json"));
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
}

#[test]
fn reports_recommended_setting_on_dev_and_test() {
    for (arguments, topics) in
        [("-k sedan -k engine --label cars", &["sedan,engine"][..]), ("--trials trials", &["sedan", "wagon"])]
    {
        let report = run_tune_json(&format!("model {arguments}"));
        let lambda = report["lambda"].as_f64().map(|value| value as f32);
        let delta = report["delta"].as_u64().map(|value| value as usize);
        for (key, split) in [("dev_auc", Split::Dev), ("auc", Split::Test)] {
            let aucs = topics
                .iter()
                .map(|keywords| compute_auc(&Definition { lambda, delta, ..define_topic(keywords) }, split));
            assert_close(report[key].as_f64().unwrap(), aucs.sum::<f64>() / topics.len() as f64, 1e-9);
        }
    }
    assert!(run_tune("model -k sedan --label cars").stdout.starts_with(b"--lambda "));
}

#[test]
fn tunes_session_on_its_marks() {
    let report = run_tune_json("session.ron");
    assert!(
        report["lambda"].is_number() && report["dev_auc"].is_null() && report["auc"].is_null(),
        "{report}"
    );
}

#[test]
fn rejects_incomplete_tune_arguments() {
    let cases = [
        ("model", "--trials"),
        ("model -k sedan", "--label"),
        ("model -k zebra --label cars", "keyword"),
        ("model -k sedan --label car", "cars"),
        ("model --trials trials --method vsm", "λ"),
    ];
    for (arguments, fragment) in cases {
        let output = run_tune(arguments);
        assert_eq!(output.status.code(), Some(2), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(fragment), "{output:?}");
    }
}
