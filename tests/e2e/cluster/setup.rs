//! Getting into a cluster.

use std::fs;
use std::process::Output;

use lifejar_tests::{GLIDER, KEY, Launch, Nats, command};
use serde_json::{Value, json};

use super::SMALL;
use crate::storage::thinning::{TIGHT, spoilt_art};

async fn migrate(alone: &Launch, nats: &Nats) -> Output {
    command("lifejar").args(["migrate", "--nats", &nats.url(), "--data"]).arg(alone.folder()).output().await.unwrap()
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_store_of_the_first_release_moves_and_is_left_so_that_its_release_can_still_open_it() {
    let (alone, nats) = (Launch::unlimited(), Nats::start("").await);
    let (file, stored) = (alone.folder().join("lifejar.db"), include_bytes!("../storage/format-1.db"));
    fs::write(&file, stored).unwrap();
    assert_eq!(migrate(&alone, &nats).await.stdout, b"jars copied: 2; API keys copied: 1\n");
    assert!(fs::read(&file).unwrap() == stored);
    assert!(alone.check(&format!("--nats {}", nats.url())).await.0);
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_lone_servers_store_moves_into_a_cluster() {
    let alone = Launch::unlimited();
    let server = alone.start(TIGHT).await;
    let (key, made, art) = spoilt_art(&server, &server).await;
    let issued = server.call("POST /api/keys", Some(KEY), json!({"label": "a bot"})).await.expect(201);
    let mut viewer = server.join("").await;
    // Enough commands for a second checkpoint.
    for n in 0..2100 {
        viewer.post(json!({"type": "toggle", "x": n % 64, "y": n / 64})).await;
    }
    viewer.tell(json!({"type": "load", "pattern": GLIDER})).await;
    let last = viewer.tell(json!({"type": "step", "count": 9})).await["seq"].as_u64().unwrap();

    let nats = Nats::start("").await;
    assert!(String::from_utf8_lossy(&migrate(&alone, &nats).await.stderr).contains("in use"));
    assert!(server.stop().await.success());
    assert_eq!(migrate(&alone, &nats).await.stdout, b"jars copied: 2; API keys copied: 1\n");
    assert_eq!(migrate(&alone, &nats).await.stdout, b"jars copied: 0; API keys copied: 1\n");

    let node = nats.nodes(1, SMALL).await.remove(0);
    let mut moved = node.join("").await;
    assert_eq!((moved.cells(), &moved.last("welcome")["epoch"]), (viewer.cells(), &viewer.last("welcome")["epoch"]));
    assert_eq!(moved.tell(json!({"type": "clear"})).await["seq"], last + 1);
    for (moment, cells) in viewer.moments.iter().step_by(viewer.moments.len().div_ceil(6)) {
        assert_eq!(node.cells("main", Some(*moment)).await.as_ref(), Some(cells));
    }
    assert_eq!(node.call("GET /api/keys", Some(KEY), Value::Null).await.expect(200)["keys"][0]["id"], issued["id"]);
    assert_eq!(node.cells("art", Some(made)).await, Some(art));
    assert!(alone.check(&format!("--nats {}", nats.url())).await.0);
    node.call("DELETE /api/jars/art", Some(&key), Value::Null).await.expect(204);

    let occupied = Nats::start("").await;
    let _node = occupied.nodes(1, SMALL).await;
    assert!(String::from_utf8_lossy(&migrate(&alone, &occupied).await.stderr).contains("another jar called main"));
}
