//! A tar archive. It is read twice, since which directories are labels depends on all the paths.

use std::io::{self, BufReader, Cursor, Read};

use foldhash::HashMap;
use tar::{Archive, Entry};

use super::{layout::ArchivedFile, layout::DirectoryLayout, listing};
use crate::corpus::stream::{BoxedReader, Stream, convert_read_error};
use crate::corpus::{formats::buffered, input::Input, limits, options::ReadOptions};
use crate::corpus::{pipeline::Producer, read_progress::ReadProgress};
use crate::{Error, Result};

const BUFFER_BYTES: usize = 1 << 16;

pub fn open_tar(
    input: &Input,
    stream: Stream,
    options: &ReadOptions,
    progress: &ReadProgress,
) -> Result<Producer> {
    let name = stream.name.clone();
    let first_pass: BoxedReader;
    let second_pass: BoxedReader = if matches!(input, Input::Path(path) if path.is_file()) {
        first_pass = Stream::open(input, &ReadProgress::default())?.into_reader();
        stream.into_reader()
    } else {
        let bytes = buffered::read_all(input, stream)?;
        first_pass = Box::new(Cursor::new(bytes.clone()));
        Box::new(Cursor::new(bytes))
    };
    let mut document_paths = Vec::new();
    let mut links_by_document = HashMap::<String, Vec<String>>::default();
    let mut skipped_paths = Vec::new();
    for_each_entry(&name, first_pass, |path, entry| {
        let entry_type = entry.header().entry_type();
        let target = entry.link_name_bytes().filter(|_| entry_type.is_hard_link());
        let target =
            target.and_then(|target| listing::normalize_entry_path(&String::from_utf8_lossy(&target)));
        // A hard link has no content of its own, and follows its target.
        if let Some(links) = target.and_then(|target| links_by_document.get_mut(&target)) {
            links.push(path.clone());
            document_paths.push(path);
        } else if entry_type.is_file() && listing::is_document(&path, |size| read_entry(&name, entry, size))?
        {
            let locate_error = |cause| Error::located(format!("{name}, {path}"), cause);
            limits::check_document_size(entry.size()).map_err(locate_error)?;
            links_by_document.entry(path.clone()).or_default();
            document_paths.push(path);
        } else {
            skipped_paths.push(path);
        }
        Ok(())
    })?;
    let paths: Vec<&str> = document_paths.iter().map(String::as_str).collect();
    let layout = DirectoryLayout::new(&name, &paths, skipped_paths, options, progress)?;
    let progress = progress.clone();
    Ok(Box::new(move |sender| {
        let mut linked_size = 0;
        let mut batcher =
            sender.create_batcher(move |ArchivedFile { path, bytes }| layout.parse_file(&path, &bytes));
        for_each_entry(&name, second_pass, |path, entry| {
            let is_file = entry.header().entry_type().is_file();
            let Some(links) = links_by_document.get_mut(&path).filter(|_| is_file) else { return Ok(()) };
            let bytes = read_entry(&name, entry, limits::MAX_DOCUMENT_BYTES)?;
            for path in links.drain(..) {
                linked_size += bytes.len() as u64;
                limits::check_decompressed_size(&name, linked_size, progress.get_position())?;
                batcher.push(bytes.len(), ArchivedFile { path, bytes: bytes.clone() })?;
            }
            batcher.push(bytes.len(), ArchivedFile { path, bytes })
        })?;
        batcher.flush()
    }))
}

/// Visits all entries except directories and ignored files.
fn for_each_entry(
    name: &str,
    reader: BoxedReader,
    mut visit: impl FnMut(String, &mut Entry<'_, BufReader<BoxedReader>>) -> Result<()>,
) -> Result<()> {
    let mut archive = Archive::new(BufReader::with_capacity(BUFFER_BYTES, reader));
    for entry in archive.entries().map_err(convert_read_error(name))? {
        let mut entry = entry.map_err(convert_read_error(name))?;
        let path = listing::normalize_entry_path(&String::from_utf8_lossy(&entry.path_bytes()));
        let entry_type = entry.header().entry_type();
        if let Some(path) = path.filter(|_| !entry_type.is_dir() && !entry_type.is_pax_global_extensions()) {
            visit(path, &mut entry)?;
        }
    }
    // gzip verifies its checksum only at the end of the stream.
    io::copy(&mut archive.into_inner(), &mut io::sink()).map(drop).map_err(convert_read_error(name))
}

fn read_entry(name: &str, entry: &mut Entry<'_, impl Read>, max_bytes: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(entry.size().min(max_bytes) as usize);
    entry.take(max_bytes).read_to_end(&mut bytes).map(|_| bytes).map_err(convert_read_error(name))
}
