//! A local HTTP server that plays a script and keeps what it was sent.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

/// What the server does with one request.
#[derive(Debug, Clone)]
pub enum Scripted {
    Reply {
        status: u16,
        headers: String,
        body: Vec<u8>,
    },
    /// Keeps the connection open and says nothing.
    Silence,
    HangUp,
}

impl Scripted {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self::Reply { status, headers: String::new(), body: body.into() }
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        if let Self::Reply { headers, .. } = &mut self {
            headers.push_str(&format!("{name}: {value}\r\n"));
        }
        self
    }
}

#[derive(Debug, Clone)]
pub struct Received {
    pub path: String,
    /// By name in small letters.
    pub headers: BTreeMap<String, String>,
    pub body: String,
}

pub struct MockServer {
    address: SocketAddr,
    received: Arc<Mutex<Vec<Received>>>,
}

impl MockServer {
    /// Listens on a free loopback port until the tests end. It hangs up on requests past the end of the script.
    pub fn start(script: impl IntoIterator<Item = Scripted>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
        let server = Self { address: listener.local_addr().expect("a bound port"), received: Arc::default() };
        let (mut script, received) = (Vec::from_iter(script).into_iter(), server.received.clone());
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let Ok(request) = read_request(&stream) else { continue };
                received.lock().unwrap().push(request);
                let scripted = script.next().unwrap_or(Scripted::HangUp);
                thread::spawn(move || play(scripted, stream));
            }
        });
        server
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().unwrap().clone()
    }
}

fn read_request(stream: &TcpStream) -> io::Result<Received> {
    let mut reader = BufReader::new(stream);
    let mut head = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let path = head.next().and_then(|line| Some(line.split(' ').nth(1)?.to_owned())).unwrap_or_default();
    let headers: BTreeMap<_, _> = head
        .filter_map(|line| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned())))
        .collect();
    let length = headers.get("content-length").and_then(|length| length.parse().ok()).unwrap_or(0);
    Ok(Received { path, headers, body: io::read_to_string(reader.take(length))? })
}

fn play(scripted: Scripted, mut stream: TcpStream) -> io::Result<()> {
    match scripted {
        Scripted::Reply { status, headers, body } => {
            let length = body.len();
            write!(
                stream,
                "HTTP/1.1 {status} Scripted\r\n{headers}content-length: {length}\r\nconnection: close\r\n\r\n"
            )?;
            stream.write_all(&body)
        }
        Scripted::Silence => io::copy(&mut stream, &mut io::sink()).map(drop),
        Scripted::HangUp => Ok(()),
    }
}
