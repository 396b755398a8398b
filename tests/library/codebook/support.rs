//! A codebook for the sample corpus.

use tdcs::Definition;
use tdcs::codebook::Coding;

use crate::common::SAMPLE_DISTILLER;

/// Cars and bikes share `engine` and `tyre`, so they claim the same documents.
pub fn define_topics() -> Vec<Definition> {
    let rows = [
        ("cars", "car,engine,tyre"),
        ("bikes", "motorcycle,engine,tyre"),
        ("food", "soup,bread"),
        ("space", "orbit,rocket"),
        ("music", "guitar,piano"),
    ];
    rows.map(|(name, keywords)| Definition::new(name, keywords.split(',')).unwrap()).into()
}

pub fn build_coding(definitions: &[Definition], is_exclusive: bool) -> Coding {
    Coding::new(&SAMPLE_DISTILLER, definitions, is_exclusive, None).unwrap()
}

/// For each document, the indices of its matching topics.
pub fn list_matching_topics(coding: &Coding) -> Vec<Vec<usize>> {
    let range = coding.get_model().get_documents().get_all();
    let mut matches = vec![Vec::new(); range.len()];
    for topic_index in 0..coding.get_distillations().len() {
        let scored = coding.score_topic(topic_index, range).unwrap();
        scored.iter_matches().for_each(|document| matches[document].push(topic_index));
    }
    matches
}
