//! What a keeper has to keep order with, and when someone stops being one.

use futures_util::future::join_all;
use lifejar_tests::{KEY, Launch, Nats, Server, Viewer, eventually};
use serde_json::{Value, json};

async fn keeper_of(server: &Server, jar: &str, key: &str) -> Viewer {
    let mut keeper = server.join(&format!("jar={jar}&name=Keeper")).await;
    keeper.tell(json!({"type": "auth", "key": key})).await;
    keeper
}

fn id_of(viewer: &Viewer) -> &Value {
    &viewer.last("welcome")["you"]["id"]
}

#[tokio::test]
async fn a_mute_and_a_removal_outlast_sleep_and_a_restart_until_they_are_taken_back() {
    let server = Server::start("--paused --sleep-after 1s").await;
    let key = server.create(json!({"name": "club"})).await;
    let (loud, rude) = ("jar=club&name=Loud&device=aaaaaaaaaaaaaaaa", "jar=club&name=Rude&device=bbbbbbbbbbbbbbbb");
    let pests = [server.join(loud).await, server.join(rude).await];
    let mut keeper = keeper_of(&server, "club", &key).await;
    keeper.tell(json!({"type": "mute", "visitor": id_of(&pests[0])})).await;
    keeper.tell(json!({"type": "remove", "visitor": id_of(&pests[1])})).await;
    drop((pests, keeper));

    let are_sanctioned = async |server: &Server| {
        let is_muted = server.join(loud).await.ask(json!({"type": "stop"})).await["cause"]["type"] == "muted";
        [is_muted, server.join(rude).await.ask(json!({"type": "stop"})).await["type"] != "ack"]
    };
    let is_asleep = async || server.get("/api/jars").await.expect(200)["jars"][0]["asleep"] == true;
    eventually("the jar to sleep", async || is_asleep().await.then_some(())).await;
    assert_eq!(are_sanctioned(&server).await, [true, true]);
    let launch = server.launch.clone();
    server.kill().await;
    let server = launch.start("").await;
    assert_eq!(are_sanctioned(&server).await, [true, true]);

    server.get("/api/jars/club/sanctions").await.expect(403);
    let listed = server.call("GET /api/jars/club/sanctions", Some(&key), Value::Null).await.expect(200);
    assert!(!listed.to_string().contains("aaaaaaaa"), "a device's token is given away");
    for (entry, (name, sanction)) in
        listed["sanctions"].as_array().unwrap().iter().zip([("Loud", "mute"), ("Rude", "remove")])
    {
        assert_eq!((&entry["name"], &entry["sanction"]), (&json!(name), &json!(sanction)));
        let lift = format!("DELETE /api/jars/club/sanctions/{}", entry["id"].as_str().unwrap());
        server.call(&lift, None, Value::Null).await.expect(403);
        server.call(&lift, Some(&key), Value::Null).await.expect(204);
        server.call(&lift, Some(&key), Value::Null).await.expect(404);
    }
    assert_eq!(are_sanctioned(&server).await, [false, false]);
}

#[tokio::test]
async fn a_keeper_finds_and_mutes_anyone_in_a_crowd() {
    let server = Server::start("--paused --width 8 --height 8").await;
    let mut crowd = join_all((0..210).map(async |n| server.join(&format!("name=Pupil+{n}")).await)).await;
    let list = async |query: String| {
        server.call(&format!("GET /api/jars/main/visitors?{query}"), Some(KEY), Value::Null).await.expect(200)
    };
    let first = list(String::new()).await;
    let rest = list(format!("after={}", first["next_after"])).await;
    assert_eq!([&first, &rest].map(|page| page["visitors"].as_array().unwrap().len()), [200, 10]);
    server.get("/api/jars/main/visitors").await.expect(403);

    let found = list("name=pupil+209".into()).await;
    keeper_of(&server, "main", KEY).await.tell(json!({"type": "mute", "visitor": found["visitors"][0]["id"]})).await;
    assert_eq!(crowd[209].ask(json!({"type": "stop"})).await["cause"]["type"], "muted");
}

async fn a_replaced_key_stops_counting(replacing: &Server, holding: &Server) {
    let old = replacing.create(json!({"name": "club", "policy": "watch"})).await;
    let mut former = keeper_of(holding, "club", &old).await;
    let mut witness = holding.join("jar=club&feeds=presence").await;
    let lists = |witness: &Viewer, role: &str| {
        let mut visitors = witness.last("presence")["visitors"].as_array().into_iter().flatten();
        visitors.any(|visitor| visitor["name"] == "Keeper" && visitor["role"] == role)
    };
    witness.until("the keeper", |witness| lists(witness, "keeper")).await;

    replacing.call("POST /api/jars/club/key", Some(&old), Value::Null).await.expect(200);
    holding.call("POST /api/jars/club/key", Some(&old), Value::Null).await.expect(403);
    holding.call("DELETE /api/jars/club", Some(&old), Value::Null).await.expect(403);
    assert_eq!(former.ask(json!({"type": "clear"})).await["code"], "forbidden");
    witness.until("the former keeper", |witness| lists(witness, "visitor")).await;
}

#[tokio::test]
async fn the_holder_of_a_replaced_key_is_listed_as_a_visitor() {
    let server = Server::start("--paused").await;
    a_replaced_key_stops_counting(&server, &server).await;
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_replaced_key_is_refused_at_once_on_every_node() {
    let nats = Nats::start("").await;
    let nodes = nats.nodes(2, "--paused").await;
    a_replaced_key_stops_counting(&nodes[0], &nodes[1]).await;
}

#[tokio::test]
async fn a_key_in_any_letters_works_percent_encoded_and_a_name_must_be_seen() {
    let server = Launch::limited().start("--paused --policy watch --key şifre%41").await;
    for (spelling, status) in [("%C5%9Fifre%2541", 200), ("%C5%9FifreA", 403)] {
        server.call("POST /api/jars/main/commands", Some(spelling), json!({"type": "stop"})).await.expect(status);
    }
    let mut nobody = server.join("name=%E2%80%8B%E2%80%8B").await;
    assert!(nobody.last("welcome")["you"]["name"].as_str().unwrap().starts_with("Visitor "));
    assert_eq!(nobody.ask(json!({"type": "rename", "name": "\u{200b}\u{3164}"})).await["cause"]["type"], "blank_name");
}
