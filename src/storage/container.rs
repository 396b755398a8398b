//! A memory-mapped binary file of tagged, little-endian arrays.
//!
//! ```text
//! magic · version · sections, each 64-byte aligned · table · table offset · table checksum
//! ```
//!
//! The table holds the section count; the tag, start and end of each section; and an XXH3 checksum of every
//! 32 KB before it. A block is verified when first read, so opening takes constant time. Readers ignore
//! unknown tags, so a new optional section needs no new version. Version 1 stored no tags.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable};
use memmap2::Mmap;
use rayon::prelude::*;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

const _: () = assert!(cfg!(target_endian = "little"), "arrays are mapped as they are stored: little-endian");

pub const VERSION: u32 = 2;
const BLOCK_BYTES: usize = 32 << 10;
const ALIGNMENT: usize = 64;

pub type Tag = [u8; 8];

/// An entry of the table. The default is an absent section, which reads as empty.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SectionEntry {
    tag: Tag,
    start: u64,
    end: u64,
}

pub struct ContainerWriter<W> {
    output: W,
    offset: usize,
    entries: Vec<SectionEntry>,
    hasher: Xxh3Default,
    checksums: Vec<u64>,
}

impl<W: Write> ContainerWriter<W> {
    pub fn new(output: W, magic: &[u8; 8]) -> io::Result<Self> {
        let hasher = Xxh3Default::new();
        let mut writer = Self { output, offset: 0, entries: Vec::new(), hasher, checksums: Vec::new() };
        writer.write_bytes(magic)?;
        writer.write_bytes(&VERSION.to_le_bytes())?;
        Ok(writer)
    }

    /// Appends `values` to the section `tag`. The calls for one section must be consecutive.
    pub fn append<T: Pod>(&mut self, tag: Tag, values: &[T]) -> io::Result<()> {
        let start = match self.entries.pop_if(|entry| entry.tag == tag) {
            Some(entry) => entry.start,
            None => self.write_padding()?,
        };
        self.write_bytes(bytemuck::cast_slice(values))?;
        self.entries.push(SectionEntry { tag, start, end: self.offset as u64 });
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        let table_offset = self.write_padding()?;
        if !self.offset.is_multiple_of(BLOCK_BYTES) {
            self.checksums.push(self.hasher.digest());
        }
        let entries = bytemuck::cast_slice(&self.entries);
        let mut table = [&[self.entries.len() as u64], entries, &self.checksums].concat();
        table.extend([table_offset, xxh3_64(bytemuck::cast_slice(&table))]);
        self.output.write_all(bytemuck::cast_slice(&table))
    }

    /// Returns the aligned offset.
    fn write_padding(&mut self) -> io::Result<u64> {
        self.write_bytes(&[0; ALIGNMENT][..self.offset.next_multiple_of(ALIGNMENT) - self.offset])?;
        Ok(self.offset as u64)
    }

    fn write_bytes(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            let (chunk, rest) = bytes.split_at(bytes.len().min(BLOCK_BYTES - self.offset % BLOCK_BYTES));
            bytes = rest;
            self.hasher.update(chunk);
            self.output.write_all(chunk)?;
            self.offset += chunk.len();
            if self.offset.is_multiple_of(BLOCK_BYTES) {
                self.checksums.push(self.hasher.digest());
                self.hasher.reset();
            }
        }
        Ok(())
    }
}

#[derive(Debug, PartialEq)]
pub enum ContainerError {
    WrongMagic,
    UnsupportedVersion(u32),
    Corrupt,
}

pub struct Container {
    pub bytes: Mmap,
    /// The table's checksum, which depends on every byte.
    pub fingerprint: u64,
    entries: Vec<SectionEntry>,
    table_offset: usize,
    checksums: Vec<u64>,
    is_verified: Vec<AtomicBool>,
}

impl Container {
    /// `v1_tags` are the tags of a version 1 file's sections, by position.
    pub fn new(bytes: Mmap, magic: &[u8; 8], v1_tags: &[Tag]) -> Result<Self, ContainerError> {
        let rest = bytes.strip_prefix(magic).ok_or(ContainerError::WrongMagic)?;
        match u32::from_le_bytes(*rest.first_chunk().ok_or(ContainerError::Corrupt)?) {
            1 => Self::parse_table(bytes, Some(v1_tags)).ok_or(ContainerError::Corrupt),
            VERSION => Self::parse_table(bytes, None).ok_or(ContainerError::Corrupt),
            version => Err(ContainerError::UnsupportedVersion(version)),
        }
    }

    fn parse_table(bytes: Mmap, v1_tags: Option<&[Tag]>) -> Option<Self> {
        let words = bytemuck::try_cast_slice::<u8, u64>(&bytes).ok()?;
        let (body, &[table_offset, fingerprint]) = words.split_last_chunk()?;
        let table_offset = table_offset as usize;
        let table = body.get(table_offset / 8..)?;
        let (&section_count, rest) = table.split_first()?;
        let (entries, checksums) = rest.split_at(rest.len().checked_sub(table_offset.div_ceil(BLOCK_BYTES))?);
        let entries: Vec<SectionEntry> = match v1_tags {
            None => bytemuck::try_cast_slice(entries).ok()?.to_vec(),
            Some(tags) if entries.len() == 2 * tags.len() => {
                let ranges = entries.as_chunks().0.iter();
                ranges.zip(tags).map(|(&[start, end], &tag)| SectionEntry { tag, start, end }).collect()
            }
            Some(_) => return None,
        };
        let is_in_bounds = |&SectionEntry { start, end, .. }: &SectionEntry| {
            start.is_multiple_of(ALIGNMENT as u64) && start <= end && end <= table_offset as u64
        };
        let is_valid = xxh3_64(bytemuck::cast_slice(table)) == fingerprint
            && entries.len() as u64 == section_count
            && entries.iter().all(is_in_bounds);
        let is_verified = checksums.iter().map(|_| AtomicBool::new(false)).collect();
        let checksums = checksums.to_vec();
        is_valid.then_some(Self { bytes, fingerprint, entries, table_offset, checksums, is_verified })
    }

    pub fn find_section(&self, tag: Tag) -> Option<SectionEntry> {
        self.entries.iter().find(|entry| entry.tag == tag).copied()
    }

    /// For sections that have passed [`verify_checksums`](Self::verify_checksums).
    #[inline]
    pub fn read_unverified<T: Pod>(&self, section: SectionEntry) -> &[T] {
        bytemuck::try_cast_slice(&self.bytes[section.start as usize..section.end as usize])
            .unwrap_or_default()
    }

    /// The elements in `range`, or `None` if they are corrupt.
    pub fn read_verified<T: Pod>(&self, section: SectionEntry, range: Range<usize>) -> Option<&[T]> {
        let values = self.read_unverified(section).get(range.clone())?;
        let start = section.start as usize + range.start * size_of::<T>();
        to_blocks(start..start + size_of_val(values)).all(|block| self.verify_block(block)).then_some(values)
    }

    pub fn verify_checksums(&self, section: SectionEntry) -> bool {
        let blocks = to_blocks(section.start as usize..section.end as usize);
        blocks.into_par_iter().all(|block| self.verify_block(block))
    }

    fn verify_block(&self, block: usize) -> bool {
        if !self.is_verified[block].load(Relaxed) {
            let bytes = &self.bytes[block * BLOCK_BYTES..self.table_offset.min((block + 1) * BLOCK_BYTES)];
            self.is_verified[block].store(xxh3_64(bytes) == self.checksums[block], Relaxed);
        }
        self.is_verified[block].load(Relaxed)
    }
}

fn to_blocks(byte_range: Range<usize>) -> Range<usize> {
    byte_range.start / BLOCK_BYTES..byte_range.end.div_ceil(BLOCK_BYTES)
}
