//! Rules beyond the Life-like ones, and their dying cells, in a jar.

use lifejar_engine::Dying;
use lifejar_tests::{Launch, Viewer};
use serde_json::json;

/// A Star Wars spaceship, heading east.
const SHIP: &str = "x = 3, y = 2, rule = 345/2/4\nCBA$CBA!";

fn dying(viewer: &Viewer) -> Vec<(u32, u32, u8)> {
    viewer.replica.dying().states().collect()
}

#[tokio::test]
async fn both_protocols_see_the_same_live_cells_in_every_family_and_encoding() {
    let server = Launch::unlimited().start("--width 70 --height 40 --paused --seed 1").await;
    let mut viewers = Vec::new();
    for query in ["protocol=2&frames=predicted", "protocol=2&frames=json", "frames=predicted", "frames=json"] {
        viewers.push(server.join(query).await);
    }
    for rule in ["B2-a/S12", "B2/S34H", "B13/S012V", "MAPHmlphg", "345/2/4"] {
        server.order("main", json!({"type": "configure", "rule": rule})).await;
        server.order("main", json!({"type": "reseed", "seed": 1})).await;
        let running = server.order("main", json!({"type": "start"})).await;
        let far_enough = (running["seq"].as_u64().unwrap(), 3);
        viewers[2].until("a few generations", |viewer| viewer.moment() >= far_enough).await;
        let seq = server.order("main", json!({"type": "stop"})).await["seq"].as_u64().unwrap();
        for viewer in &mut viewers {
            viewer.reach(seq).await;
        }
        let truth = server.cells("main", None).await.unwrap();
        assert!(!truth.is_empty() && viewers.iter().all(|viewer| viewer.cells() == truth), "{rule}");
        assert_eq!(viewers[0].replica.dying(), viewers[1].replica.dying());
        assert_eq!(viewers[0].replica.dying().is_empty(), rule != "345/2/4");
        for old in &viewers[2..] {
            let status = old.last("status");
            assert_eq!(
                (&status["rule"], &status["actual"]["rule"]),
                (&json!("B3/S23"), &viewers[0].last("status")["rule"])
            );
            assert_eq!(old.replica.dying(), Dying::NONE);
        }
    }
}

#[tokio::test]
async fn dying_cells_are_stamped_kept_and_exported() {
    let launch = Launch::unlimited();
    let server = launch.start("--width 20 --height 10 --paused --rule StarWars").await;
    let mut viewer = server.join("protocol=2").await;
    viewer.tell(json!({"type": "clear"})).await;
    viewer.tell(json!({"type": "stamp", "pattern": SHIP, "x": 19, "y": 4})).await;
    viewer.tell(json!({"type": "step", "count": 2})).await;
    let tail = [(1, 4, 3), (2, 4, 2), (1, 5, 3), (2, 5, 2)];
    assert_eq!((viewer.cells(), dying(&viewer)), ([(3, 4), (3, 5)].into(), tail.to_vec()));
    assert!(server.get("/api/jars/main/pattern").await.text().ends_with("rule = 345/2/4:T20,10\n4$.CBA$.CBA!\n"));
    let lossy = server.get("/api/jars/main/pattern?format=cells").await;
    assert!(lossy.headers["warning"].to_str().unwrap().contains("dying cells"));

    assert!(server.stop().await.success());
    let server = launch.start("").await;
    let mut viewer = server.join("protocol=2&frames=packed").await;
    assert_eq!(dying(&viewer), tail);
    viewer.tell(json!({"type": "configure", "rule": "345/2/3"})).await;
    assert_eq!(dying(&viewer), [(2, 4, 2), (2, 5, 2)]);
}

#[tokio::test]
async fn a_load_says_what_it_does_not_keep() {
    let server = Launch::unlimited().start("--width 20 --height 10 --paused").await;
    let post = "#CXRLE Pos=5,1\nx = 3, y = 1, rule = LifeHistory\nACB!\n#C [[ PASTE 3o! 9 9 ]]";
    let ack = server.order("main", json!({"type": "load", "pattern": post})).await;
    let warning = ack["warning"].as_str().unwrap();
    assert!(["History", "PASTE", "position 5,1"].iter().all(|word| warning.contains(word)), "{warning}");
    assert_eq!(server.cells("main", None).await.unwrap().len(), 2);

    let off_grid = json!({"type": "load", "pattern": "#CXRLE Pos=3,2\nx = 3, y = 1, rule = B3/S23:P9,7\n3o!"});
    let refusal = server.join("protocol=2").await.ask(off_grid).await;
    assert!(refusal["message"].as_str().unwrap().contains("position 3,2"), "{refusal}");
}
