//! Accepts connections and speaks HTTP/1.1 on them.

use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use lifejar_protocol::{ErrorCode, Refusal};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::Semaphore;

use crate::app::App;
use crate::guard::{Connection, Gate};
use crate::metrics::METRICS;

/// For a connection's first byte, a request's headers, and the wait between two requests.
const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
/// The same for a proxy. Balancers reuse a connection that has been idle for up to 60 s, and answer 502 if it closes then.
const PROXY_HEADER_TIMEOUT: Duration = Duration::from_secs(75);
const LONGEST_HEADERS: usize = 64 << 10;

/// How long the rest of a refused upload is read and thrown away. Closing on unread input resets the connection, and a
/// client that sends all before it reads would see that in place of the refusal.
const LINGER: Duration = Duration::from_secs(5);

/// How many new connections are served in one round of the scheduler.
static NEWCOMERS: Semaphore = Semaphore::const_new(32);

pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    // On Windows this would let a second server take a port that is in use.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(4096)
}

/// Serves until shutdown.
pub async fn serve(listener: TcpListener, app: Arc<App>) {
    let gate = Gate::new(&app.limits);
    let router = super::router(app.clone());
    while let Some(accepted) = app.shutdown.run_until_cancelled(listener.accept()).await {
        let (socket, peer) = match accepted {
            Ok((socket, peer)) => (socket, peer.ip()),
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            }
        };
        match gate.admit(peer, &app.limiter, &app.proxies) {
            Ok(connection) => drop(app.connections.spawn(receive(socket, connection, router.clone(), app.clone()))),
            Err(refusal) => turn_away(&socket, &refusal),
        }
    }
}

/// Answers without waiting for the request, since waiting would take the very descriptor that is lacking.
fn turn_away(socket: &TcpStream, refusal: &Refusal) {
    METRICS.refused(refusal);
    let status =
        if refusal.code == ErrorCode::RateLimited { "429 Too Many Requests" } else { "503 Service Unavailable" };
    let body = serde_json::to_string(refusal).unwrap_or_default();
    let headers = format!("connection: close\r\ncontent-type: application/json\r\ncontent-length: {}", body.len());
    let socket = socket2::SockRef::from(socket);
    let _ = socket.send(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}").as_bytes());
    // Unread input would turn the close into a reset, which can overtake the answer.
    let _ = io::Read::read(&mut &*socket, &mut [0; 4096]);
}

/// Lets newcomers in a few at a time, once they have spoken. A stampede would else hold up every other task, and its
/// handshakes' buffers, 16 KiB each, would leave holes in the heap between the sessions.
async fn receive(socket: TcpStream, connection: Connection, router: Router, app: Arc<App>) {
    // Not `readable()`, which may be true of a socket that has nothing.
    let mut first = [0];
    let spoken = tokio::time::timeout(header_timeout(&connection, &app), socket.peek(&mut first));
    let Some(Ok(Ok(1))) = app.shutdown.run_until_cancelled(spoken).await else { return };
    let turn = NEWCOMERS.acquire().await;
    tokio::task::yield_now().await;
    // The turn ends before anything is read, so no client can hold it.
    drop(turn);
    Box::pin(converse(socket, connection, router, app)).await;
}

fn header_timeout(connection: &Connection, app: &App) -> Duration {
    if app.proxies.contains(connection.peer) { PROXY_HEADER_TIMEOUT } else { HEADER_TIMEOUT }
}

async fn converse(socket: TcpStream, connection: Connection, router: Router, app: Arc<App>) {
    let _ = socket.set_nodelay(true);
    // Ends a connection whose peer takes none of what it is sent.
    #[cfg(target_os = "linux")]
    let _ = socket2::SockRef::from(&socket).set_tcp_user_timeout(Some(Duration::from_secs(90)));
    let patience = header_timeout(&connection, &app);
    let connection = Arc::new(connection);
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: hyper::Request<_>| {
        request.extensions_mut().insert(connection.clone());
        router.call(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(patience).max_buf_size(LONGEST_HEADERS);
    let mut conversation = http.serve_connection(TokioIo::new(socket), service).with_upgrades();
    match app.shutdown.run_until_cancelled(&mut conversation).await {
        None => {
            Pin::new(&mut conversation).graceful_shutdown();
            let _ = conversation.await;
        }
        Some(Ok(())) => {
            // The parts hold the connection's claims, which must last as long as the socket.
            let Some(mut parts) = conversation.into_parts() else { return };
            let mut nowhere = tokio::io::sink();
            let discard = tokio::time::timeout(LINGER, tokio::io::copy(parts.io.inner_mut(), &mut nowhere));
            app.shutdown.run_until_cancelled(discard).await;
        }
        Some(Err(_)) => {}
    }
}
