//! The labels of test documents affect only the test metrics.

use tdcs::QUIET;
use tdcs::corpus::Split;
use tdcs::eval::check::Check;
use tdcs::eval::tune::{Target, search_grid, search_grid_for_trials};
use tdcs::eval::{Trial, distill_with_simulated_marks, evaluate_ranker, find_best_label};
use tdcs::topic::{Definition, Distiller, Method, select_uncertain_document};

use crate::common::{
    NOISY_CORPUS, SAMPLE_DISTILLER, build_distiller, build_ranker, compute_all_scores, define_topic,
};

const KEYWORDS: &str = "sedan,engine";

/// The sample corpus with random labels on its test documents, including one that no other split has.
fn build_scrambled_distiller() -> Distiller {
    let mut documents = NOISY_CORPUS.generate_documents(1500);
    let mut rng = fastrand::Rng::with_seed(1);
    for document in documents.iter_mut().filter(|document| document.split == Split::Test) {
        document.labels = vec![rng.choice(["aardvarks", "cars", "food", "music"]).unwrap().into()];
    }
    build_distiller(documents)
}

/// Every result that must not depend on the test labels.
fn compute_invariants(distiller: &Distiller) -> impl PartialEq + use<> {
    let definition = define_topic(KEYWORDS);
    let documents = distiller.get_model().get_documents();
    let concepts = distiller.get_model().get_concepts();
    let label = documents.find_label("cars").unwrap();
    let ranker = build_ranker(distiller, &definition);
    let marked = distill_with_simulated_marks(distiller, definition.clone(), label, 20).unwrap();
    let trial = Trial { label: "cars".into(), keywords: definition.keywords.clone() };
    let methods = <Method as clap::ValueEnum>::value_variants().iter();
    (
        Vec::from_iter(documents.get_all().iter().map(|document| documents.get_id(document).to_owned())),
        Vec::from_iter(
            documents.get_all().iter().map(|document| concepts.read_document_vector(document).unwrap()),
        ),
        Vec::from_iter(methods.map(|&method| {
            compute_all_scores(&build_ranker(distiller, &Definition { method, ..definition.clone() }))
        })),
        distiller.distill(&definition).unwrap().topic().unwrap(),
        marked.topic().unwrap(),
        select_uncertain_document(&ranker, |_| false).unwrap(),
        Check::default().sample_document(&ranker).unwrap(),
        documents.get_labels()[find_best_label(&ranker).unwrap().unwrap()].clone(),
        search_grid(distiller, &definition, Target::Label(label), QUIET).unwrap(),
        search_grid(distiller, &marked.definition, Target::Marks, QUIET).unwrap(),
        search_grid_for_trials(distiller, &[trial], &Definition::default(), QUIET).unwrap(),
    )
}

fn compute_test_auc(distiller: &Distiller) -> f64 {
    let label = distiller.get_model().get_documents().find_label("cars").unwrap();
    evaluate_ranker(&build_ranker(distiller, &define_topic(KEYWORDS)), label, Split::Test)
        .unwrap()
        .unwrap()
        .auc
}

#[test]
fn changes_only_test_metrics_when_test_labels_are_scrambled() {
    let scrambled = build_scrambled_distiller();
    assert!(compute_invariants(&SAMPLE_DISTILLER) == compute_invariants(&scrambled));
    let true_auc = compute_test_auc(&SAMPLE_DISTILLER);
    let scrambled_auc = compute_test_auc(&scrambled);
    assert!(true_auc > 0.75 && scrambled_auc < 0.65, "{true_auc}, {scrambled_auc}");
}
