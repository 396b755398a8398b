//! A directory with one document a file.

use rayon::prelude::*;

use super::layout::DirectoryLayout;
use super::listing::{FileEntry, Listing, find_document_kind, is_document};
use crate::Result;
use crate::corpus::{options::ReadOptions, pipeline::Producer, read_progress::ReadProgress};

pub fn open_directory(
    name: &str,
    Listing { mut files, mut skipped_paths, .. }: Listing,
    options: &ReadOptions,
    progress: ReadProgress,
) -> Result<Producer> {
    let has_text = |file: &FileEntry| {
        Ok(find_document_kind(&file.name).is_none()
            || is_document(&file.name, |size| file.read_prefix(size))?)
    };
    let mut text_flags = files.par_iter().map(has_text).collect::<Result<Vec<_>>>()?.into_iter();
    skipped_paths.extend(files.extract_if(.., |_| text_flags.next() == Some(false)).map(|file| file.name));
    skipped_paths.sort();
    let paths: Vec<&str> = files.iter().map(|file| &*file.name).collect();
    let layout = DirectoryLayout::new(name, &paths, skipped_paths, options, &progress)?;
    let parse = move |file: FileEntry| layout.parse_file(&file.name, &file.read_bytes()?);
    Ok(Box::new(move |sender| {
        let mut batcher = sender.create_batcher(parse);
        for file in files {
            progress.advance(file.size);
            batcher.push(file.size as usize, file)?;
        }
        batcher.flush()
    }))
}
