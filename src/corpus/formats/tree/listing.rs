//! Classifies files as documents, tables or neither, and lists those of a directory.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::corpus::formats::documents::extract::DocumentKind;
use crate::corpus::{encoding, limits, options::Format};
use crate::{Error, Result};

const TEXT_EXTENSIONS: [&str; 4] = ["txt", "text", "md", "markdown"];
pub const HTML_EXTENSIONS: [&str; 3] = ["html", "htm", "xhtml"];
/// Files that are not prose, although their first bytes may look like it.
const SKIPPED_EXTENSIONS: &str = "bak css csv gif gz ini jpeg jpg js json jsonl log mp3 ndjson parquet \
                                  ps py ron rtf sh svg tdcs tmp toml tsv xml yaml yml";
const SYSTEM_FILE_NAMES: [&str; 5] = ["__MACOSX", "Thumbs.db", "desktop.ini", "Icon\r", "_SUCCESS"];

/// Whether an operating system or an editor created the file or directory `name`.
fn is_ignored_file(name: &str) -> bool {
    let is_system_file = SYSTEM_FILE_NAMES.iter().any(|known| known.eq_ignore_ascii_case(name));
    name.starts_with('.') || name.starts_with("~$") || name.ends_with('~') || is_system_file
}

/// An archive entry's `path` as a relative path without `.` or `..`. `None` for an ignored file.
pub fn normalize_entry_path(path: &str) -> Option<String> {
    let parts: Vec<&str> = path.split('/').filter(|part| !matches!(*part, "" | "." | "..")).collect();
    (!parts.iter().any(|part| is_ignored_file(part))).then(|| parts.join("/"))
}

pub fn is_readme_or_license(path: &str) -> bool {
    let stem = path.split('.').next().unwrap_or(path);
    ["readme", "license", "licence"].iter().any(|name| name.eq_ignore_ascii_case(stem))
}

pub fn has_table_extension(path: &str) -> bool {
    !matches!(Format::from_extension(path), None | Some(Format::Lines | Format::Tar | Format::Zip))
}

/// Whether the file at `path` is prose. `read_prefix` is called with a size if the extension does not tell.
pub fn is_document(path: &str, read_prefix: impl FnOnce(u64) -> Result<Vec<u8>>) -> Result<bool> {
    let extension = get_extension(path);
    if TEXT_EXTENSIONS.contains(&&*extension) || HTML_EXTENSIONS.contains(&&*extension) {
        return Ok(true);
    }
    if let Some(kind) = DocumentKind::from_extension(&extension) {
        let bytes = read_prefix(limits::MAX_DOCUMENT_BYTES + 1)?;
        return Ok(limits::check_document_size(bytes.len() as u64).is_ok() && kind.has_text(&bytes));
    }
    let is_skipped = SKIPPED_EXTENSIONS.split(' ').any(|skipped| skipped == extension);
    Ok(!is_skipped && !encoding::is_binary(&read_prefix(encoding::PROBE_BYTES)?))
}

pub fn find_document_kind(path: &str) -> Option<DocumentKind> {
    DocumentKind::from_extension(&get_extension(path))
}

pub fn get_extension(path: &str) -> String {
    Path::new(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The directories in `path`, outermost first.
pub fn split_directories(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit_once('/').into_iter().flat_map(|(parent, _)| parent.split('/'))
}

pub fn read_prefix(reader: impl Read, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(max_bytes).read_to_end(&mut bytes).map(|_| bytes)
}

/// The files of a directory, sorted by name.
pub struct Listing {
    pub files: Vec<FileEntry>,
    /// Whether `files` are the shards of one table, not single documents.
    pub is_sharded: bool,
    pub skipped_paths: Vec<String>,
}

pub struct FileEntry {
    /// The path relative to the corpus, with `/` on every system.
    pub name: String,
    pub path: PathBuf,
    pub size: u64,
}

impl FileEntry {
    pub fn read_bytes(&self) -> Result<Vec<u8>> {
        fs::read(&self.path).map_err(Error::from_io(&self.path))
    }

    pub fn read_prefix(&self, max_bytes: u64) -> Result<Vec<u8>> {
        File::open(&self.path)
            .and_then(|file| read_prefix(file, max_bytes))
            .map_err(Error::from_io(&self.path))
    }
}

/// The documents under `root` or, if it has none beyond a README or a license, its tables.
pub fn list_directory(root: &Path) -> Result<Listing> {
    let to_error =
        |error: walkdir::Error| Error::from_io(error.path().unwrap_or(root).to_owned())(error.into());
    let walk = WalkDir::new(root).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    let get_name = |path: &Path| {
        let parts = path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.to_string_lossy());
        parts.collect::<Vec<_>>().join("/")
    };
    let mut documents = Vec::new();
    let mut tables = Vec::new();
    let mut skipped_paths = Vec::new();
    for entry in walk.filter_entry(|entry| !is_ignored_file(&entry.file_name().to_string_lossy())) {
        let entry = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            // A dangling or cyclic symbolic link.
            Err(error) if error.depth() > 0 && error.path().is_some_and(Path::is_symlink) => {
                skipped_paths.extend(error.path().map(get_name));
                continue;
            }
            entry => entry.map_err(to_error)?,
        };
        let metadata = entry.metadata().map_err(to_error)?;
        let file = FileEntry { name: get_name(entry.path()), path: entry.into_path(), size: metadata.len() };
        if metadata.is_file() && has_table_extension(&file.name) {
            tables.push(file);
        } else if metadata.is_file() && find_document_kind(&file.name).is_some() {
            // Whether it has text is found when the directory is opened, because that is slow.
            documents.push(file);
        } else if metadata.is_file() && is_document(&file.name, |size| file.read_prefix(size))? {
            limits::check_document_size(file.size)
                .map_err(|cause| Error::located(file.path.display(), cause))?;
            documents.push(file);
        } else {
            skipped_paths.push(file.name);
        }
    }
    // A PDF or Word file beside tables is usually their documentation.
    let mut contents = documents.iter().filter(|file| !is_readme_or_license(&file.name));
    let is_sharded = !tables.is_empty()
        && contents.clone().count() <= tables.len()
        && contents.all(|file| find_document_kind(&file.name).is_some());
    skipped_paths.extend(if is_sharded { &documents } else { &tables }.iter().map(|file| file.name.clone()));
    Ok(Listing { files: if is_sharded { tables } else { documents }, is_sharded, skipped_paths })
}
