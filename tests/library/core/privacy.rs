//! Topics are passed on, so they do not list the people in a corpus.

use tdcs::model::Space;
use tdcs::{Distiller, ModelOptions};

use super::support::{assert_scorers_agree, round_trip_topic};
use crate::common::{NOISY_CORPUS, build_model, define_topic};

/// One person writes about every subject. Another writes only about cars, with an address and an account.
fn build_signed_corpus(space: Space) -> Distiller {
    let mut documents = NOISY_CORPUS.generate_documents(400);
    documents.iter_mut().step_by(51).for_each(|document| document.text += ". From Perpetua Vandersloot");
    let about_cars = documents.iter_mut().filter(|document| document.labels[0] == "cars");
    about_cars.step_by(2).for_each(|document| document.text += " zq48213 jdoe@postbox.example @wheelnut");
    Distiller::new(build_model(documents, &ModelOptions { space, ..Default::default() }).unwrap())
}

#[test]
fn omits_identifiers_and_unrelated_names() {
    for space in [Space::Smooth, Space::Lsi] {
        let distiller = build_signed_corpus(space);
        let definition = define_topic("sedan,bumper");
        assert_scorers_agree(&distiller, &definition);
        let terms = round_trip_topic(&distiller, &definition).list_term_weights();
        for word in ["perpetua", "vandersloot", "zq48213", "jdoe", "wheelnut"] {
            assert!(terms.iter().all(|term| term.text != word), "{word} in {space:?}");
        }
        let rounds = distiller.distill(&definition).unwrap().rounds;
        assert!(
            rounds
                .iter()
                .flat_map(|round| &round.added)
                .all(|added| !["postbox", "example"].contains(&&*added.word))
        );
    }
}

#[test]
fn keeps_identifier_that_is_a_keyword() {
    let topic = round_trip_topic(&build_signed_corpus(Space::Smooth), &define_topic("zq48213"));
    assert!(topic.score("zq48213") > topic.score("zq48214"));
}
