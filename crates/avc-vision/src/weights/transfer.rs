//! A stretch of a file at an address. After a failure it asks again for the rest.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use ureq::tls::{RootCerts, TlsConfig};

/// The pause before each further try. Any progress gives all of them back.
const PAUSES: [Duration; 3] =
    [Duration::from_secs(1), Duration::from_secs(2), Duration::from_secs(4)];
/// A connection that stalls is given up after this long. A slow one just starts anew where it was.
const LONGEST_CONNECTION: Duration = Duration::from_secs(300);

pub(super) struct Transfer {
    url: String,
    token: Option<String>,
    /// The bytes that have not arrived.
    left: Range<u64>,
    body: Option<Box<dyn Read>>,
}

impl Transfer {
    /// The token does not follow a redirect.
    pub(super) fn new(url: &str, token: Option<String>, stretch: Range<u64>) -> Self {
        Self { url: url.to_owned(), token, left: stretch, body: None }
    }

    fn request(&self) -> Result<Box<dyn Read>, ureq::Error> {
        #[allow(
            deprecated,
            reason = "the other provider is slow to build, and these public files are checked by their hash"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(provider);
        let mut request = ureq::get(&self.url)
            .header("Range", format!("bytes={}-{}", self.left.start, self.left.end - 1));
        if let Some(token) = &self.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let request = request
            .config()
            .tls_config(tls.build())
            .timeout_connect(Some(Duration::from_secs(20)))
            .timeout_recv_response(Some(Duration::from_secs(120)))
            .timeout_recv_body(Some(LONGEST_CONNECTION))
            .build();
        let response = request.call()?;
        let is_whole_file = response.status() != ureq::http::StatusCode::PARTIAL_CONTENT;
        let mut body = response.into_body().into_reader();
        if is_whole_file {
            io::copy(&mut body.by_ref().take(self.left.start), &mut io::sink())?;
        }
        Ok(Box::new(body))
    }

    fn try_to_read(&mut self, buffer: &mut [u8]) -> Result<usize, ureq::Error> {
        let mut body = match self.body.take() {
            Some(body) => body,
            None => self.request()?,
        };
        let count = body.read(buffer)?;
        self.left.start += count as u64;
        self.body = Some(body);
        Ok(count)
    }
}

impl Read for Transfer {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut pauses = PAUSES.into_iter();
        loop {
            let cause = match self.try_to_read(buffer) {
                Ok(count) => return Ok(count),
                Err(cause) => cause,
            };
            let is_final = matches!(cause, ureq::Error::StatusCode(status) if status < 500 && ![408, 429].contains(&status));
            match pauses.next().filter(|_| !is_final) {
                Some(pause) => std::thread::sleep(pause),
                None => return Err(io::Error::other(cause)),
            }
        }
    }
}
