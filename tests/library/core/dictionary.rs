//! The default space's concepts are themes, which can be switched off.

use tdcs::Definition;
use tdcs::ids::ConceptId;
use tdcs::topic::{build_concept_name, find_concept};

use super::support::assert_scorers_agree;
use crate::common::{SAMPLE_DISTILLER, define_topic};

#[test]
fn assigns_each_document_to_its_nearest_concept() {
    let model = SAMPLE_DISTILLER.get_model();
    let concepts = model.get_concepts();
    let documents = model.get_documents().get_all();
    let projections = Vec::from_iter((0..concepts.len()).map(|concept| {
        let alpha = Vec::from_iter((0..concepts.len()).map(|index| f32::from(index == concept)));
        concepts.project_documents(&concepts.compute_direction(&alpha), documents).unwrap()
    }));
    let counts = concepts.count_documents();
    for concept in [0, concepts.len() - 1].map(ConceptId::new) {
        let assignments = Vec::from_iter(concepts.iter_level_assignments(concept));
        assert_eq!(assignments.iter().filter(|&&other| other == concept).count(), counts[concept]);
        for (document, &nearest) in documents.iter().zip(&assignments) {
            assert!(projections[concept][document] <= projections[nearest][document] + 1e-5);
        }
    }
    assert!(counts[concepts.len() - 1] > counts[0]);
}

#[test]
fn selects_few_positive_concepts_of_the_subject() {
    let model = SAMPLE_DISTILLER.get_model();
    let distillation = SAMPLE_DISTILLER.distill(&define_topic("rocket,planet")).unwrap();
    let active = distillation.get_last_round().list_active_concepts();
    assert!(
        (1..=15).contains(&active.len()) && active.iter().all(|concept| concept.weight > 0.0),
        "{active:?}"
    );

    let documents = model.get_documents();
    let is_relevant =
        documents.compute_relevance_labels(documents.find_label("space").unwrap(), documents.get_all());
    let members = model.get_concepts().iter_level_assignments(active[0].concept).zip(is_relevant);
    let members = Vec::from_iter(members.filter(|(concept, _)| *concept == active[0].concept));
    assert!(4 * members.iter().filter(|(_, is_relevant)| *is_relevant).count() > 3 * members.len());
}

#[test]
fn finds_every_concept_by_its_name() {
    let model = SAMPLE_DISTILLER.get_model();
    for concept in (0..model.get_concepts().len()).map(ConceptId::new) {
        let name = build_concept_name(model, concept).unwrap();
        assert_eq!(build_concept_name(model, find_concept(model, &name).unwrap().unwrap()).unwrap(), name);
    }
    assert_eq!(find_concept(model, "zebra giraffe").unwrap(), None);
}

#[test]
fn removes_disabled_concept_from_every_round() {
    let definition = define_topic("rocket,guitar");
    let concept =
        SAMPLE_DISTILLER.distill(&definition).unwrap().get_last_round().list_active_concepts()[0].concept;
    let name = build_concept_name(SAMPLE_DISTILLER.get_model(), concept).unwrap();
    let disabled = Definition { disabled_concepts: vec![name], ..definition.clone() };
    assert!(
        SAMPLE_DISTILLER.distill(&disabled).unwrap().rounds.iter().all(|round| round.alpha[concept] == 0.0)
    );

    let sum_member_scores = |definition| {
        let scores = assert_scorers_agree(&SAMPLE_DISTILLER, definition).into_iter();
        let pairs = scores.zip(SAMPLE_DISTILLER.get_model().get_concepts().iter_level_assignments(concept));
        pairs.filter(|(_, other)| *other == concept).map(|(score, _)| score).sum::<f32>()
    };
    assert!(sum_member_scores(&disabled) < sum_member_scores(&definition));
}
