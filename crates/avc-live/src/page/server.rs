//! Answers GET requests from this machine's own pages that know the secret, and no others.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

const MOST_CONNECTIONS: usize = 64;
const MOST_REQUEST_BYTES: usize = 64 << 10;
const PATIENCE: Duration = Duration::from_secs(3);
/// The page loads nothing from elsewhere, and no other site may frame it or embed its answers.
const GUARDS: &str = "\
    Content-Security-Policy: default-src 'none'; script-src 'self'; connect-src 'self'; \
        style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    Cross-Origin-Opener-Policy: same-origin\r\n\
    Referrer-Policy: no-referrer\r\n\
X-Content-Type-Options: nosniff\r\n\
    Cache-Control: no-store\r\n\
    Connection: close\r\n";

/// A content type and a body.
pub(super) type Answer = (&'static str, Vec<u8>);

#[derive(Debug)]
pub(super) struct Server {
    address: SocketAddr,
    /// What each path starts with. Other users of the machine can reach the port too.
    secret: String,
    closing: Arc<AtomicBool>,
    listening: Option<JoinHandle<()>>,
}

impl Server {
    pub(super) fn start(
        port: u16,
        route: impl Fn(&str) -> Option<Answer> + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let address = listener.local_addr()?;
        let closing = Arc::new(AtomicBool::new(false));
        let secret = format!("/{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?);
        let known = secret.clone();
        let route = Arc::new(move |path: &str| {
            let path = after_secret(path, &known).ok_or("403 Forbidden")?;
            route(path).ok_or("404 Not Found")
        });
        let is_closing = closing.clone();
        let listening = std::thread::Builder::new().spawn(move || {
            for connection in listener.incoming() {
                if is_closing.load(Ordering::SeqCst) {
                    break;
                }
                let Ok(connection) = connection else { continue };
                // Each open connection holds a share of the route.
                if Arc::strong_count(&route) <= MOST_CONNECTIONS {
                    let route = route.clone();
                    _ = std::thread::Builder::new().spawn(move || answer(connection, &*route));
                }
            }
        })?;
        Ok(Self { address, secret, closing, listening: Some(listening) })
    }

    pub(super) fn address(&self) -> String {
        format!("{}{}/", self.address, self.secret)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.closing.store(true, Ordering::SeqCst);
        // A connection wakes the listener, which then frees the port.
        let is_woken = TcpStream::connect_timeout(&self.address, PATIENCE).is_ok();
        if is_woken && let Some(listening) = self.listening.take() {
            _ = listening.join();
        }
    }
}

/// The rest of a path that starts with it. The time that this takes does not tell how much of it was right.
fn after_secret<'a>(path: &'a str, secret: &str) -> Option<&'a str> {
    let (start, rest) = path.split_at_checked(secret.len())?;
    let difference = start.bytes().zip(secret.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
    (difference == 0).then_some(rest)
}

fn answer(
    mut connection: TcpStream,
    route: &impl Fn(&str) -> Result<Answer, &'static str>,
) -> io::Result<()> {
    connection.set_read_timeout(Some(PATIENCE))?;
    connection.set_write_timeout(Some(PATIENCE))?;
    let mut bytes = vec![0; MOST_REQUEST_BYTES];
    let mut filled = 0;
    let outcome = loop {
        match connection.read(&mut bytes[filled..])? {
            0 => return Ok(()),
            count => filled += count,
        }
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&bytes[..filled]) {
            Ok(httparse::Status::Partial) => {}
            Ok(_) => break admitted(&request).and_then(route),
            Err(_) => break Err("400 Bad Request"),
        }
    };
    let (status, kind, body) = match outcome {
        Ok((kind, body)) => ("200 OK", kind, body),
        Err(status) => (status, "text/plain", status.into()),
    };
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\n{GUARDS}\r\n",
        body.len()
    );
    connection.write_all(&[head.into_bytes(), body].concat())
}

/// The path. A foreign `Host` means that another site's name was pointed at this machine; any port will
/// do, for SSH tunnels. Another site may link to the page, but not ask for what it shows.
fn admitted<'a>(request: &httparse::Request<'_, 'a>) -> Result<&'a str, &'static str> {
    let header = |name: &str| {
        request
            .headers
            .iter()
            .find(|header| header.name.eq_ignore_ascii_case(name))
            .map(|header| String::from_utf8_lossy(header.value).to_lowercase())
    };
    let host = header("host").unwrap_or_default();
    let path = request.path.and_then(|path| path.split('?').next()).unwrap_or_default();
    let host_name = host.split(':').next().unwrap_or_default();
    let is_local = ["localhost", "127.0.0.1"].contains(&host_name);
    let is_own_origin = header("origin").is_none_or(|origin| origin == format!("http://{host}"));
    let is_own_site =
        header("sec-fetch-site").is_none_or(|site| site == "same-origin" || site == "none");
    let is_allowed = is_local && is_own_origin && (path.ends_with('/') || is_own_site);
    if !is_allowed {
        return Err("403 Forbidden");
    }
    if request.method != Some("GET") {
        return Err("405 Method Not Allowed");
    }
    Ok(path)
}
