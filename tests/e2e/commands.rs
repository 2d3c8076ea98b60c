//! What each command does to a jar, and what a refused one does not.

use futures_util::future::join_all;
use lifejar_engine::{Edge, Rule, Shape, World};
use lifejar_tests::{Cells, GLIDER, Server, glider_at, moment, pick};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

#[tokio::test]
async fn it_stops_when_still_or_extinct_and_never_for_an_oscillator() {
    let server = Server::start("--width 5 --height 5 --paused --rate 100").await;
    let mut viewer = server.join("").await;
    for (matrix, reason, population) in
        [(json!([[], [0, 0, 1], [0, 1], []]), "extinct", 0), (json!([[], [0, 1, 1], [0, true], []]), "still", 4)]
    {
        viewer.tell(json!({"type": "load", "pattern": matrix})).await;
        for _ in ["as it comes to rest", "started at rest"] {
            viewer.tell(json!({"type": "start"})).await;
            viewer.until(reason, |viewer| viewer.last("status")["reason"] == reason && viewer.moment().1 > 0).await;
            assert_eq!((viewer.moment().1, viewer.cells().len()), (1, population));
        }
    }
    viewer.tell(json!({"type": "load", "pattern": [[], [0, 0, 1], [0, 0, 1], [0, 0, 1], []]})).await;
    assert_eq!(viewer.last("status")["reason"], "user", "an edit restarted it");
    viewer.tell(json!({"type": "start"})).await;
    viewer.until("a blinker to go on", |viewer| viewer.moment().1 > 20).await;

    viewer.tell(json!({"type": "configure", "on_still": "continue"})).await;
    viewer.tell(json!({"type": "reseed", "ratio": 0})).await;
    viewer.until("an empty jar to go on", |viewer| viewer.moment().1 > 20).await;
}

#[tokio::test]
async fn edits_put_cells_where_they_say() {
    let server = Server::start("--width 10 --height 8").await;
    let mut viewer = server.join("").await;
    let wrapped_glider = |x, y| glider_at(x, y).into_iter().map(|(x, y)| (x % 10, y % 8)).collect();
    let steps: [(Value, Cells); 10] = [
        (json!({"type": "clear"}), [].into()),
        (json!({"type": "set", "cells": [[0, 0], [9, 7], [9, 7]], "alive": true}), [(0, 0), (9, 7)].into()),
        (json!({"type": "set", "cells": [[0, 0], [1, 1]], "alive": false}), [(9, 7)].into()),
        (json!({"type": "toggle", "x": 9, "y": 7}), [].into()),
        (json!({"type": "stamp", "pattern": "!", "x": 1, "y": 1}), [].into()),
        (json!({"type": "stamp", "pattern": GLIDER, "x": 8, "y": 7}), wrapped_glider(8, 7)),
        (json!({"type": "step", "count": 8}), glider_at(0, 1)),
        (json!({"type": "load", "pattern": GLIDER}), glider_at(4, 3)),
        (json!({"type": "load", "pattern": [[], [0, 1]]}), [(1, 1)].into()),
        (json!({"type": "load", "pattern": ".O\n..O\nOOO", "x": 7, "y": 5}), glider_at(7, 5)),
    ];
    for (command, cells) in steps {
        viewer.tell(command.clone()).await;
        assert_eq!(viewer.cells(), cells, "{command}");
    }
}

#[tokio::test]
async fn a_load_adopts_what_its_file_names_and_grows_only_when_told() {
    let server = Server::start("--width 10 --height 8 --paused").await;
    let mut viewer = server.join("").await;
    let file = "x = 2, y = 1, rule = B36/S23:P6,4\n2o!";
    let shape = async || pick(&server.describe("main").await, &["width", "height", "edge", "rule"]);

    let ack = viewer.tell(json!({"type": "load", "pattern": file, "adopt": false})).await;
    assert!(ack["warning"].as_str().unwrap().contains("B36/S23"));
    assert_eq!(shape().await, json!([10, 8, "torus", "B3/S23"]));
    viewer.tell(json!({"type": "load", "pattern": file})).await;
    assert_eq!((shape().await, viewer.cells()), (json!([6, 4, "dead", "B36/S23"]), [(2, 2), (3, 2)].into()));

    let refusal = viewer.ask(json!({"type": "load", "pattern": "20o!"})).await;
    assert_eq!(pick(&refusal, &["code", "needs"]), json!(["too_large", {"width": 20, "height": 4}]));
    viewer.tell(json!({"type": "load", "pattern": "20o!", "grow": true})).await;
    assert_eq!((shape().await, viewer.cells().len()), (json!([20, 4, "dead", "B36/S23"]), 20));
}

#[tokio::test]
async fn a_reseed_is_centred_repeatable_and_leaves_a_running_jar_running() {
    let server = Server::start("--width 60 --height 40 --rate 0.1").await;
    let mut viewer = server.join("").await;
    let ack = viewer.tell(json!({"type": "reseed", "size": 20})).await;
    let soup = viewer.moments[&moment(&ack)].clone();
    assert!(soup.len() > 80 && soup.iter().all(|(x, y)| (20..40).contains(x) && (10..30).contains(y)));
    assert_eq!(server.describe("main").await["running"], true);

    viewer.tell(json!({"type": "step"})).await;
    viewer.tell(json!({"type": "reseed", "size": 20, "seed": ack["seed"]})).await;
    assert_eq!((viewer.cells(), viewer.moment().1), (soup, 0));
    viewer.tell(json!({"type": "reseed", "size": 50, "ratio": 1})).await;
    assert_eq!(viewer.cells().len(), 50 * 40);
}

#[tokio::test]
async fn a_refused_command_changes_nothing_and_takes_no_seq() {
    let server = Server::start("--width 1024 --height 512 --edge dead --paused").await;
    let mut viewer = server.join("view=0,0,8,8").await;
    let before = (server.describe("main").await, viewer.cells());
    let refused = [
        (json!({"type": "explode"}), "bad_message"),
        (json!({"type": "stop", "please": true}), "bad_message"),
        (json!({"type": "toggle", "x": 1.5, "y": 0}), "bad_message"),
        (json!({"type": "reseed", "ratio": 1.5}), "bad_message"),
        (json!({"type": "configure", "rate": 5, "rule": "B0/S"}), "bad_message"),
        (json!({"type": "toggle", "x": -1, "y": 0}), "out_of_bounds"),
        (json!({"type": "set", "cells": [[1, 1], [1, 512]], "alive": true}), "out_of_bounds"),
        (json!({"type": "stamp", "pattern": GLIDER, "x": 1022, "y": 0}), "out_of_bounds"),
        (json!({"type": "stamp", "pattern": "a glider, please", "x": 0, "y": 0}), "bad_pattern"),
        (json!({"type": "load", "pattern": [[0, 2]]}), "bad_pattern"),
        (json!({"type": "load", "pattern": "o2000b2000$o!", "x": 0, "y": 0}), "too_large"),
        (json!({"type": "load", "pattern": "x = 0, y = 0, rule = B3/S23:T2000,2000\n!"}), "too_large"),
        (json!({"type": "configure", "rate": 5, "height": 2000}), "too_large"),
        (json!({"type": "step", "count": 8193}), "too_large"),
        (json!({"type": "configure", "rate": 5, "policy": "open"}), "forbidden"),
        (json!({"type": "restore", "seq": 0, "generation": 1}), "not_found"),
    ];
    for (command, code) in refused {
        assert_eq!(viewer.ask(command.clone()).await["code"], code, "{command}");
        let reply = server.call("POST /api/jars/main/commands", None, command.clone()).await;
        assert!((400..500).contains(&reply.status) && reply.expect(reply.status)["code"] == code, "{command}");
    }
    assert_eq!(server.describe("main").await, before.0);
    assert_eq!(viewer.tell(json!({"type": "stop"})).await["seq"], 1);
    assert_eq!(viewer.cells(), before.1);
}

#[tokio::test]
async fn many_writers_on_a_running_jar_make_one_history() {
    let server = Server::start("--width 40 --height 30 --seed 7 --rate 200 --on-still continue --paused").await;
    let mut viewers = join_all((0..6).map(|_| server.join(""))).await;
    let mut world = World::new(Shape { width: 40, height: 30, edge: Edge::Torus, rule: Rule::LIFE }).unwrap();
    viewers[0].cells().into_iter().for_each(|(x, y)| world.set(x, y, true));

    let mut history = vec![(moment(&viewers[0].tell(json!({"type": "start"})).await), None)];
    let poking = viewers.iter_mut().zip(0..).map(async |(viewer, seed)| {
        let (mut random, mut pokes) = (ChaCha8Rng::seed_from_u64(seed), Vec::new());
        while pokes.len() < 30 || viewer.moment().1 < 50 {
            let (x, y) = (random.random_range(0..40), random.random_range(0..30));
            pokes.push((moment(&viewer.tell(json!({"type": "toggle", "x": x, "y": y})).await), Some((x, y))));
        }
        pokes
    });
    history.extend(join_all(poking).await.concat());
    history.push((moment(&viewers[0].tell(json!({"type": "stop"})).await), None));
    history.sort();
    assert!(history.iter().zip(1..).all(|(((seq, _), _), expected)| *seq == expected), "seq has gaps");

    let mut replay = std::collections::BTreeMap::new();
    let (cells, mut generation) = (|world: &World| world.read(world.shape().rect()).cells().collect::<Cells>(), 0);
    replay.insert((0, 0), cells(&world));
    for ((seq, at), poke) in history {
        while generation < at {
            world.step(1);
            generation += 1;
            replay.insert((seq - 1, generation), cells(&world));
        }
        poke.into_iter().for_each(|(x, y)| world.set(x, y, !world.get(x, y)));
        replay.insert((seq, at), cells(&world));
    }
    for (moment, shown) in viewers.iter().flat_map(|viewer| &viewer.moments) {
        assert_eq!(replay.get(moment), Some(shown), "at {moment:?}");
    }
}
