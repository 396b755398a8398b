//! The entries of the open screen: the demo, the recent files, and one directory.

use std::fs;
use std::path::{Path, PathBuf};

use super::cursor::Cursor;
use super::format::{format_elapsed, format_path, format_size};
use crate::session::{RecentFiles, Session};

const MAX_RECENT_COUNT: usize = 5;
/// Bounds the time to list a directory that is itself a corpus.
const MAX_LISTED_COUNT: usize = 5000;

#[derive(Clone, PartialEq)]
pub enum PickerTarget {
    Demo,
    /// A session, a model or a corpus, which may be a directory.
    Source(PathBuf),
    /// A directory to list.
    Directory(PathBuf),
}

pub struct PickerEntry {
    /// The heading of the section that this entry begins, or empty.
    pub heading: &'static str,
    pub name: String,
    pub detail: String,
    pub target: PickerTarget,
}

pub struct FilePicker {
    pub directory: PathBuf,
    pub entries: Vec<PickerEntry>,
    pub cursor: Cursor,
    /// The index of the first entry of `directory`.
    pub listing_index: usize,
}

impl FilePicker {
    pub fn new(recent_files: &RecentFiles, directory: PathBuf) -> Self {
        let mut entries = vec![PickerEntry {
            heading: "Try",
            name: "The demo".into(),
            detail: "model-written reports to a city".into(),
            target: PickerTarget::Demo,
        }];
        for (index, path) in recent_files.iter_paths().take(MAX_RECENT_COUNT).enumerate() {
            let heading = if index == 0 { "Recent" } else { "" };
            entries.push(PickerEntry { heading, ..describe_source(format_path(path), path) });
        }
        let listing_index = entries.len();
        let mut picker =
            Self { directory: PathBuf::new(), entries, cursor: Cursor::default(), listing_index };
        picker.list_directory(directory);
        picker
    }

    /// Lists the files before the subdirectories, and omits hidden ones.
    pub fn list_directory(&mut self, directory: PathBuf) {
        self.entries.truncate(self.listing_index);
        let mut add_entry = |name: &str, detail: &str, target| {
            self.entries.push(PickerEntry { heading: "", name: name.into(), detail: detail.into(), target });
        };
        if let Some(parent) = directory.parent() {
            add_entry("../", "", PickerTarget::Directory(parent.into()));
        }
        add_entry("./", "all its files as one corpus", PickerTarget::Source(directory.clone()));
        let children = fs::read_dir(&directory).into_iter().flatten().flatten().take(MAX_LISTED_COUNT);
        let mut children = Vec::from_iter(children.filter_map(|child| describe_child(&child)));
        children.sort_by_cached_key(|entry| {
            (matches!(entry.target, PickerTarget::Directory(_)), entry.name.to_lowercase())
        });
        self.entries.extend(children);
        self.entries[self.listing_index].heading = "Files";
        self.directory = directory;
    }

    pub fn get_selected_target(&self) -> &PickerTarget {
        &self.entries[self.cursor.get_index(self.entries.len())].target
    }
}

fn describe_child(child: &fs::DirEntry) -> Option<PickerEntry> {
    let name = Some(child.file_name().display().to_string()).filter(|name| !name.starts_with('.'))?;
    let path = child.path();
    if !path.is_dir() {
        return Some(describe_source(name, &path));
    }
    let target = PickerTarget::Directory(path);
    Some(PickerEntry { heading: "", name: name + "/", detail: String::new(), target })
}

fn describe_source(name: String, path: &Path) -> PickerEntry {
    let detail = path.metadata().map_or_default(|metadata| {
        let kind = match metadata.len() {
            _ if metadata.is_dir() => "directory".into(),
            _ if Session::is_ron_file(path) => "session".into(),
            byte_count => format_size(byte_count),
        };
        format!("{kind:10}{}", metadata.modified().map_or_default(format_elapsed))
    });
    PickerEntry { heading: "", name, detail, target: PickerTarget::Source(path.into()) }
}
