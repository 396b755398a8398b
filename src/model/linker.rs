//! Keeps annotations (marks, judgements) on their texts when a new export of the corpus assigns other ids.
//!
//! Annotations are maps by document id, with a [`TextHashes`] beside each. Linking re-keys them to the ids of
//! one model. An entry that it cannot link is kept, under a key that names no document.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::documents::Documents;
use crate::Result;
use crate::corpus::{TextHash, strip_copy_suffix};
use crate::ids::DocumentIndex;

/// A detached key is `ID (detached ORIGIN)`, where the origin is the text's hash or the corpus's fingerprint.
const DETACHED_INFIX: &str = " (detached ";

/// The hash of each annotated document's text, by id.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TextHashes(pub(crate) BTreeMap<String, TextHash>);

impl TextHashes {
    /// Whether no hash is recorded.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Records the hash of `document`, and returns its id: the key of its annotation.
    pub fn record_document(&mut self, documents: Documents, document: DocumentIndex) -> Result<String> {
        let id = documents.get_id(document).to_owned();
        self.0.insert(id.clone(), documents.compute_text_hash(document)?);
        Ok(id)
    }

    /// The document that has `id`, unless its text differs from the recorded one.
    pub fn find_document(&self, documents: Documents, id: &str) -> Option<DocumentIndex> {
        let document = documents.find_document(id)?;
        let is_same_text =
            |hash: &TextHash| documents.compute_text_hash(document).is_ok_and(|new| new == *hash);
        self.0.get(id).is_none_or(is_same_text).then_some(document)
    }
}

/// Whether an id identifies a document when no text hash confirms it.
#[derive(Clone, Debug, PartialEq)]
pub enum IdTrust {
    /// The corpus is unchanged: an id without a hash is trusted.
    SameCorpus,
    /// The ids were assigned in another corpus, and none is trusted.
    OtherCorpus {
        /// That corpus's fingerprint.
        fingerprint: String,
    },
    /// The user confirms that ids are stable: an id is trusted even if its text has changed.
    Confirmed,
}

/// The number of annotations with each outcome of linking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct LinkSummary {
    /// Linked to a document with the same id.
    pub unchanged_count: usize,
    /// Linked to the same text under another id.
    pub moved_count: usize,
    /// Not linked, because no document has the text or, without a hash, the id.
    pub missing_count: usize,
    /// Not linked, because they have no text hash and come from another corpus.
    pub unverified_count: usize,
}

impl LinkSummary {
    /// The number of annotations that have no document.
    pub fn count_unlinked(self) -> usize {
        self.missing_count + self.unverified_count
    }

    /// The number of annotations.
    pub fn count_all(self) -> usize {
        self.unchanged_count + self.moved_count + self.count_unlinked()
    }
}

/// Links any number of annotation maps to one model's documents.
pub struct DocumentLinker<'a> {
    documents: Documents<'a>,
    fingerprint: &'a str,
    id_trust: IdTrust,
    /// In corpus order. Built when the first id fails, because it reads every text.
    documents_by_hash: Option<HashMap<TextHash, Vec<DocumentIndex>>>,
    /// The totals of all calls so far.
    pub summary: LinkSummary,
}

impl<'a> DocumentLinker<'a> {
    /// `fingerprint` is that of the corpus of `documents`.
    pub fn new(documents: Documents<'a>, fingerprint: &'a str, id_trust: IdTrust) -> Self {
        Self { documents, fingerprint, id_trust, documents_by_hash: None, summary: LinkSummary::default() }
    }

    /// Re-keys `entries` and `hashes` to the ids that their texts now have. No entry is dropped.
    pub fn link_entries<V: Clone>(
        &mut self,
        entries: &mut BTreeMap<String, V>,
        hashes: &mut TextHashes,
    ) -> Result<()> {
        let mut linked = BTreeMap::new();
        let mut linked_hashes = TextHashes::default();
        // Entries that keep their ids go first, so that a moved duplicate cannot take their documents.
        let (stable, displaced): (Vec<_>, Vec<_>) =
            entries.iter().partition(|(key, _)| self.find_by_id(key, hashes).is_some());
        for (key, value) in stable.into_iter().chain(displaced) {
            let hash = hashes.0.get(key).copied();
            let StoredKey { id, origin } = StoredKey::parse(key);
            let documents = self.documents;
            let is_free = |document: &DocumentIndex| !linked.contains_key(documents.get_id(*document));
            let mut document = self.find_by_id(key, hashes).filter(is_free);
            // A derived id is itself a hash of the text.
            let derived_hash = strip_copy_suffix(id).and_then(|digits| digits.to_owned().try_into().ok());
            if let (None, Some(hash)) = (document, hash.or(derived_hash)) {
                document = self.find_by_hash(hash)?.iter().copied().find(is_free);
            }
            if self.id_trust == IdTrust::Confirmed || hash.is_none() && origin == Some(self.fingerprint) {
                document = document.or(documents.find_document(id).filter(is_free));
            }
            let new_key = match document {
                Some(document) if documents.get_id(document) == id => {
                    self.summary.unchanged_count += 1;
                    linked_hashes.record_document(documents, document)?
                }
                Some(document) => {
                    self.summary.moved_count += 1;
                    linked_hashes.record_document(documents, document)?
                }
                None => {
                    let mut new_key = self.detach_key(key, hash);
                    while linked.contains_key(&new_key) {
                        new_key.insert(0, '+');
                    }
                    linked_hashes.0.extend(hash.map(|hash| (new_key.clone(), hash)));
                    new_key
                }
            };
            linked.insert(new_key, value.clone());
        }
        *entries = linked;
        *hashes = linked_hashes;
        Ok(())
    }

    fn find_by_id(&self, key: &str, hashes: &TextHashes) -> Option<DocumentIndex> {
        let document = hashes.find_document(self.documents, key)?;
        let is_other_corpus = matches!(self.id_trust, IdTrust::OtherCorpus { .. });
        (!is_other_corpus || hashes.0.contains_key(key) || strip_copy_suffix(key).is_some())
            .then_some(document)
    }

    fn find_by_hash(&mut self, hash: TextHash) -> Result<&[DocumentIndex]> {
        let documents = self.documents;
        if self.documents_by_hash.is_none() {
            let mut order = Vec::from_iter(documents.get_all().iter());
            order.sort_unstable_by_key(|&document| documents.get_corpus_position(document));
            let hashes = order.par_iter().map(|&document| documents.compute_text_hash(document));
            let mut index = HashMap::<_, Vec<_>>::default();
            for (hash, document) in hashes.collect::<Result<Vec<_>>>()?.into_iter().zip(order) {
                index.entry(hash).or_default().push(document);
            }
            self.documents_by_hash = Some(index);
        }
        Ok(self.documents_by_hash.as_ref().and_then(|index| index.get(&hash)).map_or(&[], Vec::as_slice))
    }

    /// Counts an entry that has no document, and returns a key that names none.
    fn detach_key(&mut self, key: &str, hash: Option<TextHash>) -> String {
        let is_detached = StoredKey::parse(key).origin.is_some();
        let origin = match (hash, &self.id_trust) {
            _ if is_detached => None,
            (Some(hash), _) => self.documents.find_document(key).map(|_| hash.to_string()),
            (None, IdTrust::OtherCorpus { fingerprint }) => Some(fingerprint.clone()),
            (None, _) => None,
        };
        if hash.is_none() && (is_detached || origin.is_some()) {
            self.summary.unverified_count += 1;
        } else {
            self.summary.missing_count += 1;
        }
        origin.map_or(key.to_owned(), |origin| format!("{key}{DETACHED_INFIX}{origin})"))
    }
}

struct StoredKey<'a> {
    id: &'a str,
    origin: Option<&'a str>,
}

impl<'a> StoredKey<'a> {
    fn parse(key: &'a str) -> Self {
        let parts = key.strip_suffix(')').and_then(|key| key.rsplit_once(DETACHED_INFIX));
        parts.map_or(Self { id: key, origin: None }, |(id, origin)| Self { id, origin: Some(origin) })
    }
}
