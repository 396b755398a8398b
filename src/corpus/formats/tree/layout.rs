//! Derives the id, label and split of a file from its path.

use encoding_rs::Encoding;
use serde_json::Value;

use super::listing::{self, is_readme_or_license, split_directories};
use crate::corpus::{cell::Cell, document::Document, encoding, formats::html, location::SourceLocation};
use crate::corpus::{options::ReadOptions, read_progress::ReadProgress, schema::Schema, split::Split};
use crate::error::{CorpusError, Error, Result};

/// Builds documents from the files of one tree, whose paths are separated by `/`.
pub struct DirectoryLayout {
    corpus_name: String,
    schema: Schema,
    encoding: Option<&'static Encoding>,
    /// The number of outer directories that all paths share, which are neither labels nor splits.
    prefix_depth: usize,
    has_split_directories: bool,
    has_directories: bool,
}

/// A file that has been read from an archive.
pub struct ArchivedFile {
    pub path: String,
    pub bytes: Vec<u8>,
}

impl DirectoryLayout {
    /// Infers the layout from the `paths` of all documents, and reports the `skipped_paths`.
    pub fn new(
        name: &str,
        paths: &[&str],
        mut skipped_paths: Vec<String>,
        options: &ReadOptions,
        progress: &ReadProgress,
    ) -> Result<Self> {
        if let Some(table) = skipped_paths.iter().find(|path| listing::has_table_extension(path))
            && paths.iter().all(|path| is_readme_or_license(path.rsplit('/').next().unwrap_or(path)))
        {
            return Err(Error::located(name, CorpusError::ArchivedTables { example: table.clone() }));
        }
        let Some(first_path) = paths.first() else {
            let example = skipped_paths.into_iter().next();
            return Err(Error::located(name, CorpusError::NoDocumentFiles { example }));
        };
        let is_shared = |&(depth, directory): &(usize, &str)| {
            Split::from_name(directory).is_none()
                && paths.iter().all(|path| split_directories(path).nth(depth) == Some(directory))
        };
        let prefix_depth = split_directories(first_path).enumerate().take_while(is_shared).count();
        let mut top_directories = paths.iter().filter_map(|path| split_directories(path).nth(prefix_depth));
        let layout = Self {
            corpus_name: name.to_owned(),
            schema: Schema::from_fixed_columns(name, &["id", "label", "split", "text"], options)?,
            encoding: encoding::resolve_encoding(options)?,
            prefix_depth,
            has_split_directories: top_directories.clone().all(|directory| parse_split(directory).is_some()),
            has_directories: top_directories.next().is_some(),
        };
        skipped_paths
            .extend(paths.iter().filter(|path| layout.is_metadata(path)).map(|&path| path.to_owned()));
        progress.report_skipped(
            name,
            &skipped_paths,
            "not documents, or scanned, corrupt or password-protected",
        );
        Ok(layout)
    }

    fn strip_prefix<'a>(&self, path: &'a str) -> &'a str {
        path.splitn(self.prefix_depth + 1, '/').last().unwrap_or(path)
    }

    /// Whether `path` is a README or a license beside the directories of documents.
    fn is_metadata(&self, path: &str) -> bool {
        self.has_directories && is_readme_or_license(self.strip_prefix(path))
    }

    fn extract_text(&self, path: &str, bytes: &[u8]) -> Result<String, CorpusError> {
        if let Some(kind) = listing::find_document_kind(path) {
            return Ok(kind.extract_parts(bytes)?.join(kind.get_part_separator()));
        }
        let text =
            encoding::decode_file(bytes, self.encoding.or_else(|| html::find_declared_encoding(bytes)))?;
        let is_html =
            listing::HTML_EXTENSIONS.contains(&&*listing::get_extension(path)) || html::is_html(&text);
        Ok(if is_html { html::extract_text(&text) } else { text.into_owned() })
    }

    pub fn parse_file(&self, path: &str, bytes: &[u8]) -> Result<Option<Document>> {
        if self.is_metadata(path) {
            return Ok(None);
        }
        let location = SourceLocation::File(path.into());
        let locate_error = |cause| location.locate_error(&self.corpus_name, cause);
        let text = self.extract_text(path, bytes).map_err(locate_error)?;

        let id = self.strip_prefix(path);
        let mut directories = split_directories(id);
        let split = if self.has_split_directories { directories.next().and_then(parse_split) } else { None };
        let labels = Value::from_iter(directories.next());
        let values = [id.into(), labels, split.map(Split::as_str).into(), text.into()];
        let cells = values.into_iter().enumerate().map(|(column, value)| Cell { column, value }).collect();
        self.schema.build_document(cells, &location).map(Some).map_err(locate_error)
    }
}

/// The split that a directory such as `test` or `20news-bydate-train` denotes.
fn parse_split(directory: &str) -> Option<Split> {
    directory.rsplit(['-', '_', '.', ' ']).next().and_then(Split::from_name)
}
