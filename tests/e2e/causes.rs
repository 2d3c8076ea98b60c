//! Refusals and warnings say why in a form that a program can word in its own way.

use lifejar_tests::Server;
use serde_json::{Value, json};

async fn documented(server: &Server) -> Vec<Value> {
    let document = server.get("/api/openapi.json").await.expect(200);
    document["components"]["schemas"]["Cause"]["properties"]["type"]["examples"].as_array().unwrap().clone()
}

#[tokio::test]
async fn a_refusal_has_a_documented_cause_with_its_values_by_either_door() {
    let server = Server::start("--width 8 --height 6 --paused").await;
    let words = documented(&server).await;
    let mut viewer = server.join("").await;
    for (message, cause) in [
        (
            json!({"type": "toggle", "x": 9, "y": -1}),
            json!({"type": "cell_outside", "x": 9, "y": -1, "width": 8, "height": 6}),
        ),
        (json!({"type": "toggle", "x": 1}), json!({"type": "missing_field", "field": "y"})),
        (json!({"type": "toggle", "x": 1, "y": "1"}), json!({"type": "bad_value", "field": "y"})),
        (json!({"type": "start", "now": true}), json!({"type": "unknown_field", "field": "now"})),
        (json!({"type": "dance"}), json!({"type": "unknown_type", "text": "dance"})),
        (
            json!({"type": "configure", "rate": 5000}),
            json!({"type": "out_of_range", "field": "rate", "least": 0.1, "most": 1000.0}),
        ),
        (json!({"type": "configure", "rule": "B0/S"}), json!({"type": "rule_b0", "text": "B0/S"})),
        (json!({"type": "configure", "policy": "draw"}), json!({"type": "keeper_sets_policy"})),
        (
            json!({"type": "restore", "seq": 9, "generation": 1}),
            json!({"type": "no_such_moment", "seq": 9, "generation": 1}),
        ),
        (
            json!({"type": "load", "pattern": "9o!"}),
            json!({"type": "jar_too_small", "width": 9, "height": 6, "jar_width": 8, "jar_height": 6}),
        ),
        (json!({"type": "load", "pattern": "[[0,2]]"}), json!({"type": "matrix_entry", "line": 1, "text": "2"})),
    ] {
        let mut refusal = viewer.ask(message.clone()).await;
        refusal["cause"].as_object_mut().unwrap().retain(|name, _| cause.get(name).is_some());
        assert_eq!(refusal["cause"], cause, "{refusal}");
        assert!(words.contains(&cause["type"]), "{cause}");
        let reply = server.call("POST /api/jars/main/commands", None, message).await;
        assert_eq!(reply.expect(reply.status)["cause"]["type"], cause["type"]);
    }
    assert_eq!(
        server.get("/api/jars/attic").await.expect(404)["cause"],
        json!({"type": "no_such_jar", "name": "attic"})
    );
}

#[tokio::test]
async fn a_warning_has_a_documented_cause_for_each_sentence() {
    let server = Server::start("--width 8 --height 6 --paused").await;
    let file = "x = 3, y = 1, rule = B36/S23\n3o";
    let ack = server.order("main", json!({"type": "stamp", "pattern": file, "x": 0, "y": 0})).await;
    let converted = server.http("POST /api/convert", &[], file).await.expect(200);
    let of_the_file = &converted["warning_causes"][0];
    let other_rule = json!({"type": "other_rule", "pattern_rule": "B36/S23", "jar_rule": "B3/S23"});
    assert_eq!(ack["warning_causes"], json!([other_rule, of_the_file]));
    assert!(documented(&server).await.contains(&of_the_file["type"]));
}
