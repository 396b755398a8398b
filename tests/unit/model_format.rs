//! Tagged sections, and the migration from version 1.

use std::assert_matches;
use std::collections::HashSet;

use memmap2::MmapMut;

use super::*;
use crate::storage::container::{ContainerWriter, Tag};

const V1_MODEL: &[u8] = include_bytes!("../fixtures/model-v1.tdcs");

fn open_bytes(bytes: &[u8]) -> Result<ModelReader> {
    let mut map = MmapMut::map_anon(bytes.len()).unwrap();
    map.copy_from_slice(bytes);
    ModelReader::new(map.make_read_only().unwrap(), Path::new("model"), usize::MAX)
}

/// A file of the current version with these sections of the fixture, each after a section with an unknown tag.
fn rewrite_fixture<'a>(tags: impl Iterator<Item = &'a Tag>) -> Vec<u8> {
    let container = open_bytes(V1_MODEL).unwrap().container;
    let mut bytes = Vec::new();
    let mut writer = ContainerWriter::new(&mut bytes, MAGIC).unwrap();
    for (unknown_tag, &tag) in (0u64..).zip(tags) {
        writer.append(unknown_tag.to_le_bytes(), b"from a later release").unwrap();
        writer.append::<u8>(tag, container.read_unverified(container.find_section(tag).unwrap())).unwrap();
    }
    writer.finish().unwrap();
    bytes
}

#[test]
fn assigns_distinct_tags_to_sections() {
    assert_eq!(HashSet::<&Tag>::from_iter(Section::TAGS).len(), Section::ALL.len());
}

#[test]
fn keeps_fingerprint_of_version_1_file() {
    assert_eq!(V1_MODEL[8..12], 1u32.to_le_bytes());
    let stored_checksum = u64::from_le_bytes(*V1_MODEL.last_chunk().unwrap());
    assert_eq!(open_bytes(V1_MODEL).unwrap().container.fingerprint, stored_checksum);
}

#[test]
fn finds_sections_in_any_order_and_ignores_unknown_tags() {
    let bytes = rewrite_fixture(V1_TAGS.iter().rev());
    assert_eq!(bytes[8..12], 2u32.to_le_bytes());
    let expected = open_bytes(V1_MODEL).unwrap();
    let actual = open_bytes(&bytes).unwrap();
    for &section in Section::ALL {
        assert_eq!(actual.get_array::<u8>(section), expected.get_array::<u8>(section));
    }
}

#[test]
fn accepts_missing_section_only_if_optional() {
    for (&section, omitted_tag) in Section::ALL.iter().zip(V1_TAGS) {
        match open_bytes(&rewrite_fixture(V1_TAGS.iter().filter(|&tag| tag != omitted_tag))) {
            Ok(reader) => assert!(section.is_optional() && reader.get_array::<u8>(section).is_empty()),
            Err(error) => {
                assert!(!section.is_optional());
                assert_matches!(error.get_cause(), Error::Model(ModelError::Corrupt));
            }
        }
    }
}

#[test]
fn rejects_unsupported_versions() {
    for version in [0, VERSION + 1] {
        let bytes = [&V1_MODEL[..8], &version.to_le_bytes(), &V1_MODEL[12..]].concat();
        assert_matches!(
            open_bytes(&bytes).err().unwrap().get_cause(),
            Error::Model(ModelError::UnsupportedVersion { found, .. }) if *found == version
        );
    }
}

#[test]
fn rejects_corrupt_or_truncated_file_of_either_version() {
    for bytes in [V1_MODEL.to_vec(), rewrite_fixture(V1_TAGS.iter())] {
        for offset in (0..bytes.len()).step_by(7) {
            let mut corrupt = bytes.clone();
            corrupt[offset] ^= 3;
            assert!(open_bytes(&corrupt).is_err(), "byte {offset}");
            assert!(open_bytes(&bytes[..offset.max(1)]).is_err(), "{offset} bytes");
        }
    }
}
