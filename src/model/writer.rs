//! Writing the sections of a model file.

use std::io::Write;
use std::path::{Path, PathBuf};

use bytemuck::Pod;

use super::format::{MAGIC, ModelHeader, Section, StringTable};
use crate::storage::container::ContainerWriter;
use crate::storage::ron_file;
use crate::{Error, Result};

pub struct ModelWriter<'a> {
    container: ContainerWriter<&'a mut (dyn Write + Send)>,
    path: PathBuf,
}

impl<'a> ModelWriter<'a> {
    pub fn new(output: &'a mut (dyn Write + Send), path: &Path) -> Result<Self> {
        let container = ContainerWriter::new(output, MAGIC).map_err(Error::from_io(path))?;
        Ok(Self { container, path: path.to_owned() })
    }

    pub fn append<T: Pod>(&mut self, section: Section, values: &[T]) -> Result<()> {
        self.container.append(Section::TAGS[section as usize], values).map_err(Error::from_io(&self.path))
    }

    pub fn write_strings<'s>(
        &mut self,
        table: StringTable,
        list: impl Iterator<Item = &'s str>,
    ) -> Result<()> {
        let mut text = String::new();
        let offsets = compute_offsets(list.inspect(|item| text.push_str(item)).map(str::len));
        self.append(table.bytes, text.as_bytes())?;
        self.append(table.offsets, &offsets)
    }

    pub fn finish(mut self, header: &ModelHeader) -> Result<()> {
        self.append(Section::Header, ron_file::to_text(header).as_bytes())?;
        self.container.finish().map_err(Error::from_io(self.path))
    }
}

/// The prefix sums of `sizes`, from 0 to their total.
pub fn compute_offsets(sizes: impl Iterator<Item = usize>) -> Vec<u64> {
    let mut offsets = vec![0];
    sizes.for_each(|size| offsets.push(offsets[offsets.len() - 1] + size as u64));
    offsets
}
