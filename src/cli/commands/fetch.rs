//! `tdcs fetch`

use std::path::{Path, PathBuf};

use tdcs::fetch::Manifest;

use crate::cli::error::Result;
use crate::cli::output::{print_message, print_text, run_operation};

/// Download a public corpus, verify its checksum, and print its path
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tdcs fetch                 list the corpora
  tdcs fetch 20news && tdcs 20news.tar.gz")]
pub struct Fetch {
    /// The corpus, or a manifest file ending in .ron [default: list the corpora]
    name: Option<String>,
    /// Where to write it [default: the manifest's file name, in this directory]
    #[arg(short, long, value_name = "FILE", requires = "name")]
    output: Option<PathBuf>,
    /// Download the same file from a mirror
    #[arg(long, requires = "name")]
    url: Option<String>,
}

impl Fetch {
    pub fn run(self) -> Result<()> {
        let Some(name) = &self.name else {
            return Manifest::list_bundled().iter().map(format_manifest).try_for_each(print_text);
        };
        let mut manifest = Manifest::find_by_name(name)?;
        manifest.url = self.url.unwrap_or(manifest.url);
        // Only the last path component, so that a manifest cannot write outside this directory.
        let path =
            self.output.unwrap_or_else(|| Path::new(&manifest.file).file_name().unwrap_or_default().into());
        run_operation(|context| manifest.download_to(&path, context.progress))?;
        print_message(format_manifest(&manifest));
        print_text(path.display())
    }
}

fn format_manifest(Manifest { name, description, credit, .. }: &Manifest) -> String {
    format!("{name}: {description}. Credit: {credit}.")
}
