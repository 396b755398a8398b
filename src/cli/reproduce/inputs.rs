//! The experiments' inputs.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use tdcs::Error;
use tdcs::eval::Trial;
use tdcs::model::Space;
use tdcs::operations::ResolvedSource;
use tdcs::topic::{Definition, Distiller, Method};

use crate::cli::error::{CliError, Result};
use crate::cli::output::run_operation;

/// A directory with corpora/ and trials/, and the models distillers from it so far.
pub struct Inputs {
    path: PathBuf,
    max_trials_per_label: usize,
    distillers: HashMap<(&'static str, Space), Distiller>,
}

impl Inputs {
    pub fn new(path: PathBuf, max_trials_per_label: usize) -> Self {
        Self { path, max_trials_per_label, distillers: HashMap::new() }
    }

    pub fn open_distiller(&mut self, corpus: &'static str, space: Space) -> Result<&Distiller> {
        if !self.distillers.contains_key(&(corpus, space)) {
            let mut resolved = ResolvedSource::from_path(&self.find_entry("corpora", corpus)?)?;
            resolved.source.options.space = space;
            self.distillers
                .insert((corpus, space), run_operation(|context| resolved.open_distiller(context))?);
        }
        Ok(&self.distillers[&(corpus, space)])
    }

    pub fn load_trials(&self, name: &str) -> Result<Vec<Trial>> {
        let mut trials = Trial::load_all(&self.find_entry("trials", name)?)?;
        let mut counts = HashMap::new();
        trials.retain(|trial| {
            *counts.entry(trial.label.clone()).and_modify(|count| *count += 1).or_insert(1)
                <= self.max_trials_per_label
        });
        Ok(trials)
    }

    /// The entry of `subdirectory` that is called `name`, with any extensions.
    fn find_entry(&self, subdirectory: &str, name: &str) -> Result<PathBuf> {
        let directory = self.path.join(subdirectory);
        let entries = fs::read_dir(&directory).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
        let paths = entries.map_err(Error::from_io(&directory))?.into_iter().map(|entry| entry.path());
        let path = paths.filter(|path| path.file_prefix().is_some_and(|prefix| prefix == name)).min();
        path.ok_or_else(|| CliError::MissingInput { directory, name: name.to_owned() })
    }
}

/// A method's default settings. As in the paper, film reviews get 0/1 weights.
pub fn build_settings(corpus: &str, method: Method) -> Definition {
    Definition { method, binary: corpus == "movies", ..Definition::default() }
}
