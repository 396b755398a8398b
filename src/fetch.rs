//! Downloads of public corpora.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use std::time::Duration;

use ring::digest::{Context, SHA256};
use serde::Deserialize;

use crate::error::{Error, FetchError, Result};
use crate::http::{configure_agent, download_chunks, format_digest};
use crate::progress::Progress;
use crate::storage::AtomicFile;
use crate::storage::ron_file::{self, Version};

const BUNDLED_MANIFESTS: [&str; 1] = [include_str!("../corpora/20news.ron")];

/// Applies to connecting and to each read.
const HTTP_TIMEOUT: Duration = Duration::from_secs(30);

/// The URL, checksum and credit of a public corpus.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    #[serde(rename = "version")]
    _version: Version<1>,
    /// The name by which it is requested.
    pub name: String,
    /// What it contains.
    #[serde(rename = "about")]
    pub description: String,
    /// Who collected and labeled it.
    pub credit: String,
    /// Where to download it. It must be a file that the corpus reader opens as it is.
    pub url: String,
    /// The file's SHA-256, in hex.
    pub sha256: String,
    /// The name to save it under.
    pub file: String,
}

impl Manifest {
    /// The manifests that are compiled into the program.
    pub fn list_bundled() -> Vec<Self> {
        let parse =
            |text| ron_file::from_text(text, Path::new("corpora")).expect("bundled manifests are valid");
        BUNDLED_MANIFESTS.into_iter().map(parse).collect()
    }

    /// The bundled manifest of this name, or the one in the file of this name if it ends in `.ron`.
    pub fn find_by_name(name: &str) -> Result<Self> {
        if name.ends_with(".ron") {
            return ron_file::load(Path::new(name));
        }
        let manifests = Self::list_bundled();
        let manifest = manifests.iter().find(|manifest| manifest.name.eq_ignore_ascii_case(name));
        manifest.cloned().ok_or_else(|| {
            let available = manifests.iter().map(|manifest| manifest.name.clone()).collect();
            FetchError::UnknownCorpus { name: name.to_owned(), available }.into()
        })
    }

    /// Downloads the corpus to `path`, which appears only once it is complete and its checksum matches.
    /// If `path` exists it is verified instead, and never overwritten.
    pub fn download_to(&self, path: &Path, progress: Progress) -> Result<()> {
        if path.exists() {
            return self.verify_file(path);
        }
        let mut file = AtomicFile::create(path)?;
        let mut digest = Context::new(&SHA256);
        let request = configure_agent(HTTP_TIMEOUT).build().new_agent().get(&self.url);
        download_chunks(request, &|fraction| progress("Downloading", fraction), |chunk| {
            digest.update(chunk);
            file.write_all(chunk).map_err(Error::from_io(path))
        })?;
        let actual = format_digest(digest.finish());
        if !actual.eq_ignore_ascii_case(&self.sha256) {
            let expected = self.sha256.clone();
            return Err(Error::located(&self.url, FetchError::ChecksumMismatch { expected, actual }));
        }
        file.commit()
    }

    fn verify_file(&self, path: &Path) -> Result<()> {
        if path.is_file() && hash_file(path).map_err(Error::from_io(path))?.eq_ignore_ascii_case(&self.sha256)
        {
            return Ok(());
        }
        Err(Error::located(path.display(), FetchError::FileExists { corpus_name: self.name.clone() }))
    }
}

fn hash_file(path: &Path) -> std::io::Result<String> {
    let mut reader = BufReader::new(File::open(path)?);
    let mut digest = Context::new(&SHA256);
    while let chunk @ [_, ..] = reader.fill_buf()? {
        digest.update(chunk);
        let size = chunk.len();
        reader.consume(size);
    }
    Ok(format_digest(digest.finish()))
}
