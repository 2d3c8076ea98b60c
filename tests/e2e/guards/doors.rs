//! What is checked before a request is heard, and what is done about those who send too much or too slowly.

use lifejar_tests::{Launch, Server, Viewer, gzip, within};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

/// Sends bytes, and only then reads, until the server hangs up.
async fn send_raw(server: &Server, bytes: &[u8]) -> String {
    let (mut socket, mut answer) = (TcpStream::connect(&server.address).await.unwrap(), String::new());
    socket.write_all(bytes).await.unwrap();
    within("the server to hang up", socket.read_to_string(&mut answer)).await.unwrap();
    answer
}

fn upload_head(length: usize) -> String {
    format!("PUT /api/jars/main/pattern HTTP/1.1\r\nhost: localhost\r\ncontent-length: {length}\r\n\r\n")
}

#[tokio::test]
async fn a_foreign_page_or_host_name_is_kept_out_of_both_doors() {
    let server = Launch::limited().start("--paused --allow-origin https://life.example").await;
    let own = format!("http://{}", server.address);
    for (header, admitted) in [
        (("origin", &*own), true),
        (("origin", "https://life.example"), true),
        (("host", "life.example"), true),
        (("host", "localhost:1"), true),
        (("origin", "http://life.example"), false),
        (("origin", "http://127.0.0.1:1"), false),
        (("origin", "null"), false),
        (("host", "rebound.example"), false),
    ] {
        let reply = server.http("POST /api/jars/main/commands", &[header], r#"{"type": "stop"}"#).await;
        assert_eq!(reply.status, if admitted { 200 } else { 403 }, "{header:?}");
        assert_eq!(Viewer::join(&server.address, "", &[header]).await.err(), (!admitted).then_some(403), "{header:?}");
    }
    assert_eq!(server.describe("main").await["seq"], 4);

    let preflight = [("origin", "https://life.example"), ("access-control-request-method", "PUT")];
    let allowed = server.http("OPTIONS /api/jars/main/pattern", &preflight, "").await.headers;
    assert_eq!(allowed["access-control-allow-origin"], "https://life.example");
    assert!(allowed["access-control-allow-headers"].to_str().unwrap().contains("authorization"));
}

#[tokio::test]
async fn every_answer_has_a_strict_content_security_policy() {
    let server = Launch::limited().start("--paused").await;
    for path in ["/", "/j/nowhere", "/api/jars/main/pattern", "/nowhere"] {
        let headers = server.get(path).await.headers;
        let policy = headers["content-security-policy"].to_str().unwrap();
        assert!(policy.starts_with("default-src 'self';") && !policy.contains("unsafe") && !policy.contains('*'));
        assert_eq!(headers["x-content-type-options"], "nosniff");
    }
}

#[tokio::test]
async fn names_and_titles_are_bounded_and_stay_text() {
    let server = Launch::limited().start("--paused").await;
    server.call("POST /api/jars", None, json!({"name": "long", "title": "ğ".repeat(81)})).await.expect(400);
    server.create(json!({"name": "attic", "title": "<script>x</script>\r\n3o!\u{1b}[2J\u{202e}"})).await;
    assert_eq!(server.describe("attic").await["title"], "<script>x</script> 3o! [2J");
    assert!(!server.get("/j/attic").await.text().contains("<script>x"));
    for format in ["rle", "cells", "life106"] {
        let file = server.get(&format!("/api/jars/attic/pattern?format={format}")).await.body;
        assert_eq!(server.http("POST /api/convert", &[], file).await.expect(200)["population"], 0, "{format}");
    }
    let viewer = server.join(&format!("name=A%0A%1B%07da{}", "a".repeat(500))).await;
    assert_eq!(viewer.last("welcome")["you"]["name"], format!("A d{}", "a".repeat(21)));
}

#[tokio::test]
async fn what_is_too_large_is_refused_even_to_a_client_that_sends_it_all_first() {
    let server = Launch::limited().start("--paused").await;
    for file in [gzip(&vec![b'b'; 65 << 20]), b"2000000000o$2000000000$o!".to_vec()] {
        assert_eq!(
            server.http("PUT /api/jars/main/pattern?grow=true", &[], file).await.expect(413)["code"],
            "too_large"
        );
    }
    let request = [upload_head(65 << 20).into_bytes(), vec![b'b'; 20 << 20]].concat();
    let answer = send_raw(&server, &request).await;
    assert!(answer.starts_with("HTTP/1.1 413") && answer.contains("too_large"), "{answer}");
    server.http("POST /api/jars/main/commands", &[], " ".repeat((1 << 20) + 1)).await.expect(413);
    assert_eq!(server.describe("main").await["seq"], 0);
}

#[tokio::test]
async fn silent_and_stalled_clients_are_dropped_but_a_quiet_viewer_is_not() {
    let server = Launch::limited().start("--paused").await;
    let mut viewer = server.join("").await;
    let stalled_upload = [upload_head(60 << 20).into_bytes(), vec![b'b'; 4 << 20]].concat();
    let (silent, half_a_handshake, stalled) = tokio::join!(
        send_raw(&server, b""),
        send_raw(&server, b"GET /ws HTTP/1.1\r\nhost: localhost\r\nupgrade: webs"),
        send_raw(&server, &stalled_upload),
    );
    assert_eq!((&*silent, &*half_a_handshake), ("", ""));
    assert!(stalled.contains("too slowly"), "{stalled}");
    viewer.tell(json!({"type": "stop"})).await;
}

#[tokio::test]
async fn a_trusted_proxys_idle_connection_outlasts_anyone_elses() {
    let ask = async |socket: &mut TcpStream| {
        socket.write_all(b"GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n").await.unwrap();
        let mut answer = Vec::new();
        while !answer.ends_with(b"# EOF\n") {
            assert!(socket.read_buf(&mut answer).await.unwrap() > 0, "it was closed");
        }
        assert!(
            String::from_utf8(answer).unwrap().contains("content-type: application/openmetrics-text; version=1.0.0")
        );
    };
    let mut idle = Vec::new();
    // The proxy's is the older, so it would be the first to go.
    for flags in ["--trust-proxy 127.0.0.1", ""] {
        let server = Launch::limited().start(&format!("--paused {flags}")).await;
        let mut socket = TcpStream::connect(&server.address).await.unwrap();
        ask(&mut socket).await;
        idle.push((socket, server));
    }
    within("the stranger to be dropped", idle[1].0.read_to_end(&mut Vec::new())).await.unwrap();
    ask(&mut idle[0].0).await;
}
