//! Answers GET requests from this machine's own pages, and no others.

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
const GUARDS: &str = "Content-Security-Policy: default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\nCross-Origin-Opener-Policy: same-origin\r\nX-Content-Type-Options: nosniff\r\nCache-Control: no-store\r\nConnection: close\r\n";

/// A content type and a body.
type Answer = (&'static str, Vec<u8>);

#[derive(Debug)]
pub(super) struct Server {
    address: SocketAddr,
    closing: Arc<AtomicBool>,
    listening: Option<JoinHandle<()>>,
}

impl Server {
    pub(super) fn start(
        port: u16,
        route: impl Fn(&str) -> Option<Answer> + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let (address, closing, route) =
            (listener.local_addr()?, Arc::new(AtomicBool::new(false)), Arc::new(route));
        let is_closing = closing.clone();
        let listening = std::thread::Builder::new().spawn(move || {
            for connection in
                listener.incoming().take_while(|_| !is_closing.load(Ordering::SeqCst)).flatten()
            {
                // Each open connection holds a share of the route.
                if Arc::strong_count(&route) <= MOST_CONNECTIONS {
                    let route = route.clone();
                    _ = std::thread::Builder::new().spawn(move || answer(connection, &*route));
                }
            }
        })?;
        Ok(Self { address, closing, listening: Some(listening) })
    }

    pub(super) fn address(&self) -> SocketAddr {
        self.address
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.closing.store(true, Ordering::SeqCst);
        // A connection wakes the listener, which then frees the port.
        if TcpStream::connect_timeout(&self.address, PATIENCE).is_ok() {
            _ = self.listening.take().map(JoinHandle::join);
        }
    }
}

fn answer(mut connection: TcpStream, route: &impl Fn(&str) -> Option<Answer>) -> io::Result<()> {
    connection.set_read_timeout(Some(PATIENCE))?;
    connection.set_write_timeout(Some(PATIENCE))?;
    let (mut bytes, mut filled) = (vec![0; MOST_REQUEST_BYTES], 0);
    let outcome = loop {
        match connection.read(&mut bytes[filled..])? {
            0 => return Ok(()),
            count => filled += count,
        }
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&bytes[..filled]) {
            Ok(httparse::Status::Partial) => {}
            Ok(_) => break admitted(&request).and_then(|path| route(path).ok_or("404 Not Found")),
            Err(_) => break Err("400 Bad Request"),
        }
    };
    let (status, (kind, body)) = outcome
        .map_or_else(|status| (status, ("text/plain", status.into())), |answer| ("200 OK", answer));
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
    let (host, path) = (
        header("host").unwrap_or_default(),
        request.path.and_then(|path| path.split('?').next()).unwrap_or_default(),
    );
    let is_local = ["localhost", "127.0.0.1"].contains(&host.split(':').next().unwrap_or_default());
    let is_own = header("origin").is_none_or(|origin| origin == format!("http://{host}"))
        && (path == "/"
            || header("sec-fetch-site").is_none_or(|site| site == "same-origin" || site == "none"));
    match request.method {
        _ if !(is_local && is_own) => Err("403 Forbidden"),
        Some("GET") => Ok(path),
        _ => Err("405 Method Not Allowed"),
    }
}
