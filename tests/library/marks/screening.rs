//! Most-likely-first reading.

use tdcs::corpus::Split;
use tdcs::screening::{Screening, ScreeningStatus, find_copies, simulate_screening};
use tdcs::{Definition, Document};

use crate::common::*;

#[test]
fn offers_every_text_once_in_every_split() {
    let mut corpus = NOISY_CORPUS.generate_documents(80);
    corpus.extend(
        (0..5).map(|index| Document { id: format!("copy{index}"), ..corpus[0].clone() }).collect::<Vec<_>>(),
    );
    let distiller = build_distiller(corpus);
    let documents = distiller.get_model().get_documents();
    assert_eq!(find_copies(documents, documents.find_document("d0").unwrap()).unwrap().len(), 6);
    assert!(!documents.get_split_range(Split::Test).is_empty());

    let mut definition = Definition { excluded: vec!["helmet".into()], ..define_topic("sedan") };
    let mut screening = Screening::default();
    let mut outcomes = Vec::new();
    let status = loop {
        let status = ScreeningStatus::new(&distiller.distill(&definition).unwrap(), &screening, &[]).unwrap();
        assert_eq!(status.progress.outcomes, outcomes);
        assert!(status.estimate.recall.is_none_or(|recall| status.estimate.min_recall <= recall));
        let Some(document) = status.next_document else { break status };
        outcomes.push(documents.get_document_labels(document).eq(["cars"]));
        screening.record_mark(&mut definition, documents, document, outcomes[outcomes.len() - 1]).unwrap();
    };
    assert_eq!((outcomes.len(), definition.marks.len()), (80, 85));
    assert_eq!(status.progress.found_count, 80usize.div_ceil(NOISY_CORPUS.subjects.len()));
    assert!(status.estimate.can_stop && status.estimate.min_recall == 1.0);
}

#[test]
fn counts_skipped_documents_as_unread() {
    let topic = SAMPLE_DISTILLER.distill(&define_topic("sedan")).unwrap();
    let first = ScreeningStatus::new(&topic, &Screening::default(), &[]).unwrap();
    let second = ScreeningStatus::new(&topic, &Screening::default(), first.next_document.as_slice()).unwrap();
    assert_ne!(second.next_document, first.next_document);
    assert_eq!((second.progress, second.estimate), (first.progress, first.estimate));
}

#[test]
fn recovers_from_keywords_of_another_subject() {
    let distiller = build_distiller(HOBBY_CORPUS.generate_documents(300));
    let label = distiller.get_model().get_documents().find_label("boats").unwrap();
    let simulate = |keywords| {
        simulate_screening(&distiller, define_topic(keywords), label, &|_| Ok(())).unwrap().unwrap()
    };
    // A quarter of the documents are relevant, so a perfect order has a recall of 0.4 and saves 0.71.
    let summary = simulate("anchor,sail");
    assert_close(summary.recall_at_10_percent, 0.4, 0.03);
    assert!((0.6..=0.711).contains(&summary.wss95) && summary.stop_recall >= 0.95, "{summary:?}");
    assert!(simulate("flour,yeast").wss95 > 0.4);
}
