//! HTTP downloads. Only `fetch` and `embeddings` use the network, and neither sends any text.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use ureq::config::ConfigBuilder;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::typestate::{AgentScope, WithoutBody};
use ureq::{Agent, RequestBuilder};

use crate::error::{Error, FetchError, Result};
use crate::progress::StageProgress;

/// So that an unbounded response cannot fill the disk.
const MAX_DOWNLOAD_BYTES: u64 = 4 << 30;
const BUFFER_BYTES: usize = 1 << 16;

/// `timeout` applies to connecting and to each read.
pub fn configure_agent(timeout: Duration) -> ConfigBuilder<AgentScope> {
    #[allow(deprecated, reason = "a public, checksummed file does not need post-quantum key exchange")]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    // The system's roots, or those of `SSL_CERT_FILE`, include a company proxy's.
    let certificates = rustls_native_certs::load_native_certs().certs;
    let roots = RootCerts::from(certificates.iter().map(|der| Certificate::from_der(der).to_owned()));
    Agent::config_builder()
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(ring).root_certs(roots).build())
        .user_agent(concat!("tdcs/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(timeout))
        .timeout_per_read(Some(timeout))
}

/// Passes the body of the response to `on_chunk`.
pub fn download_chunks(
    request: RequestBuilder<WithoutBody>,
    progress: StageProgress,
    mut on_chunk: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let url = request.uri_ref().map(ToString::to_string).unwrap_or_default();
    let to_error = |reason: String| Error::located(&url, FetchError::DownloadFailed { reason });
    let mut response = request.call().map_err(|error| to_error(error.to_string()))?;
    let total_size = response.body().content_length();
    let mut body = response.body_mut().with_config().limit(MAX_DOWNLOAD_BYTES).reader();
    let mut buffer = vec![0; BUFFER_BYTES];
    let mut size = 0;
    while let count @ 1.. = body.read(&mut buffer).map_err(|error| to_error(error.to_string()))? {
        size += count;
        progress(total_size.map_or(0.0, |total_size| size as f32 / total_size as f32))?;
        on_chunk(&buffer[..count])?;
    }
    Ok(())
}

pub fn format_digest(digest: ring::digest::Digest) -> String {
    digest.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
