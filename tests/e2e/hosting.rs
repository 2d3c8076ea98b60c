//! A server for the public: previews, pictures, who may make jars, and living under a path.

use std::io::Read;

use flate2::read::ZlibDecoder;
use lifejar_tests::{KEY, Launch, Reply, Server, eventually, moment};
use serde_json::{Value, json};

const PAPER: [u8; 3] = [0x07, 0x13, 0x0f];
const INK: [u8; 3] = [0x45, 0xe0, 0x8f];
const RED: [u8; 3] = [0xeb, 0x0a, 0x0a];

/// The rows of a PNG with a palette and no filters. The browser's tests have a real decoder read one.
fn pixels(reply: &Reply) -> Vec<Vec<[u8; 3]>> {
    assert_eq!((reply.status, reply.headers["content-type"].to_str().unwrap()), (200, "image/png"));
    let number = |bytes: &[u8]| u32::from_be_bytes(bytes[..4].try_into().unwrap()) as usize;
    let chunk = |name: &[u8]| {
        let at = reply.body.windows(4).position(|bytes| bytes == name).unwrap();
        &reply.body[at + 4..][..number(&reply.body[at - 4..])]
    };
    let (palette, mut rows) = (chunk(b"PLTE").as_chunks().0, Vec::new());
    ZlibDecoder::new(chunk(b"IDAT")).read_to_end(&mut rows).unwrap();
    let rows = rows.chunks(number(chunk(b"IHDR")) + 1);
    rows.map(|row| row[1..].iter().map(|&entry| palette[usize::from(entry)]).collect()).collect()
}

#[tokio::test]
async fn a_picture_shows_any_moment_of_any_jar_at_any_width() {
    let server = Server::start("--paused --sleep-after 1s").await;
    let picture =
        async |jar: &str, query: &str| pixels(&server.get(&format!("/api/jars/{jar}/picture.png?{query}")).await);
    server.create(json!({"name": "wide", "width": 16, "height": 8})).await;
    let (seq, generation) = moment(&server.order("wide", json!({"type": "toggle", "x": 3, "y": 1})).await);
    server.call("POST /api/jars/wide/commands?colour=1", None, json!({"type": "toggle", "x": 15, "y": 7})).await;

    let mut then = vec![vec![PAPER; 16]; 8];
    then[1][3] = INK;
    assert_eq!(picture("wide", &format!("width=16&seq={seq}&generation={generation}")).await, then);
    let is_asleep = async || server.get("/api/jars").await.expect(200)["jars"][1]["asleep"] == true;
    eventually("sleep", async || is_asleep().await.then_some(())).await;
    let now = picture("wide", "").await;
    assert_eq!((now[0].len(), now.len(), now[560][1160], now[599][1199]), (1200, 600, RED, PAPER));
    assert!(is_asleep().await);

    for (name, width, height, size) in [("tall", 1, 16_384, (100, 2048)), ("flat", 16_384, 1, (100, 1))] {
        server.create(json!({"name": name, "width": width, "height": height})).await;
        server.order(name, json!({"type": "toggle", "x": 0, "y": 0})).await;
        let rows = picture(name, "width=100").await;
        assert_eq!((rows[0].len(), rows.len()), size);
        assert!(rows[0].iter().any(|&pixel| pixel != PAPER), "one cell shows in {name}");
    }
    for (query, status) in [("width=0", 400), ("width=2049", 400), ("seq=1", 400), ("seq=99&generation=0", 404)] {
        server.get(&format!("/api/jars/wide/picture.png?{query}")).await.expect(status);
    }
}

#[tokio::test]
async fn dying_cells_fade_in_a_picture() {
    let server = Server::start("--width 16 --height 1 --rule 345/2/4 --paused").await;
    server
        .order("main", json!({"type": "load", "pattern": "x = 3, y = 1, rule = 345/2/4\nABC!", "x": 0, "y": 0}))
        .await;
    let row = &pixels(&server.get("/api/jars/main/picture.png?width=16").await)[0];
    assert_eq!((row[0], row[3]), (INK, PAPER));
    assert!(row[..4].is_sorted_by(|brighter, fainter| brighter > fainter), "{row:?}");
}

#[tokio::test]
async fn a_link_has_a_preview_and_an_unlisted_jar_is_kept_from_search_engines() {
    let server = Server::start("--paused --allow-origin https://life.example").await;
    let key = server.create(json!({"name": "club", "title": "\"></title><b> & co"})).await;
    let page = server.get("/j/club").await.text();
    let title = "&quot;&gt;&lt;/title&gt;&lt;b&gt; &amp; co";
    assert!(page.contains(&format!("<title>{title} · lifejar</title>")) && !page.contains("noindex"));
    assert!(page.contains(&format!(r#""og:title" content="{title}""#)));
    assert!(page.contains(&format!(r#""og:image" content="http://{}/api/jars/club/picture.png""#, server.address)));
    let proxied = server.http("GET /", &[("host", "life.example")], "").await.text();
    assert!(proxied.contains("\"https://life.example/api/jars/main/picture.png\""));

    server.call("PATCH /api/jars/club", Some(&key), json!({"listed": false})).await.expect(204);
    assert!(server.get("/j/club").await.text().contains(r#"<meta name="robots" content="noindex">"#));
    assert_eq!(server.get("/api/jars/club/picture.png?width=16").await.headers["x-robots-tag"], "noindex");
}

#[tokio::test]
async fn everything_is_served_under_the_public_path_and_at_the_root() {
    let server = Server::start("--paused --public-url https://example.org/fun/life/").await;
    let page = server.get("/").await.text();
    assert!(page.contains("src=\"/fun/life/assets/index-") && !page.contains("\"/assets/"));
    assert!(page.contains("\"https://example.org/fun/life/api/jars/main/picture.png\""));
    for path in ["/fun/life", "/fun/life/", "/fun/life/j/main", "/fun/life/j/Main.", "/j/Main/"] {
        assert_eq!(server.get(path).await.text(), page, "{path}");
    }
    let from_there = [("host", "example.org"), ("origin", "https://example.org")];
    let about = server.http("GET /fun/life/api/server", &from_there, "").await.expect(200);
    assert_eq!(about["public_url"], "https://example.org/fun/life/");
    server.http("GET /fun/life/api/server", &[("origin", "https://other.example")], "").await.expect(403);
    assert_eq!(server.get("/fun/life/api/jars/main").await.expect(200)["name"], "main");
    for path in ["/fun/lifeboat", "/fun/life/nothing", "/fun"] {
        server.get(path).await.expect(404);
    }
    for (path, may_be_framed) in [("/embed/main", true), ("/fun/life/embed/none", true), ("/j/main", false)] {
        let policy = server.get(path).await.headers["content-security-policy"].to_str().unwrap().to_owned();
        assert!(policy.contains("default-src 'self'") && policy.contains("frame-ancestors") != may_be_framed);
    }
    assert!(Launch::unlimited().refusal("--public-url example.org").await.contains("such as https://"));
}

#[tokio::test]
async fn the_operator_decides_who_makes_jars() {
    for (who, allowed) in [("members", [false, true, true]), ("operator", [false, false, true])] {
        let server = Server::start(&format!("--paused --new-jars {who}")).await;
        let issued = server.call("POST /api/keys", Some(KEY), json!({"label": "class"})).await.expect(201);
        for (index, key) in [None, issued["key"].as_str(), Some(KEY)].into_iter().enumerate() {
            let about = server.call("GET /api/server", key, Value::Null).await.expect(200);
            assert_eq!(about["limits"]["new_jars"], allowed[index]);
            let fork = json!({"name": format!("fork-{index}"), "from": {"jar": "main"}});
            for jar in [json!({"name": format!("new-{index}")}), fork] {
                server.call("POST /api/jars", key, jar).await.expect(if allowed[index] { 201 } else { 403 });
            }
        }
    }
}
