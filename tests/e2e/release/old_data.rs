//! `release-1/` is the data folder of a server of commit 7c14cc5 that was killed with its write-ahead log open, and
//! `expected.json` what that server showed. Never make them anew: a later release gets a folder of its own.

use std::fs::File;
use std::io;
use std::path::Path;

use flate2::read::GzDecoder;
use lifejar_tests::{KEY, Launch, Server, moment};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// Twice, so that what this release has written on top of the old data is read back as well.
#[tokio::test]
async fn a_data_folder_of_the_first_release_opens_whole() {
    let expected: Value = serde_json::from_str(include_str!("release-1/expected.json")).unwrap();
    let launch = Launch::unlimited();
    unpack_into(launch.folder());
    for _ in 0..2 {
        let server = launch.start("--history-age 1000y").await;
        let mut listed: Vec<_> = list(&expected["jars"]).iter().filter(|jar| jar["listed"] == true).collect();
        for jar in list(&server.get("/api/jars").await.expect(200)["jars"]) {
            listed.remove(listed.iter().position(|kept| kept["name"] == jar["name"]).expect("it is not listed"));
        }
        assert!(listed.is_empty(), "{listed:?}");

        // A guest may not make so large a jar.
        let large = json!({"name": "large", "width": 3000, "height": 3000});
        server.call("POST /api/jars", expected["api_key"].as_str(), large).await.expect(201);
        server.call("DELETE /api/jars/large", Some(KEY), Value::Null).await.expect(204);

        for jar in list(&expected["jars"]) {
            check_jar(&server, jar).await;
            restore_as_keeper(&server, jar).await;
        }
        server.kill().await;
    }
}

async fn check_jar(server: &Server, jar: &Value) {
    let name = jar["name"].as_str().unwrap();
    let status = server.describe(name).await;
    assert!(includes(&status, &jar["status"]), "{status} is not {}", jar["status"]);
    assert_eq!(status["tally"], json!([status["population"], 0, 0, 0, 0, 0, 0, 0, 0]), "{name} is not all wild");

    let moments = list(&jar["moments"]);
    assert_eq!(fingerprint(server, name, None).await, moments.last().unwrap()["sha256"], "{name}");
    for kept in moments {
        assert_eq!(fingerprint(server, name, Some(moment(kept))).await, kept["sha256"], "{name} at {kept}");
    }

    let timeline = server.get(&format!("/api/jars/{name}/timeline?pokes=false")).await.expect(200);
    for kept in list(&jar["events"]) {
        assert!(list(&timeline["events"]).iter().any(|event| includes(event, kept)), "{name} has lost {kept}");
    }
}

/// Goes back to an early moment, and then to the last again.
async fn restore_as_keeper(server: &Server, jar: &Value) {
    let name = jar["name"].as_str().unwrap();
    let mut keeper = server.join(&format!("protocol=2&jar={name}")).await;
    // The operator's key is a setting, and not stored.
    let key = if name == "main" { json!(KEY) } else { jar["key"].clone() };
    assert_eq!(keeper.ask(json!({"type": "auth", "key": key})).await["role"], "keeper", "{name}");
    let moments = list(&jar["moments"]);
    for kept in [&moments[1], moments.last().unwrap()] {
        keeper.tell(json!({"type": "restore", "seq": kept["seq"], "generation": kept["generation"]})).await;
        assert_eq!(fingerprint(server, name, None).await, kept["sha256"], "{name} restored to {kept}");
        assert!(keeper.replica.colours().is_wild(), "{name} restored to {kept}");
    }
}

fn unpack_into(folder: &Path) {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("e2e/release/release-1");
    for name in ["lifejar.db", "lifejar.db-shm", "lifejar.db-wal"] {
        let mut packed = GzDecoder::new(File::open(fixture.join(format!("{name}.gz"))).unwrap());
        io::copy(&mut packed, &mut File::create(folder.join(name)).unwrap()).unwrap();
    }
}

/// The SHA-256 of a jar's live cells in order, spelled as in `[(0, 5), (1, 2)]`.
async fn fingerprint(server: &Server, jar: &str, at: Option<(u64, u64)>) -> String {
    let cells = server.cells(jar, at).await.unwrap();
    let pairs: Vec<_> = cells.iter().map(|(x, y)| format!("({x}, {y})")).collect();
    hex::encode(Sha256::digest(format!("[{}]", pairs.join(", "))))
}

fn list(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

/// Whether an object has all the fields of another, with the same values.
fn includes(object: &Value, part: &Value) -> bool {
    part.as_object().unwrap().iter().all(|(field, value)| object.get(field) == Some(value))
}
