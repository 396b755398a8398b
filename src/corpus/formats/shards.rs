//! One table in many files, as Spark and other exporters write it.

use super::file::open_file;
use super::tree::listing::{FileEntry, Listing, split_directories};
use crate::Result;
use crate::corpus::pipeline::Producer;
use crate::corpus::{
    input::Input, opened_input::OpenedInput, options::ReadOptions, read_progress::ReadProgress,
};

/// Reads the files sequentially. Only one is open at a time.
pub fn open_shards(
    name: &str,
    Listing { files, mut skipped_paths, .. }: Listing,
    options: &ReadOptions,
    progress: ReadProgress,
) -> Result<OpenedInput> {
    let partition =
        files.iter().flat_map(|file| split_directories(&file.name)).find(|name| name.contains('='));
    if let Some(partition) = partition {
        skipped_paths.insert(0, format!("the column in the directory name {partition}"));
    }
    progress.report_skipped(name, &skipped_paths, "only tables are read");

    // Opened eagerly, so that a column error occurs at the same stage as for a single file. Spark writes
    // an empty first shard.
    let mut options = options.clone();
    let mut files = files.into_iter();
    let (first_file, first_shard) = loop {
        let Some(file) = files.next() else { return Ok(OpenedInput::create_empty()) };
        let shard = open_shard(&file, &options, &[])?;
        if !shard.description.format.is_empty() {
            break (file, shard);
        }
    };
    let OpenedInput { producer, description, has_dynamic_schema } = first_shard;
    if description.is_headerless {
        options.no_header = true;
        options.text.clone_from(&description.text_columns);
    }
    let mut known_columns = description.columns.clone();
    known_columns.retain(|column| !column.contains('.'));
    let mut first_producer = Some(producer);
    let producer: Producer = Box::new(move |sender| {
        for file in [first_file].into_iter().chain(files) {
            sender.shard_name = Some(file.name.as_str().into());
            let open_next = || open_shard(&file, &options, &known_columns).map(|shard| shard.producer);
            first_producer.take().map_or_else(open_next, Ok)?(sender)?;
            progress.advance(file.size);
        }
        Ok(())
    });
    Ok(OpenedInput { producer, description, has_dynamic_schema })
}

fn open_shard(file: &FileEntry, options: &ReadOptions, known_columns: &[String]) -> Result<OpenedInput> {
    open_file(&Input::Path(file.path.clone()), options, known_columns, ReadProgress::default())
}
