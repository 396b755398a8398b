//! The Hugging Face cache, and downloads into it, with the layout and variables of `huggingface_hub`.
//!
//! ```text
//! models--OWNER--NAME/refs/main               the commit
//!                     blobs/ETAG              a file, named by its checksum
//!                     snapshots/COMMIT/FILE   a link to the blob, or on Windows the file itself
//! ```

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use ring::digest::{Context, SHA1_FOR_LEGACY_USE_ONLY, SHA256};
use ureq::config::RedirectAuthHeaders;
use ureq::typestate::WithoutBody;
use ureq::{Agent, RequestBuilder};

use crate::error::{EmbeddingError, Error, Result};
use crate::http::{configure_agent, download_chunks, format_digest};
use crate::progress::StageProgress;
use crate::storage::write_atomically;

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_TIMEOUT: Duration = Duration::from_hours(1);
/// A renamed repository redirects before it gives the metadata.
const MAX_METADATA_REDIRECTS: usize = 3;
const SHA1_HEX_LENGTH: usize = 40;
const SHA256_HEX_LENGTH: usize = 64;

pub struct HubRepository {
    name: String,
    directory: PathBuf,
}

struct FileMetadata {
    commit: String,
    etag: String,
}

impl HubRepository {
    /// `None` unless `name` has the form OWNER/MODEL.
    pub fn new(name: &str) -> Option<Self> {
        let is_valid = |part: &str| {
            part.starts_with(|first: char| first.is_ascii_alphanumeric())
                && part
                    .chars()
                    .all(|character| character.is_ascii_alphanumeric() || "-_.".contains(character))
        };
        let (owner, model) =
            name.split_once('/').filter(|(owner, model)| is_valid(owner) && is_valid(model))?;
        let cache = read_path_variable("HF_HUB_CACHE")
            .or_else(|| read_path_variable("HUGGINGFACE_HUB_CACHE"))
            .unwrap_or_else(|| get_home_directory().join("hub"));
        Some(Self { name: name.to_owned(), directory: cache.join(format!("models--{owner}--{model}")) })
    }

    /// The cached snapshot of the main branch, if it has all `files`.
    pub fn find_snapshot(&self, files: &[&str]) -> Option<PathBuf> {
        let commit = fs::read_to_string(self.directory.join("refs").join("main")).ok()?;
        let snapshot = self.directory.join("snapshots").join(commit.trim());
        files.iter().all(|file| snapshot.join(file).is_file()).then_some(snapshot)
    }

    /// Downloads and verifies `files`, and returns their snapshot. `max_wait` limits the wait for metadata.
    pub fn download_snapshot(
        &self,
        files: &[&'static str],
        max_wait: Option<Duration>,
        progress: StageProgress,
    ) -> Result<PathBuf> {
        if is_variable_true("HF_HUB_OFFLINE") {
            return Err(EmbeddingError::Offline.into());
        }
        let timeout = max_wait.unwrap_or_else(|| read_timeout_variable("HF_HUB_ETAG_TIMEOUT"));
        let metadata_agent = configure_agent(timeout).timeout_global(Some(timeout)).max_redirects(0).build();
        let metadata_agent = metadata_agent.new_agent();
        let download_agent = configure_agent(read_timeout_variable("HF_HUB_DOWNLOAD_TIMEOUT"));
        let download_agent = download_agent.redirect_auth_headers(RedirectAuthHeaders::SameHost).build();
        let download_agent = download_agent.new_agent();
        let mut revision = None;
        for &file in files {
            let url = self.build_url(revision.as_deref().unwrap_or("main"), file);
            let FileMetadata { commit, etag } = request_metadata(&metadata_agent, url)
                .map_err(|reason| EmbeddingError::Unavailable { file, reason })?;
            let path = self.directory.join("snapshots").join(&commit).join(file);
            if !path.is_file() {
                let mut bytes = Vec::new();
                let request = add_authorization(download_agent.get(self.build_url(&commit, file)));
                download_chunks(request, progress, |chunk| {
                    bytes.extend_from_slice(chunk);
                    Ok(())
                })?;
                if !matches_etag(&bytes, &etag) {
                    return Err(EmbeddingError::ChecksumMismatch { file, expected: etag }.into());
                }
                self.store_file(&path, &etag, &bytes)?;
            }
            revision = Some(commit);
        }
        let commit = revision.unwrap_or_default();
        write_atomically(&self.directory.join("refs").join("main"), commit.as_bytes())?;
        Ok(self.directory.join("snapshots").join(commit))
    }

    fn build_url(&self, revision: &str, file: &str) -> String {
        format!("{}/{}/resolve/{revision}/{file}", get_endpoint(), self.name)
    }

    fn store_file(&self, path: &Path, etag: &str, bytes: &[u8]) -> Result<()> {
        cfg_select! {
            unix => {
                write_atomically(&self.directory.join("blobs").join(etag), bytes)?;
                fs::create_dir_all(path.parent().unwrap_or(path)).map_err(Error::from_io(path))?;
                // Another process may have made the same link.
                let result = std::os::unix::fs::symlink(Path::new("../../blobs").join(etag), path);
                result.or_else(|error| if path.is_file() { Ok(()) } else { Err(Error::from_io(path)(error)) })
            }
            _ => write_atomically(path, bytes),
        }
    }
}

/// Removes the blob that `path` links to if its content no longer has the checksum in its name.
pub fn remove_corrupt_blob(path: &Path) -> Result<()> {
    let blob = fs::canonicalize(path).map_err(Error::from_io(path))?;
    if let Some(etag) = blob.file_name().and_then(|name| name.to_str()).filter(|name| is_digest(name))
        && !matches_etag(&fs::read(&blob).map_err(Error::from_io(path))?, etag)
    {
        fs::remove_file(&blob).map_err(Error::from_io(&blob))?;
    }
    Ok(())
}

fn request_metadata(agent: &Agent, mut url: String) -> Result<FileMetadata, String> {
    for _ in 0..=MAX_METADATA_REDIRECTS {
        let response = add_authorization(agent.head(&url)).call().map_err(|error| error.to_string())?;
        let get_header = |name: &str| response.headers().get(name)?.to_str().ok();
        // After a redirect to a CDN, `etag` describes the redirect and `x-linked-etag` the file.
        let etag =
            get_header("x-linked-etag").or(get_header("etag").filter(|_| response.status().is_success()));
        let etag = etag.map(|etag| etag.trim_start_matches("W/").trim_matches('"'));
        match (get_header("x-repo-commit"), etag, get_header("location")) {
            // Both become file names, so they must be digests.
            (Some(commit), Some(etag), _) if is_digest(commit) && is_digest(etag) => {
                return Ok(FileMetadata { commit: commit.to_owned(), etag: etag.to_owned() });
            }
            (.., Some(location)) if location.starts_with('/') => url = get_endpoint() + location,
            _ => break,
        }
    }
    Err("the response has no commit or checksum".to_owned())
}

/// The etag of a large file is its SHA-256, and that of a small one is its Git object id.
fn matches_etag(bytes: &[u8], etag: &str) -> bool {
    let mut context = Context::new(&SHA256);
    if etag.len() == SHA1_HEX_LENGTH {
        context = Context::new(&SHA1_FOR_LEGACY_USE_ONLY);
        context.update(format!("blob {}\0", bytes.len()).as_bytes());
    }
    context.update(bytes);
    format_digest(context.finish()).eq_ignore_ascii_case(etag)
}

fn is_digest(text: &str) -> bool {
    [SHA1_HEX_LENGTH, SHA256_HEX_LENGTH].contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn add_authorization(request: RequestBuilder<WithoutBody>) -> RequestBuilder<WithoutBody> {
    let path = read_path_variable("HF_TOKEN_PATH").unwrap_or_else(|| get_home_directory().join("token"));
    let token = env::var("HF_TOKEN").or_else(|_| fs::read_to_string(path)).unwrap_or_default();
    if token.trim().is_empty() || is_variable_true("HF_HUB_DISABLE_IMPLICIT_TOKEN") {
        return request;
    }
    request.header("authorization", format!("Bearer {}", token.trim()))
}

fn get_endpoint() -> String {
    let endpoint = env::var("HF_ENDPOINT").ok().filter(|text| !text.is_empty());
    endpoint.as_deref().unwrap_or(DEFAULT_ENDPOINT).trim_end_matches('/').to_owned()
}

/// `huggingface_hub` uses `~/.cache` on every system.
fn get_home_directory() -> PathBuf {
    read_path_variable("HF_HOME").unwrap_or_else(|| {
        let cache = read_path_variable("XDG_CACHE_HOME");
        cache.unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".cache")).join("huggingface")
    })
}

fn read_path_variable(name: &str) -> Option<PathBuf> {
    let path = PathBuf::from(env::var_os(name).filter(|value| !value.is_empty())?);
    let expanded = path.strip_prefix("~").ok().and_then(|rest| Some(env::home_dir()?.join(rest)));
    Some(expanded.unwrap_or(path))
}

fn read_timeout_variable(name: &str) -> Duration {
    let seconds = env::var(name).ok().and_then(|text| text.trim().parse().ok());
    seconds.map_or(DEFAULT_TIMEOUT, Duration::from_secs).min(MAX_TIMEOUT)
}

fn is_variable_true(name: &str) -> bool {
    env::var(name).is_ok_and(|text| ["1", "ON", "YES", "TRUE"].contains(&text.to_uppercase().as_str()))
}
