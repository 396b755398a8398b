//! A zip file: a workbook, or one document a file.

use std::io::{self, Cursor, Read};

use bytes::Bytes;

use super::{layout::ArchivedFile, layout::DirectoryLayout, listing};
use crate::corpus::formats::documents::{extract::DocumentKind, reader::open_document};
use crate::corpus::{formats::xlsx, limits, options::ReadOptions};
use crate::corpus::{opened_input::OpenedInput, read_progress::ReadProgress};
use crate::error::{CorpusError, Error, Result};

const SIZE_CHECK_INTERVAL_BYTES: u64 = 1 << 20;

type Archive = zip::ZipArchive<Cursor<Bytes>>;

struct ZipEntry {
    index: usize,
    path: String,
    size: u64,
}

pub fn open_zip(
    name: &str,
    data: Bytes,
    options: &ReadOptions,
    progress: ReadProgress,
) -> Result<OpenedInput> {
    if data.is_empty() {
        return Ok(OpenedInput::create_empty());
    }
    let mut archive = Archive::new(Cursor::new(data.clone())).map_err(|error| to_error(name, error))?;
    let entries = list_entries(name, &mut archive, data.len() as u64)?;
    let has_entry = |path: &str| entries.iter().any(|entry| entry.path.to_lowercase() == path);
    if has_entry("xl/workbook.xml") {
        return xlsx::open_xlsx(name, data, options, progress);
    }
    if has_entry("word/document.xml") || has_entry("word/document2.xml") {
        return open_document(name, DocumentKind::Word, &data, options);
    }
    if has_entry("[content_types].xml") || has_entry("mimetype") {
        let format = "an office document or an e-book, not an Excel or Word file";
        let remedy = "save it as .xlsx, .docx, CSV or text";
        return Err(Error::located(name, CorpusError::UnsupportedFormat { format, remedy }));
    }
    let mut documents = Vec::new();
    let mut skipped_paths = Vec::new();
    for entry in entries {
        if listing::is_document(&entry.path, |size| read_entry(name, &mut archive, entry.index, size))? {
            let locate_error = |cause| Error::located(format!("{name}, {}", entry.path), cause);
            limits::check_document_size(entry.size).map_err(locate_error)?;
            documents.push(entry);
        } else {
            skipped_paths.push(entry.path);
        }
    }
    let paths: Vec<&str> = documents.iter().map(|entry| &*entry.path).collect();
    let layout = DirectoryLayout::new(name, &paths, skipped_paths, options, &progress)?;
    let name = name.to_owned();

    progress.reset(documents.iter().map(|entry| entry.size).sum());
    Ok(OpenedInput::from_format(
        "zip archive",
        Box::new(move |sender| {
            let mut batcher =
                sender.create_batcher(move |ArchivedFile { path, bytes }| layout.parse_file(&path, &bytes));
            for ZipEntry { index, path, size } in documents {
                progress.advance(size);
                let bytes = read_entry(&name, &mut archive, index, size)?;
                batcher.push(size as usize, ArchivedFile { path, bytes })?;
            }
            batcher.flush()
        }),
    ))
}

fn to_error(name: &str, reason: impl ToString) -> Error {
    let format = "workbook or zip file";
    let remedy = "save it again, without a password";
    Error::located(name, CorpusError::CorruptFile { format, reason: reason.to_string(), remedy })
}

/// Omits ignored files. Each entry is decompressed and discarded, since a zip file may understate its sizes.
fn list_entries(name: &str, archive: &mut Archive, compressed_size: u64) -> Result<Vec<ZipEntry>> {
    let mut entries = Vec::new();
    let mut total_size = 0;
    for index in 0..archive.len() {
        let mut file = archive.by_index(index).map_err(|error| to_error(name, error))?;
        let mut size = 0;
        while let count @ 1.. = io::copy(&mut (&mut file).take(SIZE_CHECK_INTERVAL_BYTES), &mut io::sink())
            .map_err(|error| to_error(name, error))?
        {
            size += count;
            limits::check_decompressed_size(name, total_size + size, compressed_size)?;
        }
        total_size += size;
        // Some Windows programs write their own separator.
        let path = file.name().map_err(|error| to_error(name, error))?.replace('\\', "/");
        if !path.ends_with('/') && !file.is_symlink() {
            entries.extend(listing::normalize_entry_path(&path).map(|path| ZipEntry { index, path, size }));
        }
    }
    Ok(entries)
}

fn read_entry(name: &str, archive: &mut Archive, index: usize, max_bytes: u64) -> Result<Vec<u8>> {
    let file = archive.by_index(index).map_err(|error| to_error(name, error))?;
    listing::read_prefix(file, max_bytes).map_err(|error| to_error(name, error))
}
