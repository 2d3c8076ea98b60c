//! A broker that will not do what a node needs.

use std::fs;

use lifejar_tests::{KEY, Launch, Nats, eventually};
use serde_json::{Value, json};

use super::SMALL;

/// Those that docs/cluster.md lists.
const PUBLISH: [&str; 3] = ["lifejar.>", "$JS.API.>", "_INBOX.>"];
const SUBSCRIBE: [&str; 2] = ["lifejar.>", "_INBOX.>"];

async fn start_with(launch: &Launch, configuration: Value) -> Nats {
    let path = launch.folder().join("nats.conf");
    fs::write(&path, format!("{configuration:#}\n")).unwrap();
    Nats::start(&format!("-c {}", path.display())).await
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn the_documented_subjects_are_enough_and_one_that_is_refused_is_named() {
    let launch = Launch::unlimited();
    let user = |name: &str, denied: &str| {
        let permissions = json!({"publish": {"allow": PUBLISH, "deny": [denied]}, "subscribe": SUBSCRIBE});
        json!({"user": name, "password": "p", "permissions": permissions})
    };
    let users = [user("all", "other"), user("no-api", "$JS.API.>"), user("no-documents", "lifejar.doc.>")];
    let nats = start_with(&launch, json!({"authorization": {"users": users}})).await;
    let flags = |user: &str| format!("--nats {} --nats-user {user} --nats-password p {SMALL}", nats.url());
    let (no_api, no_documents) = (flags("no-api"), flags("no-documents"));
    let said = tokio::join!(launch.refusal(&no_api), launch.refusal(&no_documents));
    for (said, subject) in [(said.0, "$JS.API."), (said.1, "lifejar.doc.")] {
        let last = said.lines().last().unwrap();
        assert!(last.contains("NATS refuses a subject") && last.contains(subject), "{said}");
    }

    let nodes = [launch.start(&flags("all")).await, launch.start(&flags("all")).await];
    nodes[1].join("").await.tell(json!({"type": "clear"})).await;
    nodes[1].create(json!({"name": "attic"})).await;
    nodes[0].call("DELETE /api/jars/attic", Some(KEY), Value::Null).await.expect(204);
    assert!(nodes.iter().all(|node| !node.log().contains("refuses")));
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_full_account_is_named_once_and_deleting_a_jar_makes_room() {
    let launch = Launch::unlimited();
    let account = json!({"jetstream": {"max_file": 1 << 20}, "users": [{"user": "jar", "password": "p"}]});
    let nats = start_with(&launch, json!({"accounts": {"A": account}})).await;
    let nodes = nats.nodes(2, &format!("--nats-user jar --nats-password p {SMALL}")).await;
    nodes[0].create(json!({"name": "hog", "width": 512, "height": 512})).await;
    let mut last = nodes[0].order("hog", json!({"type": "reseed"})).await;
    let _mirror = nodes[1].join("jar=hog&frames=packed").await;
    while last["type"] == "ack" {
        let restore = json!({"type": "restore", "seq": last["seq"], "generation": 0});
        last = serde_json::from_slice(&nodes[0].call("POST /api/jars/hog/commands", None, restore).await.body).unwrap();
    }
    nodes[0].until_logged("NATS has no room in LIFEJAR_JARS").await;
    let failed = async || nodes[0].metric("lifejar_failed_commits_total").await;
    eventually("another try", async || (failed().await > 1.0).then_some(())).await;
    assert_eq!(nodes[0].log().matches("ERROR NATS has no room in LIFEJAR_JARS").count(), 1);

    nodes[1].call("DELETE /api/jars/hog", Some(KEY), Value::Null).await.expect(204);
    let make = async || nodes[0].call("POST /api/jars", None, json!({"name": "attic"})).await.status;
    eventually("room", async || (make().await == 201).then_some(())).await;
    nodes[1].order("attic", json!({"type": "reseed"})).await;
}
