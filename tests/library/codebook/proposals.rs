//! Proposed topics.

use std::collections::BTreeSet;

use tdcs::codebook::{Coding, Proposal, measure_proposal_rate, propose_topics};
use tdcs::corpus::Split;
use tdcs::{Document, QUIET};

use super::support::{build_coding, define_topics, list_matching_topics};
use crate::common::*;

fn find_majority_label(proposal: &Proposal) -> Option<&'static str> {
    let documents = SAMPLE_DISTILLER.get_model().get_documents();
    NOISY_CORPUS.subjects.iter().map(|subject| subject.label).find(|&label| {
        let has_label = |&&document: &&_| documents.get_document_labels(document).any(|name| name == label);
        2 * proposal.documents.iter().filter(has_label).count() > proposal.documents.len()
    })
}

#[test]
fn first_proposal_is_the_missing_subject() {
    for is_exclusive in [false, true] {
        let coding = build_coding(&define_topics()[..4], is_exclusive);
        let proposal = propose_topics(&coding, 5).unwrap().remove(0);
        assert_eq!(find_majority_label(&proposal), Some("music"));
        let words = Vec::from_iter(NOISY_CORPUS.subjects[4].words.split(' '));
        assert!(
            proposal.definition.keywords.iter().all(|keyword| words.contains(&&*keyword.text)),
            "{proposal:?}"
        );
        let matches = list_matching_topics(&coding);
        let (unmatched, matched) = proposal.documents.split_at(proposal.unmatched_count);
        assert!(unmatched.iter().all(|&document| matches[document].is_empty()));
        assert!(matched.iter().all(|&document| !matches[document].is_empty()));
    }
}

#[test]
fn empty_codebook_gives_the_main_themes() {
    let proposals = propose_topics(&build_coding(&[], false), 5).unwrap();
    let labels = BTreeSet::from_iter(proposals.iter().filter_map(find_majority_label));
    assert!(labels.is_superset(&["food", "space", "music"].into()), "{labels:?}");
    let documents = Vec::from_iter(proposals.iter().flat_map(|proposal| &proposal.documents));
    assert_eq!(BTreeSet::from_iter(&documents).len(), documents.len());
}

#[test]
fn left_out_labels_are_proposed() {
    let coding = build_coding(&define_topics(), true);
    assert!(measure_proposal_rate(&SAMPLE_DISTILLER, &coding, Split::Test, QUIET).unwrap() >= 0.6);
}

#[test]
fn corpus_of_copies_has_no_proposal() {
    let distiller =
        build_distiller((0..20).map(|index| Document::new(index.to_string(), "same words")).collect());
    let definitions = [define_topic("same"), define_topic("words")];
    for topic_count in [0, 2] {
        let coding = Coding::new(&distiller, &definitions[..topic_count], true, None).unwrap();
        assert_eq!(propose_topics(&coding, 5).unwrap(), []);
    }
}
