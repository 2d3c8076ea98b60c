//! Going to a far generation in one command.

use lifejar_tests::{GLIDER, Launch, Server, moment, pick};
use serde_json::json;

use crate::plane::ORIGIN;

#[tokio::test]
async fn a_bounded_jar_lands_where_stepping_does_however_far_and_can_be_taken_back() {
    for flags in ["--pattern glider", "--pattern glider --edge dead", "--seed 3 --rule 345/2/4 --width 6"] {
        let server = Server::start(&format!(
            "{}{flags} --height 16 --paused",
            if flags.contains("width") { "" } else { "--width 16 " }
        ))
        .await;
        let mut viewer = server.join("protocol=2&colour=2").await;
        let before = moment(&viewer.tell(json!({"type": "toggle", "x": 0, "y": 0})).await);
        viewer.tell(json!({"type": "step", "count": 1001})).await;
        let stepped = (viewer.cells(), viewer.colours(), viewer.replica.dying().clone());
        viewer.tell(json!({"type": "restore", "seq": before.0, "generation": 0})).await;
        // The glider goes round in 64 generations.
        let generation = if flags.contains("glider") { 1001_u64 + (1 << 50) } else { 1001 };
        let ack = server.order_as_operator("main", json!({"type": "jump", "generation": generation})).await;
        viewer.reach(moment(&ack).0).await;
        assert_eq!((viewer.moment().1, moment(&ack["undo"]).1), (generation, 0), "{flags}");
        assert_eq!((viewer.cells(), viewer.colours(), viewer.replica.dying().clone()), stepped, "{flags}");
        assert_eq!(server.cells("main", Some(moment(&ack))).await, Some(viewer.cells()));
    }
}

#[tokio::test]
async fn a_plane_goes_far_by_hashlife_and_keeps_a_colour_that_all_its_cells_have() {
    let server = Server::start("--edge plane --pattern acorn").await;
    let jump = async |generation: u64| {
        server.order_as_operator("main", json!({"type": "jump", "generation": generation})).await
    };
    assert_eq!(jump(100_000_000).await.get("warning"), None);
    let jar = server.describe("main").await;
    assert_eq!(pick(&jar, &["generation", "population", "running"]), json!([100_000_000, 633, false]));

    let mut viewer = server.join("protocol=2&colour=4").await;
    viewer.tell(json!({"type": "clear"})).await;
    viewer.tell(json!({"type": "stamp", "pattern": GLIDER, "x": ORIGIN, "y": ORIGIN})).await;
    assert_eq!(jump(1_000_000_000).await.get("warning"), None);
    assert_eq!(server.describe("main").await["tally"][4], 5);
    server.order("main", json!({"type": "stamp", "pattern": "block", "x": 9, "y": 9})).await;
    assert_eq!(jump(2_000_000_000).await["warning_causes"], json!([{"type": "colours_lost"}]));
    assert_eq!(server.describe("main").await["tally"][0], 9);
}

#[tokio::test]
async fn what_is_past_too_far_or_too_large_is_refused_and_changes_nothing() {
    let server = Launch::limited().start("--width 512 --height 512 --rule B357/S0246 --seed 1 --paused").await;
    server.order("main", json!({"type": "step", "count": 2})).await;
    let refuse = async |jar: &str, generation: u64, status| {
        let before = server.describe(jar).await;
        let jump = json!({"type": "jump", "generation": generation});
        let refusal = server
            .call(&format!("POST /api/jars/{jar}/commands"), Some(lifejar_tests::KEY).filter(|_| jar != "main"), jump)
            .await;
        assert_eq!(server.describe(jar).await, before);
        refusal.expect(status)["cause"]["type"].clone()
    };
    assert_eq!(refuse("main", 1, 409).await, "generation_passed");
    assert_eq!(refuse("main", (1 << 52) + 1, 413).await, "out_of_range");
    assert_eq!(refuse("main", 1 << 40, 413).await, "jump_too_long");
    for (pattern, generation, cause) in
        [("glider", 1 << 40, "plane_rim_reached"), ("gosper-glider-gun", 1 << 30, "plane_full")]
    {
        server.create(json!({"name": pattern, "edge": "plane", "policy": "draw"})).await;
        server.order_as_operator(pattern, json!({"type": "load", "pattern": pattern})).await;
        assert_eq!(refuse(pattern, generation, 413).await, cause);
        server
            .call(&format!("POST /api/jars/{pattern}/commands"), None, json!({"type": "jump", "generation": 1}))
            .await
            .expect(403);
    }
}
