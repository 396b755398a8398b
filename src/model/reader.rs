//! Verified access to the sections of a model file.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;

use bytemuck::Pod;
use memmap2::Mmap;
use ndarray::Array2;

use super::format::{MAGIC, ModelHeader, Section, StringTable, V1_TAGS};
use super::metadata::encoding::StoredColumn;
use crate::embeddings::Segmenter;
use crate::error::ModelError;
use crate::ids::DocumentIndex;
use crate::storage::container::{Container, ContainerError, SectionEntry, VERSION};
use crate::storage::{TextOrigin, ron_file};
use crate::text::Interner;
use crate::{Error, Result};

pub struct ModelReader {
    pub container: Container,
    pub header: ModelHeader,
    /// A cache entry is removed if it proves corrupt.
    pub is_cache_entry: bool,
    pub feature_ids: OnceLock<Interner>,
    /// For each document, the hash of its text, or 0 until it is first needed.
    pub text_hashes: OnceLock<Vec<AtomicU64>>,
    pub metadata_columns: Vec<StoredColumn>,
    pub segmenter: OnceLock<Option<Segmenter>>,
    /// The cosine of each pair of the dictionary's concepts.
    pub concept_cosines: OnceLock<Array2<f32>>,
    pub origin: TextOrigin,
    pub units_by_position: OnceLock<Vec<DocumentIndex>>,
    entries: [SectionEntry; Section::ALL.len()],
    path: PathBuf,
}

impl ModelReader {
    /// Verifies every section if there are at most `max_eager_bytes`, and otherwise defers the large ones.
    pub fn new(bytes: Mmap, path: &Path, max_eager_bytes: usize) -> Result<Self> {
        let locate_error = |cause| Error::located(path.display(), cause);
        let is_large = bytes.len() > max_eager_bytes;
        let container = Container::new(bytes, MAGIC, V1_TAGS).map_err(|error| {
            locate_error(match error {
                ContainerError::WrongMagic => ModelError::NotAModel,
                ContainerError::UnsupportedVersion(found) => {
                    ModelError::UnsupportedVersion { found, newest: VERSION }
                }
                ContainerError::Corrupt => ModelError::Corrupt,
            })
        })?;
        let mut entries = [SectionEntry::default(); Section::ALL.len()];
        for (index, section) in Section::ALL.iter().enumerate() {
            let is_deferred = is_large && section.is_lazily_verified();
            match container.find_section(Section::TAGS[index]) {
                Some(entry) if is_deferred || container.verify_checksums(entry) => entries[index] = entry,
                None if section.is_optional() => {}
                _ => return Err(locate_error(ModelError::Corrupt)),
            }
        }
        let header = String::from_utf8_lossy(container.read_unverified(entries[Section::Header as usize]));
        let header = ron_file::from_text(&header, path)?;
        let metadata_columns = match container.read_unverified(entries[Section::MetadataColumns as usize]) {
            [] => Vec::new(),
            json => serde_json::from_slice(json).map_err(|_| locate_error(ModelError::Corrupt))?,
        };
        let feature_ids = OnceLock::new();
        Ok(Self {
            container,
            header,
            is_cache_entry: false,
            units_by_position: OnceLock::new(),
            feature_ids,
            text_hashes: OnceLock::new(),
            origin: TextOrigin::default(),
            metadata_columns,
            segmenter: OnceLock::new(),
            concept_cosines: OnceLock::new(),
            entries,
            path: path.to_owned(),
        })
    }

    /// A section that was verified when the file was opened.
    #[inline]
    pub fn get_array<T: Pod>(&self, section: Section) -> &[T] {
        self.container.read_unverified(self.entries[section as usize])
    }

    /// The range of item `index` in a section of offsets.
    #[inline]
    pub fn get_range(&self, section: Section, index: usize) -> Range<usize> {
        let offsets: &[u64] = self.get_array(section);
        offsets[index] as usize..offsets[index + 1] as usize
    }

    pub fn get_string(&self, table: StringTable, index: usize) -> &str {
        str::from_utf8(self.get_string_bytes(table, index)).unwrap_or_default()
    }

    /// Skips UTF-8 validation, for binary searches: bytes sort as their strings do.
    pub fn get_string_bytes(&self, table: StringTable, index: usize) -> &[u8] {
        &self.get_array(table.bytes)[self.get_range(table.offsets, index)]
    }

    pub fn read_verified<T: Pod>(&self, section: Section, range: Range<usize>) -> Result<&[T]> {
        let values = self.container.read_verified(self.entries[section as usize], range);
        values.ok_or_else(|| self.report_corruption())
    }

    pub fn report_corruption(&self) -> Error {
        if !self.is_cache_entry {
            return Error::located(self.path.display(), ModelError::Corrupt);
        }
        // If the removal fails, the next open reports this error again.
        let _ = std::fs::remove_file(&self.path);
        Error::located(self.path.display(), ModelError::CorruptCacheEntry)
    }
}

#[cfg(test)]
#[path = "../../tests/unit/model_format.rs"]
mod tests;
