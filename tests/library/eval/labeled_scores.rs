//! The dev split without its marked documents.

use tdcs::QUIET;
use tdcs::corpus::Split;
use tdcs::eval::LabeledScores;
use tdcs::eval::tune::{Target, search_grid};

use crate::common::{NOISY_CORPUS, assert_close, build_distiller, build_ranker, define_topic};

#[test]
fn excludes_marked_documents_and_agrees_with_tuning_above_sample_limit() {
    let mut corpus = NOISY_CORPUS.generate_documents(21_000);
    for (index, document) in corpus.iter_mut().enumerate() {
        document.split = if index < 500 { Split::Train } else { Split::Dev };
    }
    let distiller = build_distiller(corpus);
    let documents = distiller.get_model().get_documents();
    let label = documents.find_label("cars").unwrap();
    let dev = documents.get_split_range(Split::Dev);
    let marked = [
        dev.get_document(0),
        dev.get_document(19_999),
        dev.get_document(20_000),
        documents.get_all().get_document(0),
    ];
    let mut definition = define_topic("sedan,engine");
    definition.marks.extend(marked.map(|document| (documents.get_id(document).to_owned(), true)));
    definition.marks.insert("unknown id".into(), false);

    let ranker = build_ranker(&distiller, &definition);
    let labeled = LabeledScores::from_dev_split(&ranker, &definition, label).unwrap();
    assert_eq!(
        labeled.scores,
        ranker.score_documents(dev.take_prefix(20_000)).unwrap().get_ranking_keys()[1..19_999]
    );
    assert_eq!(labeled.relevance_labels, documents.compute_relevance_labels(label, dev)[1..19_999]);

    let grid = search_grid(&distiller, &definition, Target::Label(label), QUIET).unwrap();
    let cell = grid.get_cell(grid.find_position(definition.get_lambda(), definition.get_delta()).unwrap());
    assert_close(cell.auc.unwrap(), labeled.compute_metrics().unwrap().compute_auc(), 1e-9);
}
